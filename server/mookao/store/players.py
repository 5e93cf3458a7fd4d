"""Stores players, and whom each of them manages."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from mookao.store import heartbeat
from mookao.store.ids import is_id
from mookao.store.keys import Audience, token_of
from mookao.store.redis.commit import NEW, Commit, Reader, put_one
from mookao.store.redis.db import Db
from mookao.store.redis.retries import commit_with_retries

KIND = "u"
BARRED_FOR_MS = 300_000  # longer than any request takes from its token to its commit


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
    # What its organiser or club did to it, as (time, "token_replaced"), for a tournament's archive.
    interventions: list[tuple[int, str]] = []
    club_id: str | None = None  # it was made for this club
    token_replaced_at: int | None = None
    max_games: int | None = None  # of tournaments and ladders, at once
    followed_closely_until: int = 0  # it may hold a seat `while_present`, so `last_seen_at` must be exact
    recoverable_by: list[str] = []  # the tournaments and clubs whose organisers it lets replace its token

    @property
    def with_owner(self) -> tuple[str, ...]:
        """Returns the ids of those who can act as this player: its own, and its owner's."""
        return (self.id, self.owner_id) if self.owner_id else (self.id,)

    @property
    def answerable_id(self) -> str:
        """Returns whose limits this player uses up: its owner's, so that making more players lifts none."""
        return self.owner_id or self.id

    @property
    def was_made_by_another(self) -> bool:
        return bool(self.organiser_id or self.club_id)


_players = Reader(Player)


def load(db: Db, player_id: str) -> Player | None:
    stored = _players.get(db, db.keys.player(player_id)) if is_id(KIND, player_id) else None
    return stored.value if stored else None


def load_many(db: Db, player_ids: Iterable[str | None]) -> dict[str, Player]:
    """Loads players by id, and leaves out those who are erased."""
    keys = [db.keys.player(player_id) for player_id in set(player_ids) if player_id]
    return {stored.value.id: stored.value for stored in _players.get_many(db, keys) if stored}


def create(db: Db, player: Player) -> bool:
    """Stores a new player, or returns False if it is there already."""
    return put_one(db, db.keys.player(player.id), NEW, player)


def change(
    db: Db, player_id: str, edit: Callable[[Player], None], allow_when_full: bool = False
) -> Player | None:
    def attempt(commit: Commit) -> Player | None:
        stored = _players.get(db, db.keys.player(player_id))
        if stored is None:
            return None
        player = stored.value
        access = player.token_hash, player.banned
        edit(player)
        commit.put(db.keys.player(player_id), stored.revision, player)
        if (player.token_hash, player.banned) != access:
            end_tokens(db, commit, player_id)
        return player

    return commit_with_retries(db, db.keys.player(player_id), attempt, allow_when_full)


def erase(db: Db, player_id: str) -> None:
    keys, commit = db.keys, Commit(db)
    for key in (keys.obsolete_tournaments, keys.joined_clubs, keys.promised_games, keys.player):
        commit.remove("DEL", key(player_id))
    end_tokens(db, commit, player_id)
    commit.send()


def end_tokens(db: Db, commit: Commit, holder_id: str) -> None:
    """Goes with a commit that ends a token, so that no open connection makes another move with it."""
    # Each node of a cluster passes its messages on in order, so its later moves come after this warning.
    bar(db, token_of(holder_id), warns=True)
    commit.publish(Audience.WEB, token_of(holder_id))


def bar(db: Db, player_id: str, warns: bool = False) -> None:
    """From now on, no commit gives this player, or one that it manages, a seat or an entry.

    It stops the requests that were let in just before the player was erased or banned, so it needn't last.
    A club's id, or `as_member` of one, bars that club or membership in the same way. `token_of` an id bars
    the moves that rest on that token, and with `warns` its listeners hear of it.
    """
    heartbeat.read(db)  # learns of new partitions
    for partition in db.partitions:
        commit = Commit(db, allow_when_full=True)
        commit.write("SET", db.keys.bar(partition, player_id), 1, "PX", BARRED_FOR_MS)
        if warns:
            commit.publish(Audience.WEB, player_id)
        commit.send()


def unbar(db: Db, player_id: str) -> None:
    db.calls([("DEL", db.keys.bar(partition, player_id)) for partition in db.partitions])


def is_barred(db: Db, player_id: str) -> bool:
    return bool(db.call("EXISTS", db.keys.bar(0, player_id)))


def add_managed(db: Db, owner_id: str, player_id: str) -> None:
    db.call("SADD", db.keys.managed_players(owner_id), player_id)


def remove_managed(db: Db, owner_id: str, player_id: str) -> None:
    db.call("SREM", db.keys.managed_players(owner_id), player_id)


def count_managed(db: Db, owner_id: str) -> int:
    return int(db.call("SCARD", db.keys.managed_players(owner_id)))


def managed_ids(db: Db, owner_id: str) -> list[str]:
    return sorted(member.decode() for member in db.call("SMEMBERS", db.keys.managed_players(owner_id)))
