"""Stores rate limits' counters."""

from mookao.store.redis.db import Db, Script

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
    """Returns 0 if the amount was allowed, or else the milliseconds to wait."""
    return int(db.run(_SPEND, [db.keys.rate_counter(who, what)], (amount, limit, window_ms)))


def forget(db: Db, what: str, who: str) -> None:
    db.call("DEL", db.keys.rate_counter(who, what))
