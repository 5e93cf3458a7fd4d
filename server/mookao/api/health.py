"""These routes are for load balancers and monitoring."""

from flask import Response
from marshmallow import fields

from mookao import __version__
from mookao.api.games.schemas import sometimes
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import Answer, one_of_so_far
from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.service import metrics
from mookao.service.history import watching
from mookao.service.problems import Problem, storage_problem
from mookao.store.metrics import count_workers

blueprint = Blueprint("health", "For load balancers and monitoring.", "")


class HealthSchema(Answer):
    status = fields.String()
    version = fields.String()
    public_url = fields.String(
        metadata=sometimes("In `/healthz`, if the operator has set it: the address for links.")
    )
    workers = fields.Integer(metadata=sometimes("In `/readyz`: how many are running. With 0, games wait."))
    history = one_of_so_far(
        ("ok", "read_only", "away", "off"),
        "In `/readyz`: the database. Games go on without it.",
        optional=True,
    )
    redis = one_of_so_far(
        ("ok", "evicts"), "In `/readyz`: whether it would delete keys when full.", optional=True
    )


@blueprint.get("/healthz")
@blueprint.answers(200, HealthSchema(), example={"status": "ok", "version": __version__})
def get_health() -> Json:
    """Check that the process answers"""
    public_url = context.backend().config.public_url
    return {"status": "ok", "version": __version__} | ({"public_url": public_url} if public_url else {})


@blueprint.get("/readyz")
@blueprint.doc(**{"x-errors": [503]})
@blueprint.answers(200, HealthSchema())
def get_readiness() -> Json:
    """Check that Redis answers too"""
    backend = context.backend()
    if backend.subscriber.closed:
        raise Problem(503, "unavailable", "This process is stopping.", retry_after=1)
    if backend.heartbeat.fault:
        raise storage_problem(backend.heartbeat.fault)
    return {
        "status": "ok",
        "version": __version__,
        "workers": count_workers(backend.db, now_ms()),
        "history": watching.state(backend),
        "redis": "evicts" if backend.memory.evicts else "ok",
    }


@blueprint.get("/metrics")
@blueprint.doc(**{"x-errors": [503]})
@blueprint.answers(200, {"type": "string"}, content_type="text/plain")
def get_metrics() -> Response:
    """Get Prometheus metrics

    They cover every web process and worker that shares this Redis. Each name starts with `mookao_`:

    - the counters `moves_total`, `games_ended_total`, `responses_total` and `webhook_attempts_total`;
    - the histograms `request_seconds` and `clock_lateness_seconds`;
    - the gauges `live_games`, `waiters`, `web_processes`, `workers`, `queue_depth`, `database_up` and
      `redis_evicts`.
    """
    return Response(
        metrics.exposition(context.backend()), content_type="text/plain; version=0.0.4; charset=utf-8"
    )
