"""Who is asking for turns, which is what a ladder means by online. Looking at a page is not."""

from collections import Counter
from collections.abc import Sequence

from mookao.clock import now_ms
from mookao.store import online
from mookao.store.redis.db import Db

ONLINE_FOR_MS = 3000  # after a request has ended


class OnlineTracker:
    """A web process notes them in memory, and tells Redis twice a second, so no request pays for it."""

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
