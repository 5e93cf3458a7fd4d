"""One process's metrics, until they are added to the totals in Redis."""

from bisect import bisect_left
from collections import defaultdict

from mookao.store import tallies
from mookao.store.db import Db
from mookao.store.locks import brief_lock

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)


class Meter:
    """`service.metrics` names the metrics. A label's value must come from a small, fixed set."""

    def __init__(self) -> None:
        self._amounts: dict[tuple[str, str, int | str], float] = defaultdict(float)
        self._lock = brief_lock()

    def count(self, name: str, label: str = "", amount: float = 1) -> None:
        with self._lock:
            self._amounts[name, label, ""] += amount

    def observe(self, name: str, label: str, seconds: float) -> None:
        with self._lock:
            self._amounts[name, label, ""] += seconds
            self._amounts[name, label, bisect_left(BUCKETS, seconds)] += 1

    def flush(self, db: Db) -> None:
        with self._lock:
            amounts, self._amounts = self._amounts, defaultdict(float)
        if amounts:
            tallies.add(db, {"|".join(map(str, key)): amount for key, amount in amounts.items()})
