"""Stores when a web process last showed that moves could be stored, and the outages in which none did."""

from typing import NamedTuple

from mookao.store.keys import Audience, Schedule
from mookao.store.redis.connection import Word
from mookao.store.redis.db import Db, Script

_BEAT = Script("""
-- KEYS: meta. ARGV: now; the silence that counts as an outage; the gap within which two outages are one;
--   the channels. Returns the number of partitions, the format, and the outages.
for i = 4, #ARGV do redis.call('PUBLISH', ARGV[i], '') end  -- a user that may not can't commit either
local now, last = tonumber(ARGV[1]), redis.call('HGET', KEYS[1], 'web_seen_at')
if last and now - tonumber(last) > tonumber(ARGV[2]) then
  local outages = redis.call('HGET', KEYS[1], 'outages') or ''
  local earlier, ended = string.match(outages, '^(.*%-)(%d+)$')
  if not ended or tonumber(last) - tonumber(ended) > tonumber(ARGV[3]) then
    earlier = string.sub(outages, -28 * 199) .. ' ' .. last .. '-'  -- the last 200, of 28 characters each
  end
  redis.call('HSET', KEYS[1], 'outages', earlier .. ARGV[1])
end
if not last or now > tonumber(last) then redis.call('HSET', KEYS[1], 'web_seen_at', ARGV[1]) end
return redis.call('HMGET', KEYS[1], 'partitions', 'format', 'outages')
""")
# Like a commit, it has keys that aren't there, so it is refused while their slot is being migrated.
_PROBE = Script("return 1")


Outages = list[tuple[int, int]]  # each one's start and end, oldest first


class Heartbeat(NamedTuple):
    seen_at: int
    outages: Outages


def beat(db: Db, now: int, outage_after_ms: int, merge_within_ms: int) -> Outages:
    """Stores a heartbeat. It fails unless every partition can take a commit, as `/v1/turns` needs."""
    if db.is_cluster:
        due = [db.keys.schedule(partition, Schedule.GAMES) for partition in db.partitions]
        db.runs([(_PROBE, [key, db.keys.unused_beside(key)], ()) for key in due])
    args: list[Word] = [now, outage_after_ms, merge_within_ms, *map(db.keys.channel, Audience)]
    partitions, data_format, outages = db.run(_BEAT, [db.keys.meta], args)
    db.note_partitions(int(partitions or 0))
    db.check_format(int(data_format or 0))
    return _read_outages(outages)


def start_again(db: Db, now: int) -> None:
    """After the clock was put back, the outages so far are on another scale of time."""
    db.call("HSET", db.keys.meta, "web_seen_at", now, "outages", "")


def read(db: Db) -> Heartbeat:
    seen_at, outages, partitions = db.call("HMGET", db.keys.meta, "web_seen_at", "outages", "partitions")
    db.note_partitions(int(partitions or 0))
    return Heartbeat(int(seen_at or 0), _read_outages(outages))


def _read_outages(stored: bytes | None) -> Outages:
    spans = (span.split(b"-") for span in (stored or b"").split())
    return [(int(start), int(end)) for start, end in spans]
