"""flask-smorest's Blueprint, with decorators that guard a view and write its docs.

    @blueprint.post("")
    @blueprint.access("player", errors=(409,), idempotent=True)
    @blueprint.arguments(NewThing(), example=...)
    @blueprint.answers(201, Thing())
    def create_thing(fields): ...

A view's name is its operationId, and its docstring its summary and description.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, Literal

import flask_smorest
import marshmallow as ma
from flask import Response

from mookao.api import context
from mookao.api.body import MAX_BODY_BYTES, Parser
from mookao.api.idempotency import answer_once

View = Callable[..., Any]
Access = Literal["public", "caller", "player"]

_REQUIRE = {"public": context.viewer, "caller": context.caller, "player": context.player}


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = Parser()

    def __init__(self, name: str, description: str, url_prefix: str = "/v1") -> None:
        super().__init__(name, __name__, url_prefix=url_prefix, description=description)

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
        require = _REQUIRE[who]
        docs = {
            "security": [{}, {"bearer": []}] if who == "public" else [{"bearer": []}],
            "x-errors": sorted({401, 403, 503, *errors}),
            "x-headers": ["ActAs", "IdempotencyKey"] if idempotent else ["ActAs"],
        }

        def decorate(view: View) -> View:
            @wraps(self.doc(**docs)(view))
            def guarded(**path: Any) -> Any:
                environ = context.current.get()
                environ[context.OPERATION] = view.__name__
                environ[context.CALLER] = context.identify(environ)
                found = require()
                if idempotent and found and (key := environ.get("HTTP_IDEMPOTENCY_KEY")) is not None:
                    return answer_once(key, found.id, body_limit, lambda: view(**path))
                return view(**path)

            return guarded

        return decorate

    def arguments(self, schema: ma.Schema, *, location: str = "json", **docs: Any) -> Callable[[View], View]:
        """flask-smorest's own, in one layer instead of two: every layer is kept while a request waits."""
        document, parse = super().arguments(schema, location=location, **docs), self.ARGUMENTS_PARSER.parse

        def decorate(view: View) -> View:
            @wraps(document(view))
            def parsing(*earlier: Any, **path: Any) -> Any:
                return view(*earlier, parse(schema, location=location), **path)

            return parsing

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
            documented = self.alt_response(
                status, schema=schema, description=description, success=True, **docs
            )(view)
            for other, (its_schema, meaning) in (also or {}).items():
                documented = self.alt_response(other, schema=its_schema, description=meaning)(documented)

            @wraps(documented)
            def answering(*args: Any, **path: Any) -> Response:
                result = view(*args, **path)
                if isinstance(result, Response):
                    return result
                if result is None:
                    return no_content()
                return (
                    context.json_response(*result)
                    if type(result) is tuple
                    else context.json_response(result, status)
                )

            return answering

        return decorate


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def created(body: object, location: str) -> Response:
    response = context.json_response(body, 201)
    response.headers["Location"] = location
    return response
