"""All of a process's threads share one connection to each Redis node.

Under load many requests share one write, one read and one disk flush. Alone, a command takes 45 µs of CPU,
where through redis-py's pool it takes 120.
"""

from collections.abc import Sequence
from typing import Any

import redis
from hiredis import pack_command

from mookao.store.redis.batcher import Batcher
from mookao.store.redis.failures import is_read_only

Word = str | bytes | int | float
Command = tuple[Word, ...]


def connect(node: redis.Redis) -> Any:
    """Returns a connection outside the node's pool, with its address, password and TLS, not yet open."""
    return node.connection_pool.connection_class(**node.connection_pool.connection_kwargs)


class SharedConnection:
    def __init__(self, node: redis.Redis) -> None:
        self.failovers = 0
        self._node = node
        self._connection = connect(node)
        self._readers = {name.upper(): read for name, read in node.response_callbacks.items()}
        self._batcher = Batcher(self._round_trip)

    def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """Returns each command's reply as redis-py reads it, or its ResponseError. Raises if cut off."""
        packed = b"".join(map(pack_command, commands))  # type: ignore[arg-type]  # its stub allows one word
        replies = self._batcher.submit((packed, len(commands)))
        for index, command in enumerate(commands):
            if (read := self._readers.get(command[0])) and not isinstance(replies[index], Exception):
                replies[index] = read(replies[index])
        return replies

    def _round_trip(self, items: list[tuple[bytes, int]], may_be_stale: bool = True) -> list[list[Any]]:
        try:
            self._connection.send_packed_command([b"".join([packed for packed, _ in items])], False)
            return [[self._read() for _ in range(count)] for _, count in items]
        except BaseException as error:
            self._connection.disconnect()
            # One retry hides a connection that went stale. A time-out isn't retried, so a 503 is quick.
            if may_be_stale and isinstance(error, redis.ConnectionError):
                return self._round_trip(items, may_be_stale=False)
            raise

    def _read(self) -> Any:
        try:
            return self._connection.read_response()
        except redis.ResponseError as refusal:
            if is_read_only(refusal):  # the address may lead to the new primary by now
                self.failovers += 1
                self._node.connection_pool.disconnect(inuse_connections=False)
                raise redis.ConnectionError(f"Redis is a read-only replica: {refusal}") from None
            return refusal
