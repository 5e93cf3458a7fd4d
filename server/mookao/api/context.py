"""What a view knows about its request."""

from __future__ import annotations  # or inner functions would build theirs in every request

import socket
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import gevent
import msgspec
from flask import Response, request
from werkzeug.datastructures import Headers

from mookao.service import auth
from mookao.service.backend import Backend
from mookao.service.problems import forbidden, unauthorized
from mookao.service.waiting import Patience
from mookao.store.ids import new_ticket
from mookao.store.players import Player

# Keys in the WSGI environment, which is far cheaper to reach than Flask's `g`.
BACKEND = "mookao.backend"
CALLER = "mookao.caller"
TICKET = "mookao.ticket"
PATIENCE = "mookao.patience"
OPERATION = "mookao.operation"

encode_json = msgspec.json.Encoder().encode

# The request in hand. Flask's `request` is a proxy, and a view would go through it a dozen times.
current: ContextVar[dict[str, Any]] = ContextVar("environ")


class _JsonResponse(Response):
    def get_wsgi_headers(self, environ: dict[str, Any]) -> Headers:
        """They are complete already: Werkzeug would copy and search them for what it might mend."""
        return self.headers


def json_response(body: object, status: int = 200, content_type: str = "application/json") -> Response:
    return _JsonResponse(encode_json(body), status, content_type=content_type)


def backend() -> Backend:
    found: Backend = current.get()[BACKEND]
    return found


def identify(environ: dict[str, Any]) -> Player | None:
    header, act_as = environ.get("HTTP_AUTHORIZATION"), environ.get("HTTP_ACT_AS")
    if header is None:
        if act_as is not None:
            raise unauthorized("Act-As needs the owner's token.")
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise unauthorized("The header must read: Authorization: Bearer <token>.")
    return auth.authenticate(environ[BACKEND], token.strip(), act_as)


def viewer() -> Player | None:
    """The caller, if a token was sent."""
    found: Player | None = current.get()[CALLER]
    return found


def caller() -> Player:
    """A player or the operator."""
    found = viewer()
    if found is None:
        raise unauthorized("Send a player's token: Authorization: Bearer <token>.")
    return found


def player() -> Player:
    found = caller()
    if found is auth.OPERATOR:
        raise forbidden("The operator's token belongs to no player.")
    return found


def ticket() -> str:
    """The same for every request with one Idempotency-Key, so that they all make the same thing."""
    return str(current.get().get(TICKET) or new_ticket())


def address() -> str:
    """Who a stranger is, for limits. An IPv6 customer has a whole /64."""
    text = request.remote_addr or "unknown"
    try:
        packed = socket.inet_pton(socket.AF_INET6, text)
    except (OSError, ValueError):
        return text
    is_ipv4 = packed.startswith(b"\0" * 10 + b"\xff\xff")
    return socket.inet_ntoa(packed[12:]) if is_ipv4 else packed[:8].hex()


def patience(seconds: float) -> Patience:
    environ = current.get()
    who = environ[CALLER]
    environ[PATIENCE] = made = Patience(who.id if who else address(), seconds, _watch)
    return made


def _watch(gone: Callable[[], None]) -> Callable[[], None]:
    """A waiting client sends nothing, so a socket that becomes readable has been closed."""
    client = current.get().get("gunicorn.socket")
    if client is None:
        return lambda: None
    watcher = gevent.get_hub().loop.io(client.fileno(), 1)

    def on_readable() -> None:
        watcher.stop()
        gevent.spawn(gone)

    def stop() -> None:
        watcher.stop()
        watcher.close()

    watcher.start(on_readable)
    return stop
