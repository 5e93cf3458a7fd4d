"""A bot's faults, and the move that is made for a bot that has failed."""

import re
from functools import cached_property
from typing import Any

from mookao_sdk.errors import MookaoError, printable
from mookao_sdk.types import Hand, Move

MAX_FAULTS = 3  # in one game. The last of them resigns it.
TURN_MOVES = ("play", "draw", "pass")
_PLACE = re.compile(r'File ".{1,500}", line \d+')
_ERROR_LINE = re.compile(r"^[\w.]*(Error|Exception)\b|: (error:|not found|No such file)")


class BotFailed(MookaoError):
    """`what` follows the bot's name in a sentence. `trace` is the bot's own traceback, if it has one.

    `cause` names the kind of fault, where `what` has details that differ each time.
    """

    def __init__(self, what: str, trace: str = "", has_ended: bool = False, cause: str = "") -> None:
        super().__init__(what, trace)
        self.what, self.trace, self.has_ended, self.cause = what, trace, has_ended, cause

    @cached_property
    def kind(self) -> str:
        """This is the same each time that one mistake in the bot shows."""
        places = [] if self.has_ended else _PLACE.findall(self.trace)  # a hang is caught anywhere in its loop
        return self.cause or " ".join([self.what.partition("{")[0], *places])

    def __str__(self) -> str:
        return printable(self.summary())

    def summary(self) -> str:
        errors = [line[:200] for line in self.trace.splitlines() if _ERROR_LINE.search(line)]
        error = errors[-1] if errors else ""
        if self.what == f"raised {error.partition(':')[0]}.":
            return f"It raised {error}"
        return f"It {self.what} {error}".strip()


def illegal_move(chosen: object, reason: str, detail: str) -> BotFailed:
    return BotFailed(f"played {chosen!r:.300}, which is illegal ({reason}): {detail}", cause=reason)


def not_a_move(chosen: object, detail: str) -> BotFailed:
    return BotFailed(f"returned {chosen!r:.300}, which is not a move. {detail}", cause="shape")


def did_nothing(move: Move) -> dict[str, Any]:
    """The problem with a call or catch that the server took for a repeat of an earlier one."""
    detail = f"This seat has made its {move.get('type')} already. Now it must play, draw or pass."
    return {"status": 422, "code": "illegal_move", "reason": "made_already", "detail": detail}


def fallback_move(hand: Hand) -> Move:
    """The mildest move, as at a time-out: pass or draw if that is legal, else the first playable card."""
    moves = [move for move in hand["legal_moves"] if move["type"] in TURN_MOVES]
    if moves[-1]["type"] != "play":
        return moves[-1]
    plays = [move.get("cards") for move in moves]
    alone = ([card] for card in hand["cards"] if [card] in plays)
    return {"type": "play", "cards": cards} if (cards := next(alone, None)) else moves[0]
