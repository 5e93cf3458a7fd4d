"""Finds what has no index, by walking every key. Only workers and the operator may do that."""

from collections.abc import Iterator

from mookao.pacing import paced
from mookao.store.redis.db import Db


def all_game_ids(db: Db, partition: int) -> Iterator[str]:
    """Yields the id of every game that Redis has in a partition. One may come twice."""
    for keys in db.scan(db.keys.games_pattern(partition)):
        yield from (key.rpartition(":")[2] for key in keys)


def all_ladder_ids(db: Db) -> Iterator[str]:
    """Yields the id of every ladder. One may come twice."""
    for keys in db.scan(db.keys.ladders_pattern):
        yield from (key.rpartition(":")[2] for key in keys)


def keep_ended_lists(db: Db, keep_ms: int) -> None:
    """Extends the lists of ended games, which expire with their last game, when games are kept longer."""
    for partition in db.partitions:
        for keys in db.scan(db.keys.ended_games(partition, "*")):
            db.calls([("PEXPIRE", key, keep_ms) for key in keys])


def all_player_ids(db: Db) -> list[str]:
    keys = (key for some in paced(db.scan(db.keys.players_pattern)) for key in some)
    return sorted({key.removeprefix(db.keys.start).partition("}")[0] for key in keys})
