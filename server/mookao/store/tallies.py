"""Where every process adds up its metrics, so that any one of them can report them all."""

from collections.abc import Mapping

from mookao.store.db import Db, Script

_GAUGE_LIFE_MS = 10_000

_ADD = Script("""
-- KEYS: totals. ARGV: pairs of a name and an amount.
for i = 1, #ARGV, 2 do redis.call('HINCRBYFLOAT', KEYS[1], ARGV[i], ARGV[i + 1]) end
""")


def add(db: Db, amounts: Mapping[str, float]) -> None:
    db.run(_ADD, [db.key("meta", "totals")], [word for pair in amounts.items() for word in pair])


def totals(db: Db) -> dict[str, float]:
    return {
        name.decode(): float(value) for name, value in db.call("HGETALL", db.key("meta", "totals")).items()
    }


def report_waiters(db: Db, process: str, waiters: int, now: int) -> None:
    db.call("HSET", db.key("meta", "waiters"), process, f"{now} {waiters}")


def waiters_by_process(db: Db, now: int) -> list[int]:
    """Forgets the processes that have stopped reporting."""
    key, alive = db.key("meta", "waiters"), []
    for process, report in db.call("HGETALL", key).items():
        at, waiters = map(int, report.split())
        if at > now - _GAUGE_LIFE_MS:
            alive.append(waiters)
        else:
            db.call("HDEL", key, process)
    return alive
