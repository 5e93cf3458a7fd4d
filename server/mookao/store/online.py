"""Stores who is online. Each web process has a set of its own, which counts while the process reports."""

import math
from collections.abc import Collection, Mapping, Sequence

from mookao.pacing import paced_chunks
from mookao.store.keys import Audience, comings_of
from mookao.store.redis.db import Db

STILL_HERE = math.inf  # in place of the time at which a name was last seen
_KEPT_MS = 60_000
_AT_ONCE = 1000


def renew(db: Db, process: str, now: int) -> int:
    """Notes that the process is running, and returns how many names Redis has for it."""
    processes, its_own = db.keys.web_processes, db.keys.online_at(process)
    replies = db.calls(
        [
            ("ZADD", processes, now, process),
            ("ZREMRANGEBYSCORE", processes, 0, now - _KEPT_MS),
            ("PEXPIRE", its_own, _KEPT_MS),
            ("ZCARD", its_own),
        ]
    )
    return int(replies[-1])


def note(db: Db, process: str, seen_at: Mapping[str, float], gone: Collection[str]) -> None:
    key = db.keys.online_at(process)
    for some in paced_chunks(list(seen_at), _AT_ONCE):
        scored = (word for name in some for word in (seen_at[name], name))
        db.calls([("ZADD", key, *scored), ("PEXPIRE", key, _KEPT_MS)])
    for some in paced_chunks(list(gone), _AT_ONCE):
        db.call("ZREM", key, *some)


def forget(db: Db, process: str) -> None:
    db.call("UNLINK", db.keys.online_at(process))


def announce(db: Db, names: Collection[str]) -> None:
    for some in paced_chunks(list(names), _AT_ONCE):
        db.calls([("PUBLISH", db.keys.channel(Audience.WEB, comings_of(name)), name) for name in some])


def last_seen(db: Db, names: Sequence[str], but_at: str) -> dict[str, int]:
    """Returns when any other process last saw each name, and leaves out those that none has now."""
    found = db.call("ZRANGE", db.keys.web_processes, 0, -1, "WITHSCORES")
    reported_at = {process.decode(): float(at) for process, at in zip(found[::2], found[1::2], strict=True)}
    reported_at.pop(but_at, None)
    seen_at: dict[str, int] = {}
    for some in paced_chunks(names if reported_at else (), _AT_ONCE):
        replies = db.calls([("ZMSCORE", db.keys.online_at(process), *some) for process in reported_at])
        for at, scores in zip(reported_at.values(), replies, strict=True):
            for name, score in zip(some, scores, strict=True):
                if score is not None:
                    seen_at[name] = max(seen_at.get(name, 0), int(min(at, float(score))))
    return seen_at
