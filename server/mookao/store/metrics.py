"""Every process adds its metrics up in Redis, so that any one of them can report them all."""

from collections.abc import Mapping

from mookao.store.redis.db import Db, Script

_REPORT_LIFE_MS = 10_000

_WRITE = Script("""
-- KEYS: a hash. ARGV: a command, then pairs of a field and its value.
-- A first write that a full Redis takes, after which it takes any: metrics matter most just then.
redis.call('HDEL', KEYS[1], '')
for i = 2, #ARGV, 2 do redis.call(ARGV[1], KEYS[1], ARGV[i], ARGV[i + 1]) end
""")


def add(db: Db, amounts: Mapping[str, float]) -> None:
    db.run(
        _WRITE,
        [db.keys.metric_totals],
        ["HINCRBYFLOAT", *(word for pair in amounts.items() for word in pair)],
    )


def totals(db: Db) -> dict[str, float]:
    return {name.decode(): float(value) for name, value in db.call("HGETALL", db.keys.metric_totals).items()}


def report_waiters(db: Db, process: str, waiters: int, now: int) -> None:
    db.run(_WRITE, [db.keys.waiter_counts], ("HSET", process, f"{now} {waiters}"))


def waiters_by_process(db: Db, now: int) -> list[int]:
    return _recent_reports(db, db.keys.waiter_counts, now)


def report_worker(db: Db, process: str, now: int) -> None:
    db.run(_WRITE, [db.keys.workers], ("HSET", process, f"{now} 1"))


def count_workers(db: Db, now: int) -> int:
    return len(_recent_reports(db, db.keys.workers, now))


def _recent_reports(db: Db, key: str, now: int) -> list[int]:
    """Returns each process's latest report, and forgets the processes that have stopped reporting."""
    alive = []
    for process, report in db.call("HGETALL", key).items():
        at, value = map(int, report.split())
        if at > now - _REPORT_LIFE_MS:
            alive.append(value)
        else:
            db.call("HDEL", key, process)
    return alive
