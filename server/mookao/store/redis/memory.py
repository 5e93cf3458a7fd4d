"""How full Redis is, and what it does once it is."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import redis

from mookao.store.errors import StoreEvicts
from mookao.store.redis.db import Db

# Kept for the games under way to finish in: a tenth, but enough for three of the largest, of 2.4 MB each.
_RESERVED_SHARE = 0.1
_LEAST_RESERVED_BYTES = 8_000_000


def is_nearly_full(db: Db) -> bool:
    """Whether any node is into its reserve. False where there is no limit, or no telling."""
    for memory in _of_limited_nodes(db):
        limit = memory["maxmemory"]
        reserve = max(limit * _RESERVED_SHARE, min(_LEAST_RESERVED_BYTES, limit / 2))
        if memory["used_memory"] >= limit - reserve:
            return True
    return False


def refuse_if_evicting(db: Db) -> None:
    """Even a volatile policy deletes keys that matter, such as the mark that a game has been rated."""
    for memory in _of_limited_nodes(db):
        if (policy := memory.get("maxmemory_policy", "noeviction")) != "noeviction":
            raise StoreEvicts(
                f"This Redis has maxmemory-policy {policy}, so when full it would delete MooKao's data. "
                "Set that to noeviction."
            )


def _of_limited_nodes(db: Db) -> Iterator[dict[str, Any]]:
    for node in db.nodes():
        with suppress(redis.RedisError):
            if (memory := node.execute_command("INFO", "memory")).get("maxmemory"):
                yield memory
