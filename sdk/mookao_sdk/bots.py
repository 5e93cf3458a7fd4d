"""A user's bot: a function, or a class with one instance for each seat of each game. Either may be async."""

import reprlib
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, cast

from mookao_sdk import bridge
from mookao_sdk.errors import InvalidRequest
from mookao_sdk.types import Hand, Move
from mookao_sdk.values import plain

TURN_MOVES = ("play", "draw", "pass")
# Far above any real move, and small enough that a full batch fits in one request.
_MOST_BYTES = 1600


class Plays(Protocol):
    def play(self, hand: Hand, /) -> Move | Awaitable[Move]: ...


BotCode = Callable[[Hand], Move | Awaitable[Move]] | type[Plays]


def check_bot(code: BotCode, events: str | None = None) -> str:
    """Returns the events that it wants: "none", "new" or "all"."""
    play = getattr(code, "play", None) if isinstance(code, type) else code
    if not callable(play):
        raise TypeError("A bot is a function that takes a Hand, or a class with a play method.")
    events = events or getattr(code, "events", None) or "none"
    if events not in ("none", "new", "all"):
        raise ValueError(f'A bot\'s events must be "none", "new" or "all", not {events!r}.')
    return events


class SeatedBot:
    """The bot in one seat of one game."""

    def __init__(self, code: BotCode) -> None:
        self._code = code
        self._instance: Plays | None = None
        # All of an async bot runs on the loop: its __init__ may open a session.
        is_async = bridge.is_async(getattr(code, "play", None) if isinstance(code, type) else code)
        self._call = bridge.call_on_loop if is_async else bridge.call

    def play(self, hand: Hand) -> Move:
        return sendable(self._call(self._play, hand))

    def finished(self, hand: Hand) -> None:
        self._call(self._finished, hand)

    def _play(self, hand: Hand) -> Move | Awaitable[Move]:
        code = self._code
        return self._made(code).play(hand) if isinstance(code, type) else code(hand)

    def _finished(self, hand: Hand) -> object:
        if isinstance(self._code, type) and (finished := getattr(self._made(self._code), "finished", None)):
            return finished(hand)
        return None

    def _made(self, kind: type[Plays]) -> Plays:
        if self._instance is None:
            self._instance = kind()
        return self._instance


def sendable(move: Any) -> Move:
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
    """At least its length as JSON; over the limit if no move could hold it."""
    if isinstance(value, str) and value.isprintable():
        return 3 + len(value) * (2 if value.isascii() else 12)
    if value is None or (isinstance(value, int) and -9999 < value < 9999):
        return 6
    return _MOST_BYTES + 1


def is_clock_stopped(hand: Hand) -> bool:
    table = hand.get("table")
    return bool(table and table.get("clock_stopped"))


def fallback_move(hand: Hand) -> Move:
    """The mildest move, as at a time-out: pass or draw if that is legal, else the first playable card."""
    moves = [move for move in hand["legal_moves"] if move["type"] in TURN_MOVES]
    if moves[-1]["type"] != "play":
        return moves[-1]
    plays = [move.get("cards") for move in moves]
    alone = ([card] for card in hand["cards"] if [card] in plays)
    return {"type": "play", "cards": cards} if (cards := next(alone, None)) else moves[0]


def did_nothing(move: Move) -> dict[str, Any]:
    """The problem with a call or catch that the server took for a repeat of an earlier one."""
    detail = f"This seat has made its {move.get('type')} already. Now it must play, draw or pass."
    return {"status": 422, "code": "illegal_move", "reason": "made_already", "detail": detail}
