"""What the runner keeps for each seat, and what it does when the bot goes wrong there."""

import json
import time
from collections import deque
from collections.abc import Mapping
from typing import Any

from mookao_sdk.bots import TURN_MOVES, BotCode, SeatedBot, did_nothing, fallback_move
from mookao_sdk.errors import MookaoError, error_for, printable
from mookao_sdk.retries import log
from mookao_sdk.types import Hand, Move


class Seat:
    def __init__(self, code: BotCode, game_id: str, number: int) -> None:
        self.bot, self.game_id, self.number = SeatedBot(code), game_id, number
        self.jobs: deque[Job] = deque()  # done one at a time, so that a bot's instance needs no lock
        self.last: Job | None = None


class Job:
    """One call of the bot: for a move, or with no token, to tell it of the game's end."""

    __slots__ = ("error", "hand", "is_fallback", "move", "offered_at", "result", "seat", "token", "version")

    def __init__(self, seat: Seat, hand: Hand, offered_at: float) -> None:
        self.seat, self.hand, self.offered_at = seat, hand, offered_at
        # Copied, since the Hand is the bot's to change.
        self.token, self.version = hand["turn_token"], hand["version"]
        self.move: Move | None = None
        self.is_fallback = False
        self.error: BaseException | None = None
        self.result: Mapping[str, Any] | None = None

    def run(self) -> None:
        hand = self.hand
        try:
            if self.token is None:
                self.seat.bot.finished(hand)
                return
            if (queued := time.monotonic() - self.offered_at) > 0.001:
                hand["seconds_left"] = max(0.0, (hand["seconds_left"] or 0) - queued)
            self.move = self.seat.bot.play(hand)
        except BaseException as error:  # the loop's thread decides what becomes of it
            self.error = error

    def has_failed(self) -> bool:
        """Whether the bot is to blame that the same turn, with nothing changed, is offered again."""
        if self.result is None or self.move is None:
            return self.error is not None
        if self.result["status"] < 400:  # a turn move that stood, and yet is gone, was lost in a failover
            return self.move["type"] not in TURN_MOVES and bool(self.result["replayed"])
        return bool(self.result["status"] < 500)


class Faults:
    """Logs each of the bot's faults. If `strict`, it raises them too."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict

    def raised(self, job: Job, error: BaseException) -> None:
        if not isinstance(error, Exception):
            raise error
        self._report(job.seat, job.hand, f"the bot failed with {type(error).__name__}: {error}", error)

    def fall_back(self, failed: Job, again: Job) -> Move | None:
        """The move for a turn that the bot has failed at. None if even that was refused."""
        if failed.move is not None and failed.result is not None:
            error = error_for(failed.result if failed.result["status"] >= 400 else did_nothing(failed.move))
            self._report(again.seat, again.hand, f"{json.dumps(failed.move)} was refused: {error}", error)
        again.is_fallback = True
        return None if failed.is_fallback else fallback_move(again.hand)

    def _report(self, seat: Seat, hand: Hand, what: str, error: Exception) -> None:
        shown = {name: value for name, value in hand.items() if name != "events"}
        log.error(
            "Game %s, seat %d: %s\nHand: %s",
            seat.game_id,
            seat.number,
            printable(what),
            _as_text(shown),
            exc_info=None if isinstance(error, MookaoError) else error,
        )
        if self._strict:
            raise error


def _as_text(hand: object) -> str:
    try:
        return json.dumps(hand)
    except (TypeError, ValueError):  # the bot has put something of its own in it
        return printable(repr(hand))
