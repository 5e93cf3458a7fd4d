"""Collects one process's metrics, until they are added to the totals in Redis."""

import threading
from bisect import bisect_left
from collections import defaultdict

from mookao.rules.draft import Draft
from mookao.store import metrics
from mookao.store.errors import StoreError
from mookao.store.redis.db import Db

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)


class Meter:
    """`service.metrics` names the metrics. A label's value must come from a small, fixed set."""

    def __init__(self) -> None:
        self._amounts: dict[tuple[str, str, int | str], float] = defaultdict(float)
        self._lock = threading.Lock()

    def count(self, name: str, label: str = "", amount: float = 1) -> None:
        with self._lock:
            self._amounts[name, label, ""] += amount

    def observe(self, name: str, label: str, seconds: float) -> None:
        with self._lock:
            self._amounts[name, label, ""] += seconds
            self._amounts[name, label, bisect_left(BUCKETS, seconds)] += 1

    def count_changes(self, drafts: list[Draft]) -> None:
        """Counts the moves and the ends of games that have just been committed."""
        moves: dict[str, int] = defaultdict(int)
        for draft in drafts:
            game = draft.game
            for move in draft.moves:
                moves[move.auto or ("house_bot" if game.seats[move.seat].bot else "player")] += 1
            if draft.events and game.is_over:
                self.count("games_ended", game.status)
        for by, count in moves.items():
            self.count("moves", by, count)

    def flush(self, db: Db) -> None:
        with self._lock:
            amounts, self._amounts = self._amounts, defaultdict(float)
        try:
            if amounts:
                metrics.add(db, {"|".join(map(str, key)): amount for key, amount in amounts.items()})
        except StoreError:
            with self._lock:  # they go with the next flush
                for key, amount in amounts.items():
                    self._amounts[key] += amount
            raise
