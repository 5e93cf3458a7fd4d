"""Stores ratings and leaderboards. A `board` is as `keys.board_of` names it."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from mookao.competition.ratings import Rating
from mookao.pacing import paced_chunks
from mookao.store.redis.commit import NEW, Commit, Reader, Stored
from mookao.store.redis.db import Db

_FORGOTTEN_AT_ONCE = 250

Changes = list[tuple[float, float]]  # by seat: the rating before a game, and after it

_ratings = Reader(Rating)
_marks: Reader[Changes | bool] = Reader(Changes | bool)  # type: ignore[arg-type]


def of_players(db: Db, board: str, player_ids: Sequence[str]) -> dict[str, Stored[Rating]]:
    """Returns the ratings by player, and leaves out those who have none."""
    found = _ratings.get_many(db, [db.keys.rating(board, player_id) for player_id in player_ids])
    return {player_id: stored for player_id, stored in zip(player_ids, found, strict=True) if stored}


def by_board(db: Db, boards: Sequence[str], player_id: str) -> dict[str, Rating]:
    found = _ratings.get_many(db, [db.keys.rating(board, player_id) for board in boards])
    return {board: stored.value for board, stored in zip(boards, found, strict=True) if stored}


def not_yet_rated(db: Db, board: str, game_ids: Sequence[str]) -> set[str]:
    marks = db.calls([("EXISTS", db.keys.rated_mark(board, game_id)) for game_id in game_ids])
    return {game_id for game_id, is_marked in zip(game_ids, marks, strict=True) if not is_marked}


def changes_by(db: Db, board: str, game_id: str) -> Changes:
    """Returns how a game changed ratings: nothing if it isn't rated yet, or an earlier release rated it."""
    stored = _marks.get(db, db.keys.rated_mark(board, game_id))
    return stored.value if stored and isinstance(stored.value, list) else []


def put(
    db: Db,
    commit: Commit,
    board: str,
    changes: Mapping[str, Changes],
    before: Mapping[str, Stored[Rating]],
    after: Mapping[str, Rating],
    unlisted: Collection[str],
    remembered_until: int,
) -> None:
    """Writes the new ratings, with the marks that these games have been rated."""
    for game_id, its_changes in changes.items():
        commit.put(db.keys.rated_mark(board, game_id), NEW, its_changes, remembered_until)
    for player_id, rating in after.items():
        revision = before[player_id].revision if player_id in before else NEW
        commit.put(db.keys.rating(board, player_id), revision, rating)
        if player_id not in unlisted:
            commit.write("ZADD", db.keys.leaderboard(board), rating.conservative, player_id)


def leaders(db: Db, board: str, start: int, count: int) -> list[str]:
    found = db.call("ZRANGE", db.keys.leaderboard(board), start, start + count - 1, "REV")
    return [player_id.decode() for player_id in found]


def unlist(db: Db, boards: Sequence[str], player_id: str) -> None:
    """Takes a player off leaderboards. Its ratings stay, so that leaving and coming back resets nothing."""
    db.calls([("ZREM", db.keys.leaderboard(board), player_id) for board in boards])


def relist(db: Db, boards: Sequence[str], player_id: str) -> None:
    for board, rating in by_board(db, boards, player_id).items():
        db.call("ZADD", db.keys.leaderboard(board), "NX", rating.conservative, player_id)


def forget(db: Db, boards: Iterable[str], player_ids: Sequence[str]) -> None:
    for board in boards:
        for some in paced_chunks(player_ids, _FORGOTTEN_AT_ONCE):
            commit = Commit(db)
            commit.remove("ZREM", db.keys.leaderboard(board), *some)
            for player_id in some:
                commit.remove("DEL", db.keys.rating(board, player_id))
            commit.send()
