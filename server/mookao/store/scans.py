"""What has no index, and is found by walking every key. It is for workers and the operator alone."""

from collections.abc import Iterator

from mookao.pacing import paced
from mookao.store.redis.db import Db


def all_game_ids(db: Db, partition: int) -> Iterator[str]:
    """Of every game that Redis has there. One may come twice."""
    for keys in db.scan(db.keys.games_pattern(partition)):
        yield from (key.rpartition(":")[2] for key in keys)


def all_ladder_ids(db: Db) -> Iterator[str]:
    """One may come twice."""
    for keys in db.scan(db.keys.ladders_pattern):
        yield from (key.rpartition(":")[2] for key in keys)


def keep_ended_lists(db: Db, keep_ms: int) -> None:
    """Each expires once its last game has, so it must last longer when games do."""
    for partition in db.partitions:
        for keys in db.scan(db.keys.ended_games(partition, "*")):
            db.calls([("PEXPIRE", key, keep_ms) for key in keys])


def all_player_ids(db: Db) -> list[str]:
    keys = (key for some in paced(db.scan(db.keys.players_pattern)) for key in some)
    return sorted({key.removeprefix(db.keys.start).partition("}")[0] for key in keys})
