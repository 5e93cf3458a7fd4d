"""A queue lists the games that may be waiting in one pool at one table size, oldest first."""

from mookao.rules.registry import MAX_SEATS
from mookao.store.idempotency import KEPT_FOR_MS
from mookao.store.redis.commit import NEW, Commit, Reader, Stored, put_one
from mookao.store.redis.db import Db

_queues = Reader(list[str])
_choices = Reader(str)


class TableQueue:
    """Holds a queue as it was read, with the game that one request was last sent to, if any."""

    def __init__(self, db: Db, pool_id: str, table_size: int, dedup_id: str) -> None:
        self._db = db
        self._key = db.keys.queue(pool_id, table_size)
        self._choice_key = db.keys.queue_choice(pool_id, table_size, dedup_id)
        self._queue: Stored[list[str]] = _queues.get(db, self._key) or Stored([], NEW)
        self._choice = _choices.get(db, self._choice_key)
        self.game_ids = self._queue.value
        self.chosen = self._choice.value if self._choice else None

    def choose(self, game_id: str, gone: set[str], now: int) -> bool:
        """Sends the request to a game. Returns False if that game is new, and the queue has changed."""
        commit = Commit(self._db)
        commit.put(
            self._choice_key, self._choice.revision if self._choice else NEW, game_id, now + KEPT_FOR_MS
        )
        kept = [waiting for waiting in self.game_ids if waiting not in gone]
        if game_id not in kept:
            commit.put(self._key, self._queue.revision, [*kept, game_id])
        elif gone:
            put_one(self._db, self._key, self._queue.revision, kept)  # if it loses, the next request tidies
        return not commit.send()


def forget_queues(db: Db, pool_id: str) -> None:
    db.calls([("DEL", db.keys.queue(pool_id, size)) for size in range(2, MAX_SEATS + 1)])
