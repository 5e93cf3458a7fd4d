"""flask-smorest's Blueprint, with decorators that guard a view and write its docs.

    @blueprint.post("")
    @blueprint.access("player", errors=(409,), idempotent=True)
    @blueprint.arguments(NewThing(), example=...)
    @blueprint.answers(201, Thing())
    def create_thing(fields): ...

A view's name is its operationId, and its docstring its summary and description. These are ordinary
decorators, so any other may stand among them: below `access` it can see the caller.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from functools import wraps
from typing import Any, Literal, overload

import flask_smorest
import marshmallow as ma
from flask import Response, make_response, request

from mookao.api.http import context
from mookao.api.http.body import Parser
from mookao.api.http.files import FileBody, receiving
from mookao.api.http.idempotency import answer_once
from mookao.api.http.responses import json_response, no_content
from mookao.service.caller import Caller, CallerKind
from mookao.service.players import play_tokens
from mookao.service.problems import Problem, forbidden, no_token

View = Callable[..., Any]
Access = Literal["public", "caller", "player", "host"]

_KINDS: dict[Access, set[CallerKind]] = {
    "public": {CallerKind.PLAYER, CallerKind.OPERATOR},
    "caller": {CallerKind.PLAYER, CallerKind.OPERATOR},
    "player": {CallerKind.PLAYER},
    "host": {CallerKind.HOST},
}
_ADMITTED_BY: dict[CallerKind, tuple[str, ...]] = {
    CallerKind.PLAYER: (),
    CallerKind.PLAY_TOKEN: ("or_play_token",),
    CallerKind.LOBBY_TOKEN: ("or_play_token", "or_lobby_token"),
    CallerKind.HOST: ("or_host",),
    CallerKind.OPERATOR: (),
}
_REFUSALS = {
    CallerKind.PLAYER: "That takes a club's host token.",
    CallerKind.PLAY_TOKEN: "A play token is only for playing, so it can't use this route.",
    CallerKind.LOBBY_TOKEN: "A lobby token is for finding and playing games, so it can't use this route.",
    CallerKind.HOST: "A host token is only for checking and playing its club's submissions.",
    CallerKind.OPERATOR: "The operator's token belongs to no player and no host.",
}


@overload
def admit(caller: Caller | None, who: Literal["caller", "player", "host"], **also: bool) -> Caller: ...


@overload
def admit(caller: Caller | None, who: Access, **also: bool) -> Caller | None: ...


def admit(caller: Caller | None, who: Access, **also: bool) -> Caller | None:
    """Refuses a caller of the wrong kind. `Blueprint.access` explains the arguments."""
    if caller is None and who != "public":
        raise no_token()
    if caller and caller.kind not in _KINDS[who] and not any(map(also.get, _ADMITTED_BY[caller.kind])):
        raise forbidden(_REFUSALS[caller.kind])
    return caller


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = Parser()

    def __init__(self, name: str, description: str, url_prefix: str = "/v1") -> None:
        super().__init__(name, __name__, url_prefix=url_prefix, description=description)

    def access(
        self,
        who: Access,
        errors: Iterable[int] = (),
        idempotent: bool = False,
        upload: FileBody | None = None,
        or_host: bool = False,
        or_play_token: bool = False,
        or_lobby_token: bool = False,
        recalls_caller: bool = False,
    ) -> Callable[[View], View]:
        """Guards a view. `public` takes a token but needs none; `caller` is a player or the operator.

        A host token is refused, except where the route is for the `host`, or says `or_host`. So is a play
        token, except where it says `or_play_token`, and the token is good for the path's game. One with the
        scope `lobby` is let in there too, and where it says `or_lobby_token`.
        `errors` are the statuses that the view adds to those which any request, path or body can meet.

        With `upload`, the body is a file, which the view gets from `read_body`.
        With `recalls_caller`, a recent caller is let in with no trip to Redis. The view must then begin with
        `make_batch`, which refuses a token that has ended.
        """
        docs: dict[str, Any] = {
            "security": [{}, {"bearer": []}] if who == "public" else [{"bearer": []}],
            "x-errors": sorted({401, 403, 503, *errors}),
            "x-headers": ["ActAs", "IdempotencyKey"] if idempotent else ["ActAs"],
        }
        if or_play_token:
            docs["x-play-token"] = True
        if or_play_token or or_lobby_token:
            docs["x-lobby-token"] = True
        is_rationed = idempotent and 429 in docs["x-errors"]  # it makes something, within an hourly limit
        also = {"or_host": or_host, "or_play_token": or_play_token, "or_lobby_token": or_lobby_token}

        def decorate(view: View) -> View:
            @wraps(self.doc(**docs)(view))
            def authenticated(**path: Any) -> Any:
                context.authenticate(view.__name__, recalls_caller)
                try:
                    return admitted(**path)
                except Problem:
                    if recalls_caller:  # an ended token is told that, whatever else is wrong
                        context.state().check_token()
                    raise

            def admitted(**path: Any) -> Any:
                found = admit(context.viewer(), who, **also)
                if found and found.play_token and "game_id" in path:
                    context.check_game(path["game_id"])
                if found and found.play_token and is_rationed:
                    play_tokens.spend(context.backend(), found)
                key = request.environ.get("HTTP_IDEMPOTENCY_KEY")
                with receiving(upload, path) if upload else nullcontext():
                    if idempotent and found and key is not None:
                        return answer_once(key, found.id, lambda: make_response(view(**path)))
                    return view(**path)

            return authenticated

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

        The schema only documents it: dumping a Hand through it would check nothing, and add 50 µs to a
        move. The tests check every real response against the spec instead.
        """

        def decorate(view: View) -> View:
            documented = self.alt_response(
                status, schema=schema, description=description, success=True, **docs
            )(view)
            for other, (its_schema, meaning) in (also or {}).items():
                documented = self.alt_response(other, schema=its_schema, description=meaning)(documented)

            @wraps(documented)
            def respond(*parsed: Any, **path: Any) -> Response:
                self.ARGUMENTS_PARSER.refuse_the_rest()
                return _response(view(*parsed, **path), status)

            return respond

        return decorate


def _response(result: Any, status: int) -> Response:
    if isinstance(result, Response):
        return result
    if result is None:
        return no_content()
    return json_response(*result) if isinstance(result, tuple) else json_response(result, status)
