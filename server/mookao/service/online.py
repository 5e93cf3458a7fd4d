"""Tracks who is online, for seats and ladders.

A name is the id of a player who asks for turns, `managed_by` an owner who does, or a `connected` caller.

No game stores this, so no move waits for it. A web process that dies takes only its own players offline.
"""

import secrets
from collections import Counter
from collections.abc import Collection, Sequence

from mookao.clock import now_ms
from mookao.store import online
from mookao.store.online import STILL_HERE
from mookao.store.redis.db import Db

ONLINE_FOR_MS = 10_000  # after a request has been answered, since the next may follow a move


class OnlineTracker:
    """Notes comings and goings in memory. Redis is told twice a second, so no request waits for it."""

    def __init__(self, db: Db) -> None:
        self._db, self._process = db, secrets.token_hex(8)
        self._open: Counter[str] = Counter()
        self._ended_at: dict[str, int] = {}
        self._changed: set[str] = set()
        self._reported: dict[str, float] = {}

    def begin(self, names: Sequence[str]) -> None:
        for name in names:
            self._open[name] += 1
            self._changed.add(name)

    def end(self, names: Sequence[str], has_hung_up: bool) -> None:
        for name in names:
            self._open[name] -= 1
            if not self._open[name]:
                del self._open[name]
                self._ended_at[name] = 0 if has_hung_up else now_ms()
                self._changed.add(name)

    def last_seen(self, names: Collection[str]) -> dict[str, int]:
        """Returns when each name was last online at any process, or 0 if not lately."""
        now, elsewhere = now_ms(), [name for name in names if name not in self._open]
        found = online.last_seen(self._db, elsewhere, but_at=self._process) if elsewhere else {}
        return {
            name: now if name in self._open else max(found.get(name, 0), self._ended_at.get(name, 0))
            for name in names
        }

    def who_is_online(self, names: Collection[str]) -> set[str]:
        return {name for name, at in self.last_seen(names).items() if _is_recent(at)}

    def report(self) -> None:
        """Stores what has changed, and tells the listeners of each name that has come or gone."""
        db, reported = self._db, self._reported
        if online.renew(db, self._process, now_ms()) != len(reported):  # Redis has lost writes
            online.forget(db, self._process)
            self._changed.update(reported)
            reported.update(dict.fromkeys(reported, 0))
        for name in [name for name, at in self._ended_at.items() if not _is_recent(at)]:
            del self._ended_at[name]
            self._changed.add(name)
        changed, self._changed = self._changed, set()
        here = {name: STILL_HERE if name in self._open else self._ended_at.get(name, 0) for name in changed}
        gone = [name for name, at in here.items() if not at]
        seen_at = {name: at for name, at in here.items() if at and at != reported.get(name)}
        try:
            online.note(db, self._process, seen_at, gone)
            online.announce(db, [*gone, *(name for name in seen_at if not reported.get(name))])
        except Exception:
            self._changed |= changed
            raise
        reported.update(seen_at)
        for name in gone:
            reported.pop(name, None)


def _is_recent(at: int) -> bool:
    return abs(now_ms() - at) < ONLINE_FOR_MS  # the clock may have been put back
