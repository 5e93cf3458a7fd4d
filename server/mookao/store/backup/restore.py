"""Fills an empty store from a backup. Until that is done, the store is marked so that no server opens it."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, Protocol

import redis

from mookao.store.backup import file_format
from mookao.store.backup.file_format import BackupError, Entry
from mookao.store.backup.keyspace import Keyspace
from mookao.store.errors import StoreError
from mookao.store.files import StoredFile
from mookao.store.games.ended import WholeGame
from mookao.store.history_id import PROPOSED_FIELD, SWEPT_FIELD
from mookao.store.keys import Audience
from mookao.store.redis.db import FORMAT_WITH_HISTORY, HISTORY_FIELD

# This is stored as the format during a restore, since no release reads it.
HALF_RESTORED = 999_999


class HistoryTarget(Protocol):
    """This is the database that takes the ended games."""

    def refuse_unless_empty(self, redis_knows_it_as: str | None) -> None: ...

    def begin(self, its_id: str) -> None: ...

    def add(self, ended: Sequence[WholeGame]) -> None: ...

    def add_files(self, files: Sequence[StoredFile], lack_copies_to_run: bool) -> None: ...

    def undo(self) -> None: ...


def restore(keyspace: Keyspace, file: IO[bytes], history: HistoryTarget | None = None) -> None:
    """Restores a file that `file_format.check` has passed."""
    if history is None and file_format.has_history(file):
        raise BackupError("This backup has a history, which needs a database. Give --database-url.")
    if not _is_half_restored(keyspace):
        _refuse_unless_empty(keyspace)
    _refuse_if_in_use(keyspace)
    client, meta_key, ours = keyspace.client, keyspace.keys.meta, secrets.token_hex(8).encode()
    # Never the backup's own id, or this Redis could be started with the database that the backup came from.
    history_id = (client.hget(meta_key, PROPOSED_FIELD) or ours).decode()
    if history:
        history.refuse_unless_empty(history_id)

    def is_still_ours() -> bool:
        return bool(client.hget(meta_key, "restore") == ours)

    def check_still_ours() -> None:
        if not is_still_ours():
            raise BackupError("Another restore has taken this store over.")

    mark = {"format": HALF_RESTORED, "partitions": 1, "restore": ours, PROPOSED_FIELD: history_id}
    client.hset(meta_key, mapping=mark)
    try:
        _clear(keyspace)
        meta = _write_keys(keyspace, file, check_still_ours)
        if history:
            history.begin(history_id)
            for batch in file_format.read_games(file):
                history.add(_that_had_left_redis(keyspace, batch))
                check_still_ours()
            lacks_copies = file_format.lacks_copies_to_run(file)
            for files in file_format.read_files(file):
                history.add_files(files, lacks_copies)
                check_still_ours()
            meta |= {"format": FORMAT_WITH_HISTORY, HISTORY_FIELD: history_id}
        client.hdel(meta_key, SWEPT_FIELD, *(() if history else (HISTORY_FIELD, PROPOSED_FIELD)))
        client.hset(meta_key, mapping=meta)
    except BaseException:
        # If a store has gone, the mark stays, and the next restore clears up.
        with suppress(redis.RedisError, StoreError):
            if is_still_ours():
                if history:
                    history.undo()
                _clear(keyspace)
                client.delete(meta_key)
        raise
    client.hdel(meta_key, "restore")


def _write_keys(keyspace: Keyspace, file: IO[bytes], after_each: Callable[[], None]) -> dict[str, Any]:
    """Writes every key but `meta`, and returns the fields that `meta` is to have."""
    meta_key = keyspace.keys.meta.encode()
    meta: Entry | None = None
    for batch in file_format.read(file):
        meta = next((entry for entry in batch if keyspace.key_of(entry) == meta_key), meta)
        keyspace.write([entry for entry in batch if keyspace.key_of(entry) != meta_key])
        after_each()
    if meta is None:
        raise BackupError("The backup holds no MooKao data.")
    fields = {name.decode(): value for name, value in meta.rows}
    return {name: fields[name] for name in fields.keys() - {HISTORY_FIELD, PROPOSED_FIELD, SWEPT_FIELD}}


def _that_had_left_redis(keyspace: Keyspace, batch: list[WholeGame]) -> list[WholeGame]:
    """Drops the games that were still in Redis at the backup's instant, or hadn't been made yet."""
    ids = [whole.game.id for whole in batch]
    replies = keyspace.calls([("SMISMEMBER", keyspace.keys.in_history(game_id), game_id) for game_id in ids])
    return [whole for whole, [had_left] in zip(batch, replies, strict=True) if had_left]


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
