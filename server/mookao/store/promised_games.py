"""Stores the games that are arranged for a player with `max_games`, and may not be made yet."""

from msgspec import Struct

from mookao.store.redis.commit import NEW, Reader, Stored, put_one
from mookao.store.redis.db import Db

KEPT_FOR_MS = 30_000  # a game is made within milliseconds of being arranged, unless a worker dies


class Promise(Struct):
    game_ids: list[str]
    at: int


Promises = dict[str, Promise]  # by the tournament or ladder that made each

_promises = Reader(Promises)


def load(db: Db, player_id: str) -> Stored[Promises]:
    return _promises.get(db, db.keys.promised_games(player_id)) or Stored({}, NEW)


def save(db: Db, player_id: str, promises: Stored[Promises], now: int) -> bool:
    """Stores a player's promises, or returns False if they have changed since they were read."""
    return put_one(
        db, db.keys.promised_games(player_id), promises.revision, promises.value, now + KEPT_FOR_MS
    )
