"""How full Redis is."""

import redis

from mookao.store.redis.db import Db

# Kept for the games under way to finish in: a tenth, but enough for three of the largest, of 2.4 MB each.
_RESERVED_SHARE = 0.1
_LEAST_RESERVED_BYTES = 8_000_000


def is_nearly_full(db: Db) -> bool:
    """Whether any node is into its reserve. False where there is no limit, or no telling."""
    for node in db.nodes():
        try:
            memory = node.execute_command("INFO", "memory")
        except redis.RedisError:
            continue
        if limit := memory.get("maxmemory"):
            reserve = max(limit * _RESERVED_SHARE, min(_LEAST_RESERVED_BYTES, limit / 2))
            if memory["used_memory"] >= limit - reserve:
                return True
    return False
