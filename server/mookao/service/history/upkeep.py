"""This job of the worker brings stored games into line with the settings, and deletes those that expire.

The order matters: nothing is deleted that a longer KEEP_DAYS would have kept.
"""

import logging
import math
from collections.abc import Callable
from functools import partial
from itertools import islice

from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.service.backend import Backend
from mookao.service.tournaments import ending
from mookao.store import history_id, scans
from mookao.store.games import ended
from mookao.store.keys import Schedule
from mookao.store.ladders.draft import change_ladder
from mookao.store.redis import schedules

_AT_ONCE = 100
_SWEEP = 2  # raise it when a step is added, so that stored data is swept again

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self) -> None:
        self._steps: list[Callable[[], None]] | None = None  # those that are still to do

    def run(self, backend: Backend) -> float:
        if self._steps is None:
            self._steps = _steps_needed(backend)
        while self._steps:
            self._steps[0]()  # each can be repeated
            del self._steps[0]
        if backend.history is None or backend.history.database.fault:
            return math.inf
        deleted = backend.history.delete_expired(now_ms())
        ended.forget(backend.db, deleted)
        return 0 if deleted else math.inf


def _steps_needed(backend: Backend) -> list[Callable[[], None]]:
    db, history, keep_ms = backend.db, backend.history, backend.config.keep_ms
    settings = f"{_SWEEP} {keep_ms if history else 0}"
    if history_id.last_swept_for(db) == settings:
        return []
    steps = [partial(_sweep_ladders, backend), partial(_sweep_games, backend)]
    if history:
        steps.append(partial(scans.keep_ended_lists, db, keep_ms))
        steps.append(partial(history.keep_at_least, keep_ms))
        steps.append(partial(_keep_tournaments, backend))
    return [*steps, partial(history_id.note_swept_for, db, settings)]


def _sweep_ladders(backend: Backend) -> None:
    """Has every ladder rated again, which counts resignations in old data and makes finished ones final."""
    for ladder_id in scans.all_ladder_ids(backend.db):
        change_ladder(
            backend.db, ladder_id, lambda draft: draft.make_due(Schedule.LADDER_JOBS), allow_when_full=True
        )


def _sweep_games(backend: Backend) -> None:
    """Indexes and queues every stored game as a commit would now, after an upgrade or a new setting."""
    queued, sweep = 0, partial(_sweep, backend)
    for partition in backend.db.partitions:
        game_ids = scans.all_game_ids(backend.db, partition)
        while some := set(islice(game_ids, _AT_ONCE)):
            swept = backend.games.change_many(some, sweep, live_only=True, allow_when_full=True)
            queued += sum(swept.values())
    if queued:
        log.info("Games that had ended are being moved to history", extra={"games": queued})


def _sweep(backend: Backend, draft: Draft) -> bool:
    """Brings one game up to date, and returns whether it is queued for history."""
    game = draft.game
    if game.ended_at is None:
        if game.settings.creator_owner_id or any(seat.owner_id for seat in game.seats):
            draft.relist()  # owners had no list of their players' live games
        return False
    if backend.history:
        draft.touch()
        if not game.settings.tournament_id:
            draft.keep_until(game.ended_at + backend.config.keep_ms)
    return draft.is_changed


def _keep_tournaments(backend: Backend) -> None:
    # Every tournament that is over waits here for its expiry.
    for tournament_id in schedules.members(backend.db, Schedule.TOURNAMENT_JOBS):
        ending.keep_longer(backend, tournament_id)
