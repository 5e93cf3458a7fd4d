"""flask-smorest's Blueprint, with decorators that guard a view and write its docs.

    @blueprint.post("")
    @blueprint.access("player", errors=(409,), idempotent=True)
    @blueprint.arguments(NewThing(), example=...)
    @blueprint.answers(201, Thing())
    def create_thing(fields): ...

A view's name is its operationId, and its docstring its summary and description.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial, wraps
from inspect import unwrap
from typing import Any, Literal

import flask_smorest
import marshmallow as ma
from flask import Response

from mookao.api import context
from mookao.api.body import MAX_BODY_BYTES, Parser
from mookao.api.idempotency import answer_once
from mookao.store.players import Player

View = Callable[..., Any]
Access = Literal["public", "caller", "player"]

_REQUIRE = {"public": context.viewer, "caller": context.caller, "player": context.player}


@dataclass
class _Plan:
    """What a view's decorators ask for."""

    require: Callable[[], Player | None] | None = None
    idempotent: bool = False
    body_limit: int = MAX_BODY_BYTES
    inputs: list[tuple[ma.Schema, str]] = field(default_factory=list)
    status: int = 200


def _plan_of(view: View) -> _Plan:
    plan: _Plan = vars(unwrap(view)).setdefault("plan", _Plan())
    return plan


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = Parser()

    def __init__(self, name: str, description: str, url_prefix: str = "/v1") -> None:
        super().__init__(name, __name__, url_prefix=url_prefix, description=description)

    def add_url_rule(self, rule: str, endpoint: str | None, view_func: View, **options: Any) -> None:
        """One function does what all the decorators ask for, since each layer costs a waiter a kilobyte."""
        view, plan, parse = unwrap(view_func), _plan_of(view_func), self.ARGUMENTS_PARSER.parse

        @wraps(view_func)
        def serve(is_admitted: bool = False, **path: Any) -> Response:
            if plan.require and not is_admitted:
                environ = context.current.get()
                environ[context.OPERATION] = view.__name__
                environ[context.CALLER] = context.identify(environ)
                found = plan.require()
                if plan.idempotent and found and (key := environ.get("HTTP_IDEMPOTENCY_KEY")) is not None:
                    return answer_once(key, found.id, plan.body_limit, partial(serve, True, **path))
            result = view(*[parse(schema, location=location) for schema, location in plan.inputs], **path)
            return _response(result, plan.status)

        super().add_url_rule(rule, endpoint, serve, **options)

    def access(
        self,
        who: Access,
        errors: Iterable[int] = (),
        idempotent: bool = False,
        body_limit: int = MAX_BODY_BYTES,
    ) -> Callable[[View], View]:
        """`public` takes a token but needs none; `caller` is a player or the operator.

        `errors` are the statuses that the view adds to those which any request, path or body can meet.
        """
        docs = {
            "security": [{}, {"bearer": []}] if who == "public" else [{"bearer": []}],
            "x-errors": sorted({401, 403, 503, *errors}),
            "x-headers": ["ActAs", "IdempotencyKey"] if idempotent else ["ActAs"],
        }

        def decorate(view: View) -> View:
            plan = _plan_of(view)
            plan.require, plan.idempotent, plan.body_limit = _REQUIRE[who], idempotent, body_limit
            documented: View = self.doc(**docs)(view)
            return documented

        return decorate

    def arguments(self, schema: ma.Schema, *, location: str = "json", **docs: Any) -> Callable[[View], View]:
        """The view is given what was parsed, in the order of these decorators."""
        document = super().arguments(schema, location=location, **docs)

        def decorate(view: View) -> View:
            _plan_of(view).inputs.insert(0, (schema, location))
            documented: View = document(view)
            return documented

        return decorate

    def answers(
        self,
        status: int,
        schema: ma.Schema | Mapping[str, Any] | None = None,
        description: str | None = None,
        also: Mapping[int, tuple[ma.Schema | Mapping[str, Any] | None, str]] | None = None,
        **docs: Any,
    ) -> Callable[[View], View]:
        """The view returns plain data, that with a status, or a Response.

        The schema only documents it: `dump` would check nothing and cost a fifth of a move. The tests check
        every real response against the spec instead.
        """

        def decorate(view: View) -> View:
            _plan_of(view).status = status
            documented: View = self.alt_response(
                status, schema=schema, description=description, success=True, **docs
            )(view)
            for other, (its_schema, meaning) in (also or {}).items():
                documented = self.alt_response(other, schema=its_schema, description=meaning)(documented)
            return documented

        return decorate


def _response(result: Any, status: int) -> Response:
    if isinstance(result, Response):
        return result
    if result is None:
        return no_content()
    return context.json_response(*result) if type(result) is tuple else context.json_response(result, status)


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def created(body: object, location: str) -> Response:
    response = context.json_response(body, 201)
    response.headers["Location"] = location
    return response
