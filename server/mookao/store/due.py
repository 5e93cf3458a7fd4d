"""What is due: every live game is in one of two sorted sets, by when it next needs a worker."""

from mookao.store.db import Db, Script

QUICK = "due"  # deadlines, quick house bots, and games that never start
SLOW = "slow"  # house bots that think, kept apart so that they delay no clock

# A worker looks this often even if no bell rings, so what is due later needs none.
WORKER_NAP_MS = 1000

_CLAIM = Script("""
-- KEYS: a sorted set. ARGV: now, the most to take, when they fall due again if their taker dies.
local taken = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[2])
for _, member in ipairs(taken) do redis.call('ZADD', KEYS[1], ARGV[3], member) end
return taken
""")


def next_due(db: Db, index: str) -> dict[int, int]:
    """By partition, when its earliest entry is due."""
    replies = db.calls([("ZRANGE", db.partition_key(p, index), 0, 0, "WITHSCORES") for p in db.partitions])
    return {partition: int(float(reply[1])) for partition, reply in enumerate(replies) if reply}


def claim(db: Db, partition: int, index: str, now: int, limit: int, lease_ms: int) -> list[str]:
    """Hides what it takes from other workers for a while. That saves work; commits alone keep it right."""
    taken = db.run(_CLAIM, [db.partition_key(partition, index)], (now, limit, now + lease_ms))
    return [member.decode() for member in taken]


def forget(db: Db, partition: int, index: str, members: list[str]) -> None:
    db.call("ZREM", db.partition_key(partition, index), *members)


def count(db: Db, index: str, due_by: int | None = None) -> int:
    until = "+inf" if due_by is None else due_by
    return sum(db.calls([("ZCOUNT", db.partition_key(p, index), "-inf", until) for p in db.partitions]))
