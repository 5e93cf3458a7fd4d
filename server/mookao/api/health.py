"""For load balancers and monitoring."""

from flask import Response
from marshmallow import fields

from mookao import __version__
from mookao.api import context
from mookao.api.blueprint import Blueprint
from mookao.api.fields import Answer
from mookao.rules.errors import Json
from mookao.service import metrics
from mookao.service.problems import Problem
from mookao.store import heartbeat

blueprint = Blueprint("health", "For load balancers and monitoring.", "")


class HealthSchema(Answer):
    status = fields.String()
    version = fields.String()


@blueprint.get("/healthz")
@blueprint.answers(200, HealthSchema(), example={"status": "ok", "version": "1.0.0"})
def get_health() -> Json:
    """Check that the process answers"""
    return {"status": "ok", "version": __version__}


@blueprint.get("/readyz")
@blueprint.doc(**{"x-errors": [503]})
@blueprint.answers(200, HealthSchema())
def get_readiness() -> Json:
    """Check that Redis answers too"""
    if context.backend().bell.closed:
        raise Problem(503, "unavailable", "This process is stopping.", retry_after=1)
    heartbeat.read(context.backend().db)
    return {"status": "ok", "version": __version__}


@blueprint.get("/metrics")
@blueprint.doc(**{"x-errors": [503]})
@blueprint.answers(200, {"type": "string"}, content_type="text/plain")
def get_metrics() -> Response:
    """Get Prometheus metrics

    They cover every web process and worker that shares this Redis.
    """
    return Response(
        metrics.exposition(context.backend()), content_type="text/plain; version=0.0.4; charset=utf-8"
    )
