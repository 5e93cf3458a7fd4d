"""Stores each pool's ratings, how they came about, and its leaderboard."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from mookao.competition.ratings import Rating
from mookao.pacing import paced, paced_chunks
from mookao.store.pools import Pool
from mookao.store.redis.commit import NEW, Commit, Reader, Stored, decode_all, encode
from mookao.store.redis.db import Db

HISTORY_LENGTH = 500
_FORGOTTEN_AT_ONCE = 250
_ID_START_LENGTH = 10  # enough to keep an erased player's order among equals, and too little to be an id

Changes = list[tuple[float, float]]  # by seat: the rating before a game, and after it


class Point(Struct, array_like=True):
    """Holds a player's rating as one game left it."""

    at: int
    rating: float
    games: int


_ratings = Reader(Rating)
_marks: Reader[Changes | bool] = Reader(Changes | bool)  # type: ignore[arg-type]


def of_players(db: Db, pool_id: str, player_ids: Sequence[str]) -> dict[str, Stored[Rating]]:
    """Returns the ratings by player, and leaves out those who have none."""
    found = _ratings.get_many(db, [db.keys.rating(pool_id, player_id) for player_id in player_ids])
    return {player_id: stored for player_id, stored in zip(player_ids, found, strict=True) if stored}


def by_pool(db: Db, pool_ids: Sequence[str], player_id: str) -> dict[str, Rating]:
    found = _ratings.get_many(db, [db.keys.rating(pool_id, player_id) for pool_id in pool_ids])
    return {pool_id: stored.value for pool_id, stored in zip(pool_ids, found, strict=True) if stored}


def history_of(db: Db, pool_id: str, player_id: str) -> list[Point]:
    key = db.keys.rating_history(pool_id, player_id)
    return decode_all(key, db.call("LRANGE", key, 0, -1), Point)


def not_yet_rated(db: Db, pool_id: str, game_ids: Sequence[str]) -> set[str]:
    marks = db.calls([("EXISTS", db.keys.rated_mark(pool_id, game_id)) for game_id in game_ids])
    return {game_id for game_id, is_marked in zip(game_ids, marks, strict=True) if not is_marked}


def changes_by(db: Db, pool_id: str, game_id: str) -> Changes:
    """Returns how a game changed ratings: nothing if it isn't rated yet, or an earlier release rated it."""
    stored = _marks.get(db, db.keys.rated_mark(pool_id, game_id))
    return stored.value if stored and isinstance(stored.value, list) else []


def put(
    db: Db,
    commit: Commit,
    pool_id: str,
    changes: Mapping[str, Changes],
    before: Mapping[str, Stored[Rating]],
    steps: Mapping[str, Sequence[Rating]],
    unlisted: Collection[str],
    now: int,
    remembered_until: int,
) -> None:
    """Writes each player's rating after each of its games, with the marks that those have been rated."""
    for game_id, its_changes in changes.items():
        commit.put(db.keys.rated_mark(pool_id, game_id), NEW, its_changes, remembered_until)
    for player_id, its_steps in steps.items():
        revision, rating = before[player_id].revision if player_id in before else NEW, its_steps[-1]
        commit.put(db.keys.rating(pool_id, player_id), revision, rating)
        history = db.keys.rating_history(pool_id, player_id)
        commit.write(
            "RPUSH", history, *(encode(Point(now, one.conservative, one.games)) for one in its_steps)
        )
        commit.write("LTRIM", history, -HISTORY_LENGTH, -1)
        if player_id not in unlisted:
            commit.write("ZADD", db.keys.leaderboard(pool_id), rating.conservative, player_id)


def leaders(db: Db, pool_id: str, start: int, count: int) -> list[str]:
    found = db.call("ZRANGE", db.keys.leaderboard(pool_id), start, start + count - 1, "REV")
    return [player_id.decode() for player_id in found]


def rank_of(db: Db, pool_id: str, player_id: str) -> int | None:
    above: int | None = db.call("ZREVRANK", db.keys.leaderboard(pool_id), player_id)
    return None if above is None else above + 1


def unlist(db: Db, pools: Iterable[Pool], player_id: str) -> None:
    """Takes a player off the leaderboards that aren't final. Its ratings stay, for when it comes back."""
    db.calls([("ZREM", db.keys.leaderboard(pool.id), player_id) for pool in pools if not pool.is_final])


def relist(db: Db, pools: Iterable[Pool], player_id: str) -> None:
    for pool_id, rating in by_pool(db, [pool.id for pool in pools if not pool.is_final], player_id).items():
        db.call("ZADD", db.keys.leaderboard(pool_id), "NX", rating.conservative, player_id)


def forget_player(db: Db, pools: Iterable[Pool], player_id: str) -> None:
    """Deletes a player's ratings. Its place on a final leaderboard stays taken, so that nobody moves up."""
    for pool in paced(pools):
        commit, leaderboard = Commit(db, allow_when_full=True), db.keys.leaderboard(pool.id)
        if pool.is_final and (score := db.call("ZSCORE", leaderboard, player_id)) is not None:
            commit.write("ZADD", leaderboard, score, player_id[:_ID_START_LENGTH])
        _forget(db, commit, pool.id, [player_id])


def forget_all(db: Db, pool_id: str, unlisted: Sequence[str]) -> None:
    """Deletes the ratings of all who are on a pool's leaderboard, and of these others."""
    for some in paced_chunks(unlisted, _FORGOTTEN_AT_ONCE):
        _forget(db, Commit(db), pool_id, some)
    while listed := leaders(db, pool_id, 0, _FORGOTTEN_AT_ONCE):
        _forget(db, Commit(db), pool_id, listed)


def _forget(db: Db, commit: Commit, pool_id: str, player_ids: Sequence[str]) -> None:
    commit.remove("ZREM", db.keys.leaderboard(pool_id), *player_ids)
    for player_id in player_ids:
        commit.remove("DEL", db.keys.rating(pool_id, player_id))
        commit.remove("DEL", db.keys.rating_history(pool_id, player_id))
    commit.send()
