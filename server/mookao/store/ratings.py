"""Ratings and leaderboards."""

from collections.abc import Iterable, Mapping, Sequence

from mookao.competition.ratings import Rating
from mookao.store.redis.commit import NEW, Commit, Reader, Stored
from mookao.store.redis.db import Db

_ratings = Reader(Rating)


def of_players(db: Db, ruleset: str, player_ids: Sequence[str]) -> dict[str, Stored[Rating]]:
    """Those with no rating are left out."""
    found = _ratings.get_many(db, [db.keys.rating(ruleset, player_id) for player_id in player_ids])
    return {player_id: stored for player_id, stored in zip(player_ids, found, strict=True) if stored}


def by_ruleset(db: Db, rulesets: Sequence[str], player_id: str) -> dict[str, Rating]:
    found = _ratings.get_many(db, [db.keys.rating(ruleset, player_id) for ruleset in rulesets])
    return {ruleset: stored.value for ruleset, stored in zip(rulesets, found, strict=True) if stored}


def is_rated(db: Db, ruleset: str, game_id: str) -> bool:
    return bool(db.call("EXISTS", db.keys.rated_mark(ruleset, game_id)))


def put(
    db: Db,
    commit: Commit,
    ruleset: str,
    game_id: str,
    before: Mapping[str, Stored[Rating]],
    after: Mapping[str, Rating],
    remembered_until: int,
) -> None:
    """The new ratings, with the mark that this game has been rated."""
    commit.put(db.keys.rated_mark(ruleset, game_id), NEW, True, remembered_until)
    for player_id, rating in after.items():
        commit.put(
            db.keys.rating(ruleset, player_id),
            before[player_id].revision if player_id in before else NEW,
            rating,
        )
        commit.write("ZADD", db.keys.leaderboard(ruleset), rating.conservative, player_id)


def leaders(db: Db, ruleset: str, start: int, count: int) -> list[str]:
    found = db.call("ZRANGE", db.keys.leaderboard(ruleset), start, start + count - 1, "REV")
    return [player_id.decode() for player_id in found]


def forget(db: Db, rulesets: Iterable[str], player_id: str) -> None:
    for ruleset in rulesets:
        commit = Commit(db)
        commit.remove("ZREM", db.keys.leaderboard(ruleset), player_id)
        commit.remove("DEL", db.keys.rating(ruleset, player_id))
        commit.send()
