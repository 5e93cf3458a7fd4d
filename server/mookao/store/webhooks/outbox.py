"""An outbox has a webhook's deliveries: those that wait, and a log of the latest that are settled.

An outbox with deliveries waiting is in one of its partition's two schedules, by when the next is due. One
worker at a time holds it, on a short lease.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from mookao.store.keys import Schedule
from mookao.store.redis.commit import encode
from mookao.store.redis.connection import Word
from mookao.store.redis.db import Db, Script
from mookao.store.webhooks.endpoints import Webhook

_SCHEDULES = (Schedule.OUTBOXES, Schedule.SLOW_OUTBOXES)

LEASE_MS = 4000
LOG_LENGTH = 1000
LOG_KEPT_MS = 7 * 86_400_000


class Attempt(Struct, array_like=True):
    at: int
    duration_ms: int
    outcome: str
    status_code: int | None = None


class Delivery(Struct, omit_defaults=True):
    """A delivery only points to a game's event, so it is small and holds no name that may be erased."""

    id: str
    type: str
    at: int
    game_id: str | None = None
    seq: int = 0
    data: bytes = b""  # JSON, for any other event
    status: str = "pending"
    attempts: list[Attempt] = []
    next_attempt_at: int | None = None


class Batch(NamedTuple):
    deliveries: list[Delivery]
    failing_since: int | None


_decode = msgspec.msgpack.Decoder(Delivery).decode

_PREAMBLE = """
-- KEYS: its state; its deliveries by id; their ids in order; those that wait, by when they are due; those
--   that are settled, oldest first; the two schedules. ARGV starts with its name there, and the time.
local state, deliveries, order, waiting, settled, quick, slow = unpack(KEYS)
local name, now = ARGV[1], tonumber(ARGV[2])
local function field(which) return redis.call('HGET', state, which) end
local function number(which) return tonumber(field(which) or '0') end
local function schedule() return field('health') == 'poor' and slow or quick end
local function hold(holder, ends)
  redis.call('HSET', state, 'holder', holder, 'held_until', ends)
  redis.call('ZADD', schedule(), ends, name)
end
"""

_ADD = Script(f"""{_PREAMBLE}
-- Then: 1 to go first and end a pause; and for each delivery its id, itself, and the backlog that drops it.
local place = tonumber(redis.call('ZRANGE', order, -1, -1, 'WITHSCORES')[2] or '0')
local backlog, added = redis.call('ZCARD', waiting), 0
for i = 4, #ARGV, 3 do
  if redis.call('HEXISTS', deliveries, ARGV[i]) == 1 then
  elseif backlog + added >= tonumber(ARGV[i + 2]) then
    redis.call('HINCRBY', state, 'dropped', 1)
  else
    added = added + 1
    redis.call('HSET', deliveries, ARGV[i], ARGV[i + 1])
    redis.call('ZADD', order, place + added, ARGV[i])
    -- As a time, a place is long past: first attempts are due at once, and in order.
    redis.call('ZADD', waiting, ARGV[3] == '1' and 0 or place + added, ARGV[i])
  end
end
if added == 0 then return end
for i = 1, 5 do redis.call('PERSIST', KEYS[i]) end
if ARGV[3] == '1' then redis.call('HSET', state, 'paused_until', 0) end
redis.call('ZADD', schedule(), 'LT', math.max(now, number('held_until'), number('paused_until')), name)
""")

_TAKE = Script(f"""{_PREAMBLE}
-- Then: the taker, the end of its lease, and the most to take if the receiver is in good health.
if field('holder') ~= ARGV[3] and number('held_until') > now then return false end
hold(ARGV[3], ARGV[4])
local most = field('health') == 'good' and ARGV[5] or 1
local ids = redis.call('ZRANGEBYSCORE', waiting, '-inf', ARGV[2], 'LIMIT', 0, most)
return {{number('failing_since'), #ids > 0 and redis.call('HMGET', deliveries, unpack(ids)) or {{}}}}
""")

_RENEW = Script(f"""{_PREAMBLE}
-- Then: the holder, and the new end of its lease.
if field('holder') == ARGV[3] then hold(ARGV[3], ARGV[4]) end
""")

_RELEASE = Script(f"""{_PREAMBLE}
-- Then: the holder; the receiver's health, or ''; since when it has failed, or 0; the end of a pause;
--   and for each delivery its id, itself, and when it is next due, or 0 if it is settled.
if field('holder') ~= ARGV[3] then return end
for i = 7, #ARGV, 3 do
  redis.call('HSET', deliveries, ARGV[i], ARGV[i + 1])
  if ARGV[i + 2] ~= '0' then
    redis.call('ZADD', waiting, ARGV[i + 2], ARGV[i])
  elseif redis.call('ZREM', waiting, ARGV[i]) == 1
      and redis.call('RPUSH', settled, ARGV[i]) > {LOG_LENGTH} then
    local oldest = redis.call('LPOP', settled)
    redis.call('ZREM', order, oldest)
    redis.call('HDEL', deliveries, oldest)
  end
end
if ARGV[4] ~= '' then redis.call('HSET', state, 'health', ARGV[4]) end
local due = redis.call('ZRANGE', waiting, 0, 0, 'WITHSCORES')[2]
redis.call('HSET', state, 'holder', '', 'held_until', 0, 'paused_until', ARGV[6],
  'failing_since', due and ARGV[5] or 0)
if due then
  redis.call('ZADD', schedule(), math.max(now, tonumber(due), tonumber(ARGV[6])), name)
else
  for i = 1, 5 do redis.call('PEXPIRE', KEYS[i], {LOG_KEPT_MS}) end
  redis.call('ZREM', schedule(), name)
end
redis.call('ZREM', schedule() == quick and slow or quick, name)
""")

