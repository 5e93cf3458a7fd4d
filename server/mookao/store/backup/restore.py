"""Fills an empty store from a backup. Until that is done, the store is marked so that no server opens it."""

import secrets
from contextlib import suppress
from typing import IO

import redis

from mookao.store.backup import file_format
from mookao.store.backup.file_format import BackupError, Entry
from mookao.store.backup.keyspace import Keyspace
from mookao.store.keys import Audience

# As a format, it is one that no release reads.
HALF_RESTORED = 999_999


def restore(keyspace: Keyspace, file: IO[bytes]) -> None:
    """`backup_file.check` comes first."""
    if not _is_half_restored(keyspace):
        _refuse_unless_empty(keyspace)
    _refuse_if_in_use(keyspace)
    client, meta_key, ours = keyspace.client, keyspace.keys.meta, secrets.token_hex(8).encode()

    def is_still_ours() -> bool:
        return bool(client.hget(meta_key, "restore") == ours)

    client.hset(meta_key, mapping={"format": HALF_RESTORED, "partitions": 1, "restore": ours})
    try:
        _clear(keyspace)
        meta: Entry | None = None
        for batch in file_format.read(file):
            others = [entry for entry in batch if keyspace.key_of(entry) != meta_key.encode()]
            meta = next((entry for entry in batch if keyspace.key_of(entry) == meta_key.encode()), meta)
            keyspace.write(others)
            if not is_still_ours():
                raise BackupError("Another restore has taken this store over.")
        if meta is None:
            raise BackupError("The backup holds no MooKao data.")
        client.hset(meta_key, mapping={row[0]: row[1] for row in meta.rows})
    except BaseException:
        with suppress(redis.RedisError):  # if Redis has gone, the mark stays, and the next restore clears up
            if is_still_ours():
                _clear(keyspace)
                client.delete(meta_key)
        raise
    client.hdel(meta_key, "restore")


def refuse_if_half_restored(keyspace: Keyspace) -> None:
    if _is_half_restored(keyspace):
        raise BackupError("A restore into this store hasn't finished. Run `mookao restore` again.")


def _is_half_restored(keyspace: Keyspace) -> bool:
    return bool(keyspace.client.hget(keyspace.keys.meta, "format") == b"%d" % HALF_RESTORED)


def _refuse_unless_empty(keyspace: Keyspace) -> None:
    """A server that was started and never used leaves only its format and its metrics."""
    names = keyspace.keys
    harmless = {key.encode() for key in (names.meta, names.metric_totals, names.waiter_counts, names.workers)}
    if any(set(keys) - harmless for keys in keyspace.scan()):
        raise BackupError(
            "This store is not empty. Restore into another Redis, data folder or MOOKAO_REDIS_PREFIX."
        )


def _refuse_if_in_use(keyspace: Keyspace) -> None:
    """A worker would act on half of the data. Every process subscribes to a channel, so it can be found."""
    channels = [keyspace.keys.channel(audience) for audience in Audience]
    for node in keyspace.nodes().values():
        if any(count for _, count in node.pubsub_numsub(*channels)):
            # Channels are shared by all of a Redis's numbered databases.
            database = str(node.connection_pool.connection_kwargs.get("db", 0))
            if any(listener["db"] == database for listener in node.client_list("pubsub")):
                raise BackupError("A server or a worker is running on this store. Stop it first.")


def _clear(keyspace: Keyspace) -> None:
    for keys in keyspace.scan():
        keyspace.calls([("UNLINK", key) for key in keys if key != keyspace.keys.meta.encode()])
