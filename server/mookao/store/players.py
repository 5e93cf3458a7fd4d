"""Players, and the ties that keep one from being erased."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from mookao.store.commit import NEW, Commit, Reader, until_won
from mookao.store.db import Db
from mookao.store.ids import is_id

KIND = "u"


class Player(Struct, omit_defaults=True):
    id: str
    name: str
    kind: str
    created_at: int
    token_hash: bytes
    owner_id: str | None = None  # may act as it
    organiser_id: str | None = None  # made it for a tournament
    last_seen_at: int | None = None
    banned: bool = False
    # What its organiser did to it, as (time, "renamed" or "token_replaced"), for a tournament's archive.
    interventions: list[tuple[int, str]] = []


_players = Reader(Player)


def _key(db: Db, player_id: str) -> str:
    return db.key(player_id, "player")


def load(db: Db, player_id: str) -> Player | None:
    stored = _players.get(db, _key(db, player_id)) if is_id(KIND, player_id) else None
    return stored.value if stored else None


def load_many(db: Db, player_ids: Iterable[str | None]) -> dict[str, Player]:
    """Erased players are left out."""
    keys = [_key(db, player_id) for player_id in set(player_ids) if player_id]
    return {stored.value.id: stored.value for stored in _players.get_many(db, keys) if stored}


def names(db: Db, player_ids: Iterable[str | None]) -> dict[str, str]:
    return {player_id: player.name for player_id, player in load_many(db, player_ids).items()}


def create(db: Db, player: Player) -> bool:
    """False if it is there already."""
    commit = Commit(db)
    commit.put(_key(db, player.id), NEW, player)
    return not commit.send()


def change(db: Db, player_id: str, edit: Callable[[Player], None]) -> Player | None:
    def attempt(commit: Commit) -> Player | None:
        stored = _players.get(db, _key(db, player_id))
        if stored is None:
            return None
        edit(stored.value)
        commit.put(_key(db, player_id), stored.trail, stored.value)
        return stored.value

    return until_won(db, attempt)


def erase(db: Db, player_id: str) -> None:
    db.call("DEL", _key(db, player_id))


def tie(db: Db, player_id: str, kind: str, other_id: str) -> None:
    """`kind` is "managed" for a player that it owns, or "tournaments" for one that isn't over."""
    db.call("SADD", db.key(player_id, kind), other_id)


def untie(db: Db, player_id: str, kind: str, other_id: str) -> None:
    db.call("SREM", db.key(player_id, kind), other_id)


def count_ties(db: Db, player_id: str, kind: str) -> int:
    return int(db.call("SCARD", db.key(player_id, kind)))


def ties(db: Db, player_id: str, kind: str) -> list[str]:
    return sorted(member.decode() for member in db.call("SMEMBERS", db.key(player_id, kind)))