_START_AFRESH = Script(f"""{_PREAMBLE}
redis.call('HDEL', state, 'health', 'failing_since', 'paused_until', 'holder', 'held_until')
redis.call('ZREM', slow, name)
if redis.call('ZINTERSTORE', waiting, 2, waiting, order, 'WEIGHTS', 0, 1) > 0 then
  redis.call('ZADD', quick, now, name)
end
""")

_PURGE = Script(f"""{_PREAMBLE}
redis.call('UNLINK', state, deliveries, order, waiting, settled)
redis.call('ZREM', quick, name)
redis.call('ZREM', slow, name)
""")


class Outbox:
    def __init__(self, db: Db, partition: int, name: str) -> None:
        """`name` is the player's id and the webhook's, with a colon between them."""
        self._db = db
        self._name = name
        self.player_id, self.webhook_id = name.split(":")
        own = db.keys.outbox(partition, self.webhook_id)
        self._state, self._deliveries, self._order, self._waiting, _ = own
        self._keys = [*own, *(db.keys.schedule(partition, schedule) for schedule in _SCHEDULES)]

    @classmethod
    def of(cls, db: Db, webhook: Webhook) -> "Outbox":
        return cls(db, webhook.partition, f"{webhook.player_id}:{webhook.id}")

    def add(self, now: int, deliveries: Iterable[tuple[Delivery, int]], urgent: bool = False) -> None:
        """Adds deliveries, each given with the backlog that drops it. One that is in the log is skipped."""
        args: list[Word] = [self._name, now, int(urgent)]
        for delivery, room in deliveries:
            args += (delivery.id, encode(delivery), room)
        self._db.run(_ADD, self._keys, args)

    def take(self, now: int, holder: str, most: int) -> Batch | None:
        """Leases what is due, or returns None if another worker has. A new or poor receiver gets just one."""
        reply = self._db.run(_TAKE, self._keys, (self._name, now, holder, now + LEASE_MS, most))
        return Batch(list(map(_decode, reply[1])), reply[0] or None) if reply else None

    def renew(self, now: int, holder: str) -> None:
        self._db.run(_RENEW, self._keys, (self._name, now, holder, now + LEASE_MS))

    def release(self, now: int, holder: str, done: Batch, is_healthy: bool | None, pause_ms: int = 0) -> None:
        """Stores the outcomes, unless the lease has gone to another worker, which sends them again."""
        health = "" if is_healthy is None else "good" if is_healthy else "poor"
        args: list[Word] = [self._name, now, holder, health, done.failing_since or 0, now + pause_ms]
        for delivery in done.deliveries:
            args += (delivery.id, encode(delivery), delivery.next_attempt_at or 0)
        self._db.run(_RELEASE, self._keys, args)

    def start_afresh(self, now: int) -> None:
        """Forgets the old receiver's failures, and makes all that waits due now."""
        self._db.run(_START_AFRESH, self._keys, (self._name, now))

    def purge(self) -> None:
        self._db.run(_PURGE, self._keys, (self._name, 0))

    def log(self, before: int | None, limit: int) -> list[tuple[int, Delivery]]:
        """Returns deliveries, newest first, each with its place."""
        start = "+inf" if before is None else f"({before}"
        reply = self._db.call("ZREVRANGEBYSCORE", self._order, start, "-inf", "WITHSCORES", "LIMIT", 0, limit)
        found = self._db.call("HMGET", self._deliveries, *reply[::2]) if reply else []
        return [(int(place), _decode(one)) for place, one in zip(reply[1::2], found, strict=True) if one]


def backlogs(db: Db, outboxes: Sequence[Outbox]) -> list[tuple[int, int]]:
    """Returns how many deliveries wait in each outbox, and how many it has dropped."""
    waiting = db.calls([("ZCARD", outbox._waiting) for outbox in outboxes])
    dropped = db.calls([("HGET", outbox._state, "dropped") for outbox in outboxes])
    return [(count, int(lost or 0)) for count, lost in zip(waiting, dropped, strict=True)]


def count_waiting(db: Db) -> int:
    places = [(partition, schedule) for partition in db.partitions for schedule in _SCHEDULES]
    replies = db.calls([("ZRANGE", db.keys.schedule(*place), 0, -1) for place in places])
    outboxes = [
        Outbox(db, partition, name.decode())
        for (partition, _), names in zip(places, replies, strict=True)
        for name in names
    ]
    return sum(db.calls([("ZCARD", outbox._waiting) for outbox in outboxes]))
