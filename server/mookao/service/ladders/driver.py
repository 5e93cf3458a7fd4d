"""The worker has two jobs for ladders: a quick one seats them, and a slow one rates and deletes them."""

import time
from collections.abc import Callable

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.faults import logging_failure
from mookao.service.ladders import organising, rating, tables
from mookao.store.clubs import queries as clubs
from mookao.store.keys import Schedule
from mookao.store.ladders import queries
from mookao.store.redis import schedules

Work = Callable[[Backend, str], int | None]  # returns when the ladder is next due, if ever

_LOOK_AGAIN_MS = 500  # for who has come online
_SEATING_LEASE_MS = 2000
_SLOW_LEASE_MS = 5000
_AT_ONCE = 8
_LONGEST_REST_SECONDS = 0.25


def seat_ladders(backend: Backend) -> float:
    began = time.thread_time()
    if _work_on_due(backend, Schedule.LADDERS, _SEATING_LEASE_MS, _seat):
        # Every game's end wakes this job, and a rest lets one step count many.
        time.sleep(min(_LONGEST_REST_SECONDS, 4 * (time.thread_time() - began)))
    return schedules.seconds_until_due(backend.db, Schedule.LADDERS)


def run_slow_jobs(backend: Backend) -> float:
    _work_on_due(backend, Schedule.LADDER_JOBS, _SLOW_LEASE_MS, _rate_or_delete)
    return schedules.seconds_until_due(backend.db, Schedule.LADDER_JOBS)


def _seat(backend: Backend, ladder_id: str) -> int | None:
    stored = queries.load(backend.db, ladder_id)
    if stored is None or clubs.load(backend.db, stored.value.club_id) is None:
        return None
    return None if tables.step(backend, ladder_id) else now_ms() + _LOOK_AGAIN_MS


def _rate_or_delete(backend: Backend, ladder_id: str) -> int | None:
    stored = queries.load(backend.db, ladder_id, even_if_deleted=True)
    if stored is None or not stored.value.is_deleted:
        return rating.bring_up_to_date(backend, stored.value) if stored else None
    # A game that was arranged a moment ago may yet be made.
    latest = max((table.arranged_at for table in stored.value.tables.values()), default=0)
    if latest + tables.MADE_WITHIN_MS < now_ms() and organising.finish_deletion(backend, stored.value):
        return None
    return now_ms() + _LOOK_AGAIN_MS


def _work_on_due(backend: Backend, schedule: Schedule, lease_ms: int, work: Work) -> bool:
    """Works on the ladders that are due, and says if any was. One that fails is back when its lease ends."""
    db, now, was_any_due = backend.db, now_ms(), False
    for partition, ladder_ids in schedules.claim_due(db, schedule, now, _AT_ONCE, lease_ms):
        was_any_due = True
        for ladder_id in ladder_ids:
            with logging_failure("A ladder's step failed", ladder=ladder_id):
                due_at = work(backend, ladder_id)
                schedules.release(db, partition, schedule, ladder_id, now + lease_ms, due_at)
    return was_any_due
