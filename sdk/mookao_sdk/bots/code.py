"""A bot as a client calls it: a function, or a class with one instance for each seat of each game."""

import reprlib
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, cast

from mookao_sdk import bridge
from mookao_sdk.bots.python.calling import SeatedBot
from mookao_sdk.errors import InvalidRequest
from mookao_sdk.types import Hand, Move
from mookao_sdk.values import plain

# Far above any real move, and small enough that a full batch fits in one request.
_MOST_BYTES = 1600


class Plays(Protocol):
    def play(self, hand: Hand, /) -> Move | Awaitable[Move]: ...


BotCode = Callable[[Hand], Move | Awaitable[Move]] | type[Plays]


class AskAgain(Exception):
    """Whatever runs a bot raises this to be offered the turn again, with all its events. It is no fault."""


def is_clock_stopped(hand: Hand) -> bool:
    """A seat that a host plays counts too, since the server never times it out."""
    table = hand.get("table")
    return "hosting" in hand or bool(table and table["clock_stopped"])


class OnlineBot(SeatedBot):
    """A seat's bot whose coroutines run on the caller's loop, and whose moves are fit to send."""

    def __init__(self, code: BotCode) -> None:
        super().__init__(code, bridge.call, bridge.call_on_loop)

    def play(self, hand: Hand) -> Move:
        return _sendable(super().play(hand))


def _sendable(move: Any) -> Move:
    """A copy of the move, if it can't spoil the request that carries it. The server judges the rest."""
    if not isinstance(move, dict):
        raise _not_a_move(f", not {reprlib.repr(move)}.")
    copy, size = {}, 0
    for name, given in move.items():
        value = plain(given)
        is_list = isinstance(value, list | tuple)
        copy[name] = value = list(map(plain, value)) if is_list else value
        size += _size(name) + (sum(map(_size, value)) if is_list else _size(value))
        if size > _MOST_BYTES:
            raise _not_a_move(f". Its {reprlib.repr(name)} can't be {reprlib.repr(given)}.")
    return cast(Move, copy)


def _not_a_move(why: str) -> InvalidRequest:
    detail = f'A move is a dict of plain values, such as {{"type": "draw"}}{why}'
    return InvalidRequest({"status": 422, "code": "invalid_request", "detail": detail})


def _size(value: object) -> int:
    """The result is at least the value's length as JSON, and over the limit if no move could hold it."""
    if isinstance(value, str) and value.isprintable():
        return 3 + len(value) * (2 if value.isascii() else 12)
    if value is None or (isinstance(value, int | float) and -9999 < value < 9999 and value == int(value)):
        return 8
    return _MOST_BYTES + 1
