"""What a view knows about its request."""

import socket
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import gevent
from flask import request

from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.listening import CallerWaiter, LongPoll
from mookao.service.players import auth, play_tokens
from mookao.service.problems import no_token, unauthorized
from mookao.store.ids import new_dedup_id
from mookao.store.play_tokens import PlayToken
from mookao.store.players import Player

Credentials = tuple[str, str | None]  # a token, and Act-As


@dataclass(slots=True, repr=False)
class RequestState:
    backend: Backend
    received_at: float = field(default_factory=time.monotonic)
    operation: str | None = None  # the view's name, for metrics
    caller: Caller | None = None
    credentials: Credentials | None = None
    authenticated_at: float = 0.0
    dedup_id: str | None = None  # set if the request has an Idempotency-Key
    poll: LongPoll | None = None
    body: bytes | None = None  # once it has been read
    takes_query: bool = False  # these two say whether the route has read its query and its body
    takes_body: bool = False

    def check_token(self) -> None:
        """Refuses a token that has ended since the request began. Whatever has waited must call this."""
        if self.credentials:
            auth.authenticate(self.backend, *self.credentials)


# Not Flask's `g`, which is slow to reach, and gone before the middleware and a stream are done.
current_request: ContextVar[RequestState] = ContextVar("current_request")
state = current_request.get


def backend() -> Backend:
    return state().backend


def authenticate(operation: str, may_recall: bool) -> None:
    """Finds the caller from the request's token, if it has one."""
    environ, current = request.environ, state()
    current.operation = operation
    header, act_as = environ.get("HTTP_AUTHORIZATION"), environ.get("HTTP_ACT_AS")
    if header is None:
        if act_as is not None:
            raise unauthorized("Act-As needs the owner's token.")
        return
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise unauthorized("The header must read: Authorization: Bearer <token>.")
    sent = current.credentials = token.strip(), act_as
    if may_recall:
        current.caller, current.authenticated_at = auth.recall(current.backend, *sent)
    else:
        current.caller, current.authenticated_at = (
            auth.authenticate(current.backend, *sent),
            current.received_at,
        )


def viewer() -> Caller | None:
    """Returns the caller, if a token was sent."""
    return state().caller


def caller() -> Caller:
    found = viewer()
    if found is None:
        raise no_token()
    return found


def player() -> Player:
    return caller().player


def play_token() -> PlayToken | None:
    found = viewer()
    return found.play_token if found else None


def refuse_play_token(what: str) -> None:
    if play_token():
        raise play_tokens.only_for_playing(what)


def check_game(game_id: str) -> None:
    """Refuses a play token that is for another game."""
    if not play_tokens.covers(backend(), play_token(), game_id):
        raise play_tokens.other_game()


def dedup_id() -> str:
    """Returns an id that all requests with one Idempotency-Key share, so that they make the same thing."""
    return state().dedup_id or new_dedup_id()


def address() -> str:
    """Returns the address that limits count for a caller with no token. IPv6 counts by its /64."""
    text = request.remote_addr or "unknown"
    try:
        packed = socket.inet_pton(socket.AF_INET6, text)
    except (OSError, ValueError):
        return text
    is_ipv4 = packed.startswith(b"\0" * 10 + b"\xff\xff")
    return socket.inet_ntoa(packed[12:]) if is_ipv4 else packed[:8].hex()


def long_poll(seconds: float) -> LongPoll:
    current = state()
    who = current.caller.id if current.caller else address()
    waiter = CallerWaiter(current.backend, current.caller, current.check_token, current.authenticated_at)
    current.poll = LongPoll(waiter, who, seconds, _watch_for_hang_up, current.received_at)
    return current.poll


def _watch_for_hang_up(gone: Callable[[], None]) -> Callable[[], None]:
    """A waiting client sends nothing, so a socket that becomes readable has been closed."""
    client = request.environ.get("gunicorn.socket")
    if client is None:
        return lambda: None
    watcher = gevent.get_hub().loop.io(client.fileno(), 1)
    watcher.start(_on_readable, watcher, gone)
    close: Callable[[], None] = watcher.close  # which stops it too
    return close


def _on_readable(watcher: Any, gone: Callable[[], None]) -> None:
    watcher.stop()
    gevent.spawn(gone)
