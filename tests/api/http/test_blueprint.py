"""Flask's decorators and marshmallow's hooks work on our routes as their own manuals say."""

from functools import wraps

import marshmallow as ma
import pytest
from flask import Flask

from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.errors import handle_errors
from mookao.api.http.fields import Answer, Query, Request, Whole, query_number
from mookao.api.http.middleware import RequestMiddleware
from mookao.api.spec import DocumentedApi
from mookao.config import Config
from mookao.service.backend import Backend
from mookao.service.problems import forbidden


class Ordered:
    @ma.validates("low")
    def _is_lucky(self, value, **_):
        if value == 13:
            raise ma.ValidationError("Is unlucky.")

    @ma.validates_schema
    def _is_in_order(self, data, **_):
        if data["low"] > data["high"]:
            raise ma.ValidationError("Must not be below low.", "high")

    @ma.post_load
    def _add_width(self, data, **_):
        return data | {"width": data["high"] - data["low"]}


class Span(Ordered, Request):
    low = Whole(0, 99, required=True)
    high = Whole(0, 99, load_default=50)


class SpanQuery(Ordered, Query):
    low = query_number(0, 99, 0, "")
    high = query_number(0, 99, 50, "")


def client_of(guard=None, guard_at=0):
    """A route that answers with what it parsed, and has the guard at that place among its decorators."""
    blueprint = Blueprint("spans", "")
    decorators = [
        blueprint.access("public"),
        blueprint.arguments(Span()),
        blueprint.doc(deprecated=True),
        blueprint.arguments(SpanQuery(), location="query"),
        blueprint.answers(201, Answer(), also={200: (None, "Never.")}),
    ]
    decorators[guard_at:guard_at] = [guard] if guard else []

    def view(body, query):
        return {"body": body, "query": query}

    for decorate in reversed([blueprint.post("/spans"), *decorators]):
        view = decorate(view)
    app = Flask(__name__)
    api = DocumentedApi(app)
    api.register_blueprint(blueprint)
    handle_errors(app)
    app.wsgi_app = RequestMiddleware(app.wsgi_app, Backend(Config(admin_token="operator"))).wsgi_app
    assert {"200", "201", "401", "422"} <= api.document()["paths"]["/v1/spans"]["post"]["responses"].keys()
    return app.test_client()


def strangers_only(view):
    @wraps(view)
    def guarded(*args, **path):
        if context.viewer():
            raise forbidden("Strangers only.")
        return view(*args, **path)

    return guarded


@pytest.mark.parametrize("place", range(1, 6))
def test_a_guard_runs_anywhere_below_access_and_sees_the_caller(place):
    client = client_of(strangers_only, place)
    refused = client.post("/v1/spans", json={"low": 1}, headers={"Authorization": "Bearer operator"})
    assert (refused.status_code, refused.json["detail"]) == (403, "Strangers only.")
    assert client.post("/v1/spans", json={"low": 1}).status_code == 201


def test_a_guard_above_access_runs_first():
    def closed(view):
        @wraps(view)
        def guarded(**_):
            raise forbidden("Closed.")

        return guarded

    answer = client_of(closed).post("/v1/spans", json={}, headers={"Authorization": "nonsense"})
    assert (answer.status_code, answer.json["detail"]) == (403, "Closed.")


@pytest.mark.parametrize(
    ("sent", "detail"), [({"low": 60}, "high: Must not be below low."), ({"low": 13}, "low: Is unlucky.")]
)
def test_a_schemas_validators_run_on_a_body_and_on_a_query(sent, detail):
    for body, query in ((sent, {}), ({"low": 1}, sent)):
        answer = client_of().post("/v1/spans", json=body, query_string=query)
        assert (answer.status_code, answer.json["detail"]) == (422, detail)


def test_a_schemas_post_load_runs():
    assert client_of().post("/v1/spans?high=9", json={"low": 1, "high": None}).json == {
        "body": {"low": 1, "high": 50, "width": 49},
        "query": {"low": 0, "high": 9, "width": 9},
    }
