"""A backup reads the database after Redis, so nothing may be deleted from it while one is running."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import redis

from mookao.store.backup.file_format import BackupError
from mookao.store.backup.keyspace import Keyspace
from mookao.store.redis.db import Db

_LASTS_MS = 60_000  # after a backup has died
_RENEW_SECONDS = 5
_BEGIN = """
-- KEYS: the set of backups. ARGV: this one's id, and how long the set lasts.
redis.call('SREM', KEYS[1], ARGV[1])  -- a first write that a full Redis takes, after which it takes any
redis.call('SADD', KEYS[1], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])
"""


def is_backup_running(db: Db) -> bool:
    """Ask after reading what is to be deleted: a backup that begins later then knows of the deletion."""
    return bool(db.call("EXISTS", db.keys.backups))


@contextmanager
def holding_deletions(keyspace: Keyspace) -> Iterator[None]:
    client, key, ours, has_ended = (
        keyspace.client,
        keyspace.keys.backups,
        secrets.token_hex(8),
        threading.Event(),
    )

    def renew() -> None:
        while not has_ended.wait(_RENEW_SECONDS):
            with suppress(redis.RedisError):  # if the hold lapses, that is found at the end
                client.pexpire(key, _LASTS_MS)

    client.eval(_BEGIN, 1, key, ours, _LASTS_MS)
    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()
        has_held = client.srem(key, ours)
    if not has_held:
        raise BackupError(
            "The backup stood still for so long that something may have been deleted. Try again."
        )
