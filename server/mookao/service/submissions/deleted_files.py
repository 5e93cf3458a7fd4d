"""This job of the worker deletes from the database the files that Redis no longer knows of."""

import math

from mookao.clock import now_ms
from mookao.service.backend import Backend, need_database
from mookao.store.backup.running import is_backup_running
from mookao.store.keys import Schedule
from mookao.store.redis import schedules

_AT_ONCE = 100
_LEASE_MS = 3000


def delete_files(backend: Backend) -> float:
    """While the database is away, or a backup is reading it, they stay queued."""
    db, schedule = backend.db, Schedule.DELETED_FILES
    for partition, due in schedules.claim_due(
        db, schedule, now_ms(), _AT_ONCE, _LEASE_MS, allow_when_full=True
    ):
        if due and not is_backup_running(db):
            for item in due:
                _delete(backend, *item.split())
            schedules.forget(db, partition, schedule, due)
    return math.inf


def _delete(backend: Backend, club_id: str, which: str, its_id: str) -> None:
    files = need_database(backend).files
    if which == "submission":
        files.delete_named(its_id)
    else:
        files.delete_all(club_id, its_id, "game-log" if which == "logs" else None)
