"""This job of the worker moves ended games from Redis to the database."""

import math

from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.service.backend import Backend
from mookao.store.keys import Schedule
from mookao.store.redis import schedules

_AT_ONCE = 100
_LEASE_MS = 3000


def move_ended_games(backend: Backend) -> float:
    """A game is queued by the commit that ends it, and leaves the queue only with Redis's copy."""
    if backend.history and backend.history.database.fault:
        return math.inf
    db, now, is_busy = backend.db, now_ms(), False
    for _, due in schedules.claim_due(db, Schedule.HISTORY, now, _AT_ONCE, _LEASE_MS, allow_when_full=True):
        _move(backend, due)
        is_busy |= len(due) == _AT_ONCE
    return 0 if is_busy else math.inf  # waiting for the next look makes larger batches


def _move(backend: Backend, game_ids: list[str]) -> None:
    if backend.history:
        taken = backend.games.move_to_history(game_ids)
    else:  # they were queued for a database that was never reached, and now get their expiry back
        backend.games.change_many(game_ids, Draft.touch)
        taken = set()
    backend.games.unschedule(Schedule.HISTORY, set(game_ids) - taken)
