"""Finds how full Redis is, and whether it would delete keys once it is."""

import time
from collections.abc import Iterator
from typing import Any

import redis

from mookao.store.errors import StoreEvicts
from mookao.store.redis.db import Db

# The reserve lets the games under way finish. It holds at least three of the largest, of 2.4 MB each.
_RESERVED_SHARE = 0.1
_LEAST_RESERVED_BYTES = 8_000_000
_MEASURED_EVERY_SECONDS = 0.25


class RedisMemory:
    """Measures Redis's memory, and keeps the last findings so that requests needn't ask."""

    def __init__(self, db: Db) -> None:
        self.is_nearly_full = self.evicts = self.has_missed_a_node = False
        self._db = db
        self._measured_at = 0.0

    def check_nearly_full(self) -> bool:
        """Says whether any node is using its reserve, and measures again unless it has just done so."""
        if time.monotonic() > self._measured_at + _MEASURED_EVERY_SECONDS:
            self.is_nearly_full = any(map(_is_using_reserve, self._of_limited_nodes()))
            self._measured_at = time.monotonic()
        return self.is_nearly_full

    def refuse_if_evicting(self) -> None:
        """Even a volatile policy deletes keys that matter, such as the mark that a game has been rated."""
        policies = {memory.get("maxmemory_policy") for memory in self._of_limited_nodes()}
        evicting = policies - {None, "noeviction"}
        self.evicts = bool(evicting)
        if evicting:
            raise StoreEvicts(
                f"This Redis has maxmemory-policy {evicting.pop()}, so when full it would delete MooKao's "
                "data. Set that to noeviction."
            )

    def _of_limited_nodes(self) -> Iterator[dict[str, Any]]:
        self.has_missed_a_node = False
        for node in self._db.nodes():
            try:
                if (memory := node.execute_command("INFO", "memory")).get("maxmemory"):
                    yield memory
            except redis.RedisError as error:  # the Redis user may be barred from INFO
                self.has_missed_a_node |= not isinstance(error, redis.ResponseError)


def _is_using_reserve(memory: dict[str, Any]) -> bool:
    limit = memory["maxmemory"]
    reserve = max(limit * _RESERVED_SHARE, min(_LEAST_RESERVED_BYTES, limit / 2))
    return bool(memory["used_memory"] >= limit - reserve)
