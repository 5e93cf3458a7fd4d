"""What the runner does when the bot goes wrong, and what it logs."""

import json
import re
import traceback
from collections import Counter

from mookao_sdk.bots import did_nothing, fallback_move
from mookao_sdk.errors import ApiError, MookaoError, error_for, printable
from mookao_sdk.retries import log
from mookao_sdk.runner.seats import Job, Seat
from mookao_sdk.types import Hand, Move

MAX_FAULTS = 3  # in one game
_MOST_KINDS = 100
_LONGEST_TEXT = 1000


class Faults:
    """Logs each kind of fault in full once, and then only counts it. If `strict`, it raises them too."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._counts: Counter[str] = Counter()

    def raised(self, job: Job, error: BaseException) -> None:
        if not isinstance(error, Exception):
            raise error
        self._report(job.seat, job.hand, f"the bot failed with {type(error).__name__}: {error}", error)

    def fall_back(self, failed: Job, again: Job) -> Move | None:
        """The move for a turn that the bot has failed at. None if even that was refused."""
        seat = again.seat
        if failed.move is not None and failed.result is not None:
            error = error_for(failed.result if failed.result["status"] >= 400 else did_nothing(failed.move))
            self._report(seat, again.hand, f"{json.dumps(failed.move)} was refused: {error}", error)
        again.is_fallback = True
        if failed.is_fallback:
            return None
        seat.faults += 1
        if seat.faults < MAX_FAULTS:
            return fallback_move(again.hand)
        log.warning("Game %s, seat %d: resigning, after %d faults.", seat.game_id, seat.number, seat.faults)
        return {"type": "resign"}

    def _report(self, seat: Seat, hand: Hand, what: str, error: Exception) -> None:
        kind, what = _kind_of(error), printable(what[:_LONGEST_TEXT])
        if kind not in self._counts and len(self._counts) >= _MOST_KINDS:
            kind = "others"
        self._counts[kind] += 1
        if self._counts[kind] == 1:
            shown = _as_text({name: value for name, value in hand.items() if name != "events"})
            trace = None if isinstance(error, MookaoError) else error
            log.error(
                "Game %s, seat %d: %s\nHand: %s", seat.game_id, seat.number, what, shown, exc_info=trace
            )
        elif str(self._counts[kind]).rstrip("0") == "1":
            log.error("The same fault, %d times so far: %s", self._counts[kind], what)
        if self._strict:
            raise error


def _kind_of(error: Exception) -> str:
    """The same each time that one mistake in the bot shows, whatever the cards."""
    if isinstance(error, ApiError):
        return f"{error.code} {error.reason}"
    if isinstance(error, MookaoError):
        return re.sub(r"\{.*", "", str(error))
    places = {(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)}
    return f"{type(error).__name__} {sorted(places)}"


def _as_text(hand: object) -> str:
    try:
        return json.dumps(hand)
    except (TypeError, ValueError):  # the bot has put something of its own in it
        return printable(repr(hand))
