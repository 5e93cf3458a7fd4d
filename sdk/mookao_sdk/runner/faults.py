"""What the runner does when the bot goes wrong, and what it logs."""

import json
import traceback
from collections import Counter

from mookao_sdk.bots.faults import MAX_FAULTS, BotFailed, did_nothing, fallback_move
from mookao_sdk.errors import ApiError, MookaoError, error_for, printable
from mookao_sdk.retries import log
from mookao_sdk.runner.seats import Job, Seat
from mookao_sdk.types import Hand, Move

_MOST_KINDS = 100
_LONGEST_TEXT = 1000


class Faults:
    """Logs each kind of fault in full once, and then only counts it. If `strict`, it raises them too."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._counts: Counter[str] = Counter()

    def fall_back(self, failed: Job, again: Job) -> Move | None:
        """Returns the move for a turn that the bot has failed at, or None if even that was refused."""
        if failed.move is not None and failed.result is not None:
            problem = failed.result if failed.result["status"] >= 400 else did_nothing(failed.move)
            self.refused(again, failed.move, error_for(problem))
        again.is_fallback = True
        if failed.is_fallback:
            return None
        again.seat.faults += 1
        move: Move = fallback_move(again.hand) if again.seat.faults < MAX_FAULTS else {"type": "resign"}
        self.fell_back(again.seat, move)
        return move

    def raised(self, job: Job, error: Exception) -> None:
        how = error.what if isinstance(error, BotFailed) else f"failed with {type(error).__name__}: {error}"
        self._report(job.seat, job.hand, f"the bot {how}", error)

    def refused(self, job: Job, move: Move, error: ApiError) -> None:
        self._report(job.seat, job.hand, f"{json.dumps(move)} was refused: {error}", error)

    def fell_back(self, seat: Seat, move: Move) -> None:
        if move["type"] == "resign":
            log.warning(
                "Game %s, seat %d: resigning, after %d faults.", seat.game_id, seat.number, seat.faults
            )

    def _report(self, seat: Seat, hand: Hand, what: str, error: Exception) -> None:
        kind, what = _kind_of(error), printable(what[:_LONGEST_TEXT])
        if kind not in self._counts and len(self._counts) >= _MOST_KINDS:
            kind = "others"
        self._counts[kind] += 1
        if self._counts[kind] == 1:
            shown = _as_text({name: value for name, value in hand.items() if name != "events"})
            shown += f"\n{error.trace}".rstrip() if isinstance(error, BotFailed) else ""
            trace = None if isinstance(error, MookaoError) else error
            log.error(
                "Game %s, seat %d: %s\nHand: %s", seat.game_id, seat.number, what, shown, exc_info=trace
            )
        elif str(self._counts[kind]).rstrip("0") == "1":
            log.error("The same fault, %d times so far: %s", self._counts[kind], what)
        if self._strict:
            raise error


def _kind_of(error: Exception) -> str:
    """The result is the same each time that one mistake in the bot shows, whatever the cards."""
    if isinstance(error, BotFailed):
        return error.kind
    if isinstance(error, ApiError):
        return f"{error.code} {error.reason}"
    places = {(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)}
    return f"{type(error).__name__} {sorted(places)}"


def _as_text(hand: object) -> str:
    try:
        return json.dumps(hand)
    except (TypeError, ValueError):  # the bot has put something of its own in it
        return printable(repr(hand))
