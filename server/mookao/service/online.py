"""To a ladder, a player is online while it asks `/v1/turns` for turns. Looking at a page doesn't count."""

from collections import Counter
from collections.abc import Sequence

from mookao.clock import now_ms
from mookao.store import online
from mookao.store.redis.db import Db

ONLINE_FOR_MS = 3000  # after a request has ended


class OnlineTracker:
    """Notes who is asking for turns in memory. Redis is told twice a second, so no request waits for it."""

    def __init__(self) -> None:
        self._open: Counter[str] = Counter()
        self._ended_at: dict[str, int] = {}

    def begin(self, names: Sequence[str]) -> None:
        for name in names:
            self._open[name] += 1

    def end(self, names: Sequence[str], has_hung_up: bool) -> None:
        for name in names:
            self._ended_at[name] = 0 if has_hung_up else now_ms()
            self._open[name] -= 1
            if not self._open[name]:
                del self._open[name]

    def report(self, db: Db) -> None:
        seen_at, self._ended_at = self._ended_at | dict.fromkeys(self._open, now_ms()), {}
        online.note(db, seen_at)
