"""Copies a store as it is at one instant, on every node, while play goes on.

Redis reports each key that changes during the copy, and those are copied again. Once a round of that ends
with nothing reported, every value is current, and that moment is the backup's. A busy store never has such a
round, so its writes are paused for the last one. The pause only helps: the proof is still the empty report.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import IO, Any

import redis

from mookao.store.backup import file_format
from mookao.store.backup.file_format import BackupError, Entry, FromDatabase, Header
from mookao.store.backup.keyspace import KEYS_AT_ONCE, Keyspace
from mookao.store.backup.restore import refuse_if_half_restored
from mookao.store.backup.running import holding_deletions
from mookao.store.redis.connection import connect
from mookao.store.redis.db import FORMAT_VERSION, FORMAT_WITH_HISTORY, NO_DATABASE_NAMED

_ROUNDS_BEFORE_A_PAUSE = 3
# The longest that each try may hold writes up. The first is shorter than a request waits for Redis.
_PAUSES_MS = (2000, 2000, 5000, 15_000, 30_000)


def back_up(
    keyspace: Keyspace, file: IO[bytes], open_history: Callable[[], FromDatabase] | None = None
) -> float:
    """Returns the seconds for which writes were paused.

    History is read last. A game is there before it leaves Redis, and nothing that the copy of Redis needs is
    deleted meanwhile, so history has all that the copy lacks.
    """
    data_format = keyspace.client.hget(keyspace.keys.meta, "format")
    if data_format is None:
        raise BackupError(f"This Redis has no MooKao data under the prefix {keyspace.keys.prefix}.")
    refuse_if_half_restored(keyspace)
    file_format.refuse_newer("The data in Redis", int(data_format), FORMAT_VERSION)
    history = None
    if int(data_format) >= FORMAT_WITH_HISTORY:
        if open_history is None:
            raise BackupError(NO_DATABASE_NAMED)
        history = open_history()

    def batches() -> Iterator[list[Entry]]:
        yield from copy.batches()
        stack.close()  # or Redis would go on queueing reports, for as long as history takes
        if keyspace.client.hget(keyspace.keys.meta, "format") != data_format:
            raise BackupError("The data's format changed during the backup. Try again.")

    with holding_deletions(keyspace) if history else nullcontext(), ExitStack() as stack:
        copy = _Copy(keyspace, stack)
        file_format.write(file, Header(int(data_format)), batches(), history)
    return copy.paused_seconds


class _Copy:
    def __init__(self, keyspace: Keyspace, stack: ExitStack) -> None:
        self._keyspace = keyspace
        self._nodes = keyspace.nodes()
        self._reporters = [
            stack.enter_context(_reporter(node, keyspace.start)) for node in self._nodes.values()
        ]
        self._changed: set[bytes] = set()
        self.paused_seconds = 0.0

    def batches(self) -> Iterator[list[Entry]]:
        for keys in self._keyspace.scan():
            yield self._read(keys)
        for pause_ms in _PAUSES_MS:
            for _ in range(_ROUNDS_BEFORE_A_PAUSE):
                yield from self._catch_up()
                if not self._changed:
                    break
            else:
                with self._writes_paused(pause_ms):
                    self._hear_changes()
                    last = list(self._catch_up())  # the file can wait
                yield from last
            if not self._changed:
                if self._keyspace.nodes().keys() != self._nodes.keys():
                    raise BackupError("The cluster's primaries changed during the backup. Try again.")
                return
        raise BackupError(
            "The data never stood still. Let this Redis user send CLIENT PAUSE, or stop the server first."
        )

    def _catch_up(self) -> Iterator[list[Entry]]:
        keys = list(self._changed)
        for at in range(0, len(keys), KEYS_AT_ONCE):
            yield self._read(keys[at : at + KEYS_AT_ONCE])

    def _read(self, keys: list[bytes]) -> list[Entry]:
        self._changed.difference_update(keys)
        entries = self._keyspace.read(keys)
        self._hear_changes()
        return entries

    def _hear_changes(self) -> None:
        """Notes every key written so far. A report may trail the first PING's reply, so two are sent."""
        for reporter in self._reporters * 2:
            reporter.send_command("PING")
            while (reply := reporter.read_response())[0] != b"pong":
                if reply[2] is None:
                    raise BackupError("Redis was flushed during the backup.")
                self._changed.update(reply[2])

    @contextmanager
    def _writes_paused(self, most_ms: int) -> Iterator[None]:
        """Pauses all writes. If this process dies, the pause ends by itself."""
        paused, started_at = [], time.monotonic()
        try:
            for node in self._nodes.values():
                with suppress(redis.ResponseError):  # some hosts forbid it
                    node.execute_command("CLIENT PAUSE", most_ms, "WRITE")
                    paused.append(node)
            yield
        finally:
            for node in paused:
                with suppress(redis.RedisError):
                    node.execute_command("CLIENT UNPAUSE")
            self.paused_seconds += min(time.monotonic() - started_at, most_ms / 1000) if paused else 0


@contextmanager
def _reporter(node: redis.Redis, prefix: bytes) -> Iterator[Any]:
    """Opens a connection on which the node names each key with this prefix that changes."""
    connection = connect(node)

    def call(*command: object) -> Any:
        connection.send_command(*command)
        return connection.read_response()

    try:
        call("CLIENT", "TRACKING", "ON", "REDIRECT", call("CLIENT", "ID"), "BCAST", "PREFIX", prefix)
        call("SUBSCRIBE", "__redis__:invalidate")
        yield connection
    finally:
        connection.disconnect()
