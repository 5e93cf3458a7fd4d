"""Commits fill these queues, and workers empty them. An item may be taken twice, but is never lost."""

import secrets
from typing import Any, NamedTuple

from mookao.store.keys import Stream
from mookao.store.redis.db import Db, Script

# An item that nobody has finished by then goes to another worker.
ABANDONED_AFTER_MS = 5000

_TAKE = Script("""
-- KEYS: a stream. ARGV: the consumer, the most to take, the idle time after which an entry is taken over.
redis.pcall('XGROUP', 'CREATE', KEYS[1], 'workers', '0')
local left = redis.call('XAUTOCLAIM', KEYS[1], 'workers', ARGV[1], ARGV[3], '0-0', 'COUNT', ARGV[2])[2]
if #left > 0 then return left end
local new = redis.call('XREADGROUP', 'GROUP', 'workers', ARGV[1], 'COUNT', ARGV[2], 'STREAMS', KEYS[1], '>')
return new and new[1] and new[1][2] or {}
""")

_FINISH = Script("""
-- KEYS: a stream. ARGV: entry ids.
redis.call('XACK', KEYS[1], 'workers', unpack(ARGV))
redis.call('XDEL', KEYS[1], unpack(ARGV))
""")


class Item(NamedTuple):
    partition: int
    entry: bytes
    content: bytes


class Queue:
    def __init__(self, db: Db, stream: Stream) -> None:
        self._db = db
        self._stream = stream
        # Redis remembers every consumer's name for ever, so names come from a small set.
        self._consumer = f"worker-{secrets.randbelow(16)}"

    def take(self, limit: int) -> list[Item]:
        """Takes up to `limit` items from each partition."""
        items = []
        for partition, length in enumerate(self._lengths()):
            if length:
                args = (self._consumer, limit, ABANDONED_AFTER_MS)
                entries: list[Any] = self._db.run(_TAKE, [self._key(partition)], args)
                items += [Item(partition, entry[0], entry[1][1]) for entry in entries if entry and entry[1]]
        return items

    def finish(self, items: list[Item]) -> None:
        for partition in {item.partition for item in items}:
            entries = [item.entry for item in items if item.partition == partition]
            self._db.run(_FINISH, [self._key(partition)], entries)

    def depth(self) -> int:
        return sum(self._lengths())

    def _lengths(self) -> list[int]:
        return self._db.calls([("XLEN", self._key(partition)) for partition in self._db.partitions])

    def _key(self, partition: int) -> str:
        return self._db.keys.stream(partition, self._stream)
