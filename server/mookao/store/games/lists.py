"""Reads the lists that each partition keeps for a player: its turns, its live games and its ended ones."""

from collections.abc import Iterable
from itertools import product

from mookao.rules.game import Game
from mookao.store.ids import partition_of
from mookao.store.keys import challenges_to, managed_by
from mookao.store.redis.db import Db

# Where a reader is in the ended games, by "<partition>" or "<partition>+" for its managed players.
Bookmarks = dict[str, str]
MARKS = ("", "+")  # after the partition, for each of `holders_for`
Place = tuple[int, int, int]  # of an ended game among all partitions: time, sequence, partition


def holders_for(player_id: str, managed: bool) -> list[str]:
    """Returns the names whose turns a caller is handed. These are also the topics that wake it."""
    return [player_id, managed_by(player_id)] if managed else [player_id]


def live_member(game: Game) -> str:
    return f"{game.created_at:013}:{game.id}"


def challenge_lists(game: Game) -> dict[str, bool]:
    """Names the lists of challenges that a game has been in, each with whether it belongs there now."""
    settings, owners = game.settings, game.settings.kept_seat_owners
    challenged = [(*person, False) for person in settings.released] + [
        (player_id, owners.get(number), game.seats[number].is_open and not game.is_over)
        for number, player_id in settings.kept_seats.items()
    ]
    lists: dict[str, bool] = {}
    for player_id, owner_id, is_awaited in challenged:
        for name in map(challenges_to, (player_id, managed_by(owner_id)) if owner_id else (player_id,)):
            lists[name] = lists.get(name, False) or is_awaited
    return lists


def drop_turns(db: Db, holders: Iterable[str], game_ids: Iterable[str]) -> None:
    """Unlists the turns of games that are damaged or gone, which would stay the most urgent for ever."""
    pairs = product(holders, game_ids)
    db.calls(
        [("ZREM", db.keys.turns(partition_of(game_id) or 0, holder), game_id) for holder, game_id in pairs]
    )


def drop_live(db: Db, follower: str, places: Iterable[str]) -> None:
    """Unlists games that are gone, by the places that `live_games` gave them."""
    partitions = {place: partition_of(place.partition(":")[2]) or 0 for place in places}
    db.calls([("ZREM", db.keys.live_games(p, follower), place) for place, p in partitions.items()])


def count_live(db: Db, player_id: str) -> int:
    return sum(db.calls([("ZCARD", db.keys.live_games(p, player_id)) for p in db.partitions]))


def live_games(db: Db, follower: str, before: str | None, limit: int) -> list[tuple[str, str]]:
    """Returns each live game's place in the list and its id, newest first."""
    start = f"({before}" if before else "+"
    keys = [db.keys.live_games(p, follower) for p in db.partitions]
    replies = db.calls([("ZREVRANGEBYLEX", key, start, "-", "LIMIT", 0, limit) for key in keys])
    members = sorted((member.decode() for reply in replies for member in reply), reverse=True)
    return [(member, member.partition(":")[2]) for member in members[:limit]]


def ended_games(db: Db, follower: str, before: Place | None, limit: int) -> list[tuple[Place, str]]:
    """Returns each ended game's place in the list and its id, latest first."""
    start = f"{before[0]}-{before[1]}" if before else "+"
    keys = [db.keys.ended_games(p, follower) for p in db.partitions]
    replies = db.calls([("XREVRANGE", key, start, "-", "COUNT", limit + 1) for key in keys])
    found = [
        ((*entry_order(entry), partition), fields[b"game"].decode())
        for partition, reply in enumerate(replies)
        for entry, fields in reply
    ]
    return sorted((pair for pair in found if before is None or pair[0] < before), reverse=True)[:limit]


def bookmarks_now(db: Db, player_id: str) -> Bookmarks:
    holders = dict(zip(MARKS, holders_for(player_id, managed=True), strict=True))
    keys = {f"{p}{mark}": db.keys.ended_games(p, who) for p in db.partitions for mark, who in holders.items()}
    replies = db.calls([("XREVRANGE", key, "+", "-", "COUNT", 1) for key in keys.values()])
    return {name: reply[0][0].decode() for name, reply in zip(keys, replies, strict=True) if reply}


def entry_order(entry: bytes) -> tuple[int, int]:
    time, _, sequence = entry.partition(b"-")
    return int(time), int(sequence)
