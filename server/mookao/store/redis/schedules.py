"""A schedule is a sorted set of things by when each next needs a worker. `keys.Schedule` lists them."""

import math
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from mookao.clock import now_ms
from mookao.store.errors import StoreFull
from mookao.store.keys import Schedule
from mookao.store.redis.db import Db, Run, Script

# A worker looks this often anyway, so what is due later than that needs no wake-up.
WORKER_POLL_MS = 1000

_CLAIM = Script("""
-- KEYS: a sorted set. ARGV: now, the most to take, when they fall due again if their taker dies.
local taken = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[2])
for _, member in ipairs(taken) do redis.call('ZADD', KEYS[1], ARGV[3], member) end
return taken
""")


_CLAIM_THESE = Script("""
-- KEYS: a sorted set. ARGV: now, when they fall due again if their taker dies, then the members.
local taken = {}
for i = 3, #ARGV do
  local due = redis.call('ZSCORE', KEYS[1], ARGV[i])
  if due and tonumber(due) <= tonumber(ARGV[1]) then
    redis.call('ZADD', KEYS[1], ARGV[2], ARGV[i])
    taken[#taken + 1] = ARGV[i]
  end
end
return taken
""")

_RELEASE = Script("""
-- KEYS: a sorted set. ARGV: a member, the end of its lease, and when it is next due, or 0 for never.
if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1])) ~= tonumber(ARGV[2]) then return end
if ARGV[3] == '0' then return redis.call('ZREM', KEYS[1], ARGV[1]) end
return redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1])
""")


def next_due(db: Db, schedule: Schedule) -> dict[int, int]:
    """Returns when each partition's earliest entry is due."""
    replies = db.calls([("ZRANGE", db.keys.schedule(p, schedule), 0, 0, "WITHSCORES") for p in db.partitions])
    return {partition: int(float(reply[1])) for partition, reply in enumerate(replies) if reply}


def seconds_until_due(db: Db, schedule: Schedule) -> float:
    return (min(next_due(db, schedule).values(), default=math.inf) - now_ms()) / 1000


def claim(db: Db, partition: int, schedule: Schedule, now: int, limit: int, lease_ms: int) -> list[str]:
    """Takes due entries, and hides them from other workers for a while (a lease), which only saves work."""
    taken = db.run(_CLAIM, [db.keys.schedule(partition, schedule)], (now, limit, now + lease_ms))
    return [member.decode() for member in taken]


def all_due(db: Db, schedule: Schedule, now: int, most: int) -> list[str]:
    """Returns up to `most` due entries of each partition, earliest first."""
    keys = [db.keys.schedule(partition, schedule) for partition in db.partitions]
    replies = db.calls([("ZRANGEBYSCORE", key, "-inf", now, "LIMIT", 0, most) for key in keys])
    return [member.decode() for some in zip_longest(*replies) for member in some if member]


def claim_these(
    db: Db, schedule: Schedule, by_partition: Mapping[int, list[str]], now: int, lease_ms: int
) -> list[str]:
    """Claims those of these entries that are still due."""
    runs: list[Run] = [
        (_CLAIM_THESE, [db.keys.schedule(partition, schedule)], (now, now + lease_ms, *members))
        for partition, members in by_partition.items()
    ]
    return [member.decode() for taken in db.runs(runs) for member in taken]


def claim_due(
    db: Db, schedule: Schedule, now: int, limit: int, lease_ms: int, allow_when_full: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Yields each partition that has entries due, with those that it has claimed there.

    `allow_when_full` is for work that frees memory. A full Redis stores no lease, so two workers may then do
    the same.
    """
    for partition in [partition for partition, at in next_due(db, schedule).items() if at <= now]:
        try:
            taken = claim(db, partition, schedule, now, limit, lease_ms)
        except StoreFull:
            if not allow_when_full:
                raise
            key = db.keys.schedule(partition, schedule)
            taken = [one.decode() for one in db.call("ZRANGEBYSCORE", key, "-inf", now, "LIMIT", 0, limit)]
        yield partition, taken


def release(
    db: Db, partition: int, schedule: Schedule, member: str, leased_until: int, due_at: int | None
) -> None:
    """Ends a lease. A member that somebody has made due meanwhile stays due."""
    db.run(_RELEASE, [db.keys.schedule(partition, schedule)], (member, leased_until, due_at or 0))


def make_due(db: Db, schedule: Schedule, now: int, until: int | str) -> None:
    """Brings forward all that is due later, up to that time."""
    for key in (db.keys.schedule(partition, schedule) for partition in db.partitions):
        db.calls([("ZADD", key, "XX", now, one) for one in db.call("ZRANGEBYSCORE", key, f"({now}", until)])


def forget(db: Db, partition: int, schedule: Schedule, members: list[str]) -> None:
    db.call("ZREM", db.keys.schedule(partition, schedule), *members)


def members(db: Db, schedule: Schedule) -> list[str]:
    replies = db.calls([("ZRANGE", db.keys.schedule(p, schedule), 0, -1) for p in db.partitions])
    return [member.decode() for reply in replies for member in reply]


def count(db: Db, schedule: Schedule, due_by: int | None = None) -> int:
    until = "+inf" if due_by is None else due_by
    return sum(db.calls([("ZCOUNT", db.keys.schedule(p, schedule), "-inf", until) for p in db.partitions]))
