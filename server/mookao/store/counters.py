"""Rate limits' counters, and how full Redis is."""

import hashlib

import redis

from mookao.store.db import Db, Script

_SPEND = Script("""
-- KEYS: a counter. ARGV: how many to spend, the limit, the window in ms.
-- Returns 0, or the ms until the window ends if that would pass the limit.
if tonumber(redis.call('GET', KEYS[1]) or '0') + tonumber(ARGV[1]) > tonumber(ARGV[2]) then
  return math.max(redis.call('PTTL', KEYS[1]), 1)
end
if redis.call('INCRBY', KEYS[1], ARGV[1]) == tonumber(ARGV[1]) then
  redis.call('PEXPIRE', KEYS[1], ARGV[3])
end
return 0
""")


def spend(db: Db, what: str, who: str, amount: int, limit: int, window_ms: int) -> int:
    """0 if it was allowed, or else the milliseconds to wait."""
    key = db.key(hashlib.sha256(who.encode()).hexdigest()[:24], f"rate:{what}")
    return int(db.run(_SPEND, [key], (amount, limit, window_ms)))


def memory_used(db: Db) -> float:
    """The share of `maxmemory` in use on the fullest node; 0 where there is no limit, or no telling."""
    fullest = 0.0
    for node in db.nodes():
        try:
            memory = node.execute_command("INFO", "memory")
        except redis.RedisError:
            continue
        if memory.get("maxmemory"):
            fullest = max(fullest, memory["used_memory"] / memory["maxmemory"])
    return fullest
