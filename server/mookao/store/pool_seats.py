"""Lists the seats of matchmaking's games, from when they are taken until the game is rated or aborted.

Each partition has one sorted set, which its games' own commits write. A member is `pool:stage:game:seat`,
so counting a pool's seats reads no game.
"""

from collections.abc import Sequence

from mookao.pacing import paced_chunks, pause
from mookao.rules.game import Game
from mookao.store.ids import partition_of
from mookao.store.keys import Keys
from mookao.store.news import queue_notice
from mookao.store.pools import notice_of, pool_id_of
from mookao.store.redis.commit import Commit
from mookao.store.redis.db import Db

_STAGES = ("waiting", "playing", "finished")  # a game's statuses, but for `aborted`
_POOLS_AT_ONCE = 20
_READ_AT_ONCE = 1000


def index(commit: Commit, keys: Keys, game: Game) -> None:
    """Goes with the commit that changes who sits in a game, starts it or ends it."""
    partition, pool_id = partition_of(game.id) or 0, pool_id_of(game.settings)
    taken = [_member(game, game.status, n) for n, seat in enumerate(game.seats) if not seat.is_open]
    kept = taken if game.status in _STAGES else []
    if kept:
        commit.write("ZADD", keys.pool_seats(partition), *(word for member in kept for word in (0, member)))
    commit.remove("ZREM", keys.pool_seats(partition), *(_members(game) - set(kept)))
    queue_notice(commit, keys, partition, notice_of("pool.changed", pool_id, game.settings.club_id))


def release(db: Db, game: Game) -> None:
    """Takes out a game that has been rated."""
    db.call("ZREM", db.keys.pool_seats(partition_of(game.id) or 0), *_members(game))


def forget_game(db: Db, game_id: str) -> None:
    """Takes out a game that can't be read, and whose pool is therefore unknown."""
    key, after = db.keys.pool_seats(partition_of(game_id) or 0), b"-"
    while some := db.call("ZRANGE", key, after, "+", "BYLEX", "LIMIT", 0, _READ_AT_ONCE):
        db.calls([("ZREM", key, member) for member in some if _game_id(member) == game_id])
        after = b"(" + some[-1]
        pause()


def count(db: Db, pool_ids: Sequence[str], stage: str) -> dict[str, int]:
    """Returns, by pool, how many seats are at this stage."""
    counts: dict[str, int] = {}
    keys = [db.keys.pool_seats(partition) for partition in db.partitions]
    for some in paced_chunks(pool_ids, _POOLS_AT_ONCE):
        replies = iter(db.calls([("ZLEXCOUNT", key, *_range(one, stage)) for one in some for key in keys]))
        counts |= {pool_id: sum(next(replies) for _ in keys) for pool_id in some}
    return counts


def game_ids(db: Db, pool_id: str) -> list[str]:
    """Lists a pool's games at every stage. Each partition is read at one instant, so none slips between."""
    keys = [db.keys.pool_seats(partition) for partition in db.partitions]
    replies = db.calls([("ZRANGE", key, *_range(pool_id), "BYLEX") for key in keys])
    return list({_game_id(member) for reply in replies for member in reply})


def _member(game: Game, stage: str, number: int) -> str:
    return f"{pool_id_of(game.settings)}:{stage}:{game.id}:{number}"


def _game_id(member: bytes) -> str:
    return member.decode().split(":")[2]


def _members(game: Game) -> set[str]:
    return {_member(game, stage, number) for stage in _STAGES for number in range(len(game.seats))}


def _range(*start: str) -> tuple[str, str]:
    """Returns the bounds of the members that start with these parts. A semicolon sorts next after a colon."""
    prefix = ":".join(start)
    return f"[{prefix}:", f"({prefix};"
