"""A pool lists the games that may be waiting for one leaderboard and table size, oldest first."""

from collections.abc import Iterable
from itertools import product

from mookao.store.idempotency import KEPT_FOR_MS
from mookao.store.redis.commit import NEW, Commit, Reader, Stored, put_one
from mookao.store.redis.db import Db

_pools = Reader(list[str])
_choices = Reader(str)


class Pool:
    """Holds a pool as it was read, with the game that one request was last sent to, if any."""

    def __init__(self, db: Db, board: str, table_size: int, dedup_id: str) -> None:
        self._db = db
        self._key = db.keys.pool(board, table_size)
        self._choice_key = db.keys.pool_choice(board, table_size, dedup_id)
        self._pool: Stored[list[str]] = _pools.get(db, self._key) or Stored([], NEW)
        self._choice = _choices.get(db, self._choice_key)
        self.game_ids = self._pool.value
        self.chosen = self._choice.value if self._choice else None

    def choose(self, game_id: str, gone: set[str], now: int) -> bool:
        """Sends the request to a game. Returns False if that game is new, and the pool has changed."""
        commit = Commit(self._db)
        commit.put(
            self._choice_key, self._choice.revision if self._choice else NEW, game_id, now + KEPT_FOR_MS
        )
        kept = [waiting for waiting in self.game_ids if waiting not in gone]
        if game_id not in kept:
            commit.put(self._key, self._pool.revision, [*kept, game_id])
        elif gone:
            put_one(self._db, self._key, self._pool.revision, kept)  # may lose: the next request tidies again
        return not commit.send()


def forget_pools(db: Db, boards: Iterable[str], table_sizes: Iterable[int]) -> None:
    db.calls([("DEL", db.keys.pool(*pool)) for pool in product(boards, table_sizes)])
