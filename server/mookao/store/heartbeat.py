"""When a web process last answered, and since when one always has."""

from typing import NamedTuple

from mookao.store.db import Db, Script

_BEAT = Script("""
-- KEYS: meta. ARGV: now, the silence that counts as an outage. Returns the number of partitions.
local now, last = tonumber(ARGV[1]), tonumber(redis.call('HGET', KEYS[1], 'web_seen_at') or '0')
if now - last > tonumber(ARGV[2]) then
  redis.call('HSET', KEYS[1], 'web_seen_at', ARGV[1], 'web_up_since', ARGV[1])
elseif now > last then
  redis.call('HSET', KEYS[1], 'web_seen_at', ARGV[1])
end
return redis.call('HGET', KEYS[1], 'partitions')
""")


class Heartbeat(NamedTuple):
    seen_at: int
    up_since: int


def beat(db: Db, now: int, outage_after_ms: int) -> None:
    db.note_partitions(int(db.run(_BEAT, [db.meta_key], (now, outage_after_ms)) or 0))


def read(db: Db) -> Heartbeat:
    replies = db.call("HMGET", db.meta_key, "web_seen_at", "web_up_since", "partitions")
    seen_at, up_since, partitions = (int(reply or 0) for reply in replies)
    db.note_partitions(partitions)
    return Heartbeat(seen_at, up_since)
