"""Reading tournaments. `tournament_commit` writes them.

A tournament lives in the partition that its id names, so one commit covers it and every index of it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.msgpack import decode

from mookao.competition.rounds import Round
from mookao.store import ids
from mookao.store.commit import Reader, Stored
from mookao.store.db import Db
from mookao.store.tournament_state import Chore, Entrant, Fixture, Table, TableId, Tournament

T = TypeVar("T")

# Sorted sets of tournaments, by when each next needs a worker.
QUICK = "tournament-games"  # games to arrange, make or stop
SLOW = "tournament-jobs"  # a round to pair, an archive to seal, or an expiry

PARTS = ("entrants", "rounds", "tables", "fixtures", "order", "live", "voided", "ready", "chores")

_tournaments = Reader(Tournament)


def make_id(db: Db, ticket: str) -> str:
    return "t" + ids.make_game_id(ticket, len(db.partitions))[1:]


def partition_of(tournament_id: str) -> int | None:
    """None for what isn't a tournament's id."""
    return ids.partition_of("g" + tournament_id[1:]) if tournament_id.startswith("t") else None


def key(db: Db, tournament_id: str, part: str | None = None) -> str:
    return index_key(db, tournament_id, f"{tournament_id}:{part}" if part else tournament_id)


def index_key(db: Db, tournament_id: str, name: str) -> str:
    return db.partition_key(partition_of(tournament_id) or 0, name)


def list_member(tournament: Tournament) -> str:
    return f"{tournament.created_at:013}:{tournament.id}"


def table_field(table: TableId) -> str:
    return "{}:{}".format(*table)


def load(db: Db, tournament_id: str) -> Stored[Tournament] | None:
    return None if partition_of(tournament_id) is None else _tournaments.get(db, key(db, tournament_id))


def followed_by(db: Db, follower: str, before: str | None, limit: int) -> list[tuple[str, Tournament | None]]:
    """A player's tournaments, or with `LISTED` the listed ones: newest first, each after its place."""
    start = f"({before}" if before else "+"
    keys = [db.partition_key(p, f"tournaments:{follower}") for p in db.partitions]
    replies = db.calls([("ZREVRANGEBYLEX", key, start, "-", "LIMIT", 0, limit) for key in keys])
    places = sorted((place.decode() for reply in replies for place in reply), reverse=True)[:limit]
    found = _tournaments.get_many(db, [key(db, place.partition(":")[2]) for place in places])
    return [(place, stored.value if stored else None) for place, stored in zip(places, found, strict=True)]


def count_organised(db: Db, organiser_id: str) -> int:
    """Those that aren't over."""
    return sum(db.calls([("SCARD", db.partition_key(p, f"organises:{organiser_id}")) for p in db.partitions]))


def all_entrants(db: Db, tournament_id: str) -> list[Entrant]:
    """In order of entry."""
    found = (decode(value, type=Entrant) for value in db.call("HVALS", key(db, tournament_id, "entrants")))
    return sorted(found, key=lambda entrant: entrant.number)


def all_fixtures(db: Db, tournament_id: str) -> list[Fixture]:
    """In the order in which they were arranged."""
    game_ids = [
        _read_place(member)[1] for member in db.call("ZRANGE", key(db, tournament_id, "order"), 0, -1)
    ]
    return sorted(fixtures(db, tournament_id, game_ids).values(), key=lambda fixture: fixture.index)


def entrants(db: Db, tournament_id: str, entrant_ids: Iterable[str]) -> dict[str, Entrant]:
    return _fields(db, key(db, tournament_id, "entrants"), list(set(entrant_ids)), Entrant)


def fixtures(db: Db, tournament_id: str, game_ids: Iterable[str]) -> dict[str, Fixture]:
    return _fields(db, key(db, tournament_id, "fixtures"), list(game_ids), Fixture)


def tables(db: Db, tournament_id: str, wanted: Iterable[TableId]) -> dict[TableId, Table]:
    by_field = {table_field(table): table for table in wanted}
    found = _fields(db, key(db, tournament_id, "tables"), list(by_field), Table)
    return {by_field[field]: table for field, table in found.items()}


def rounds(db: Db, tournament_id: str, first: int, last: int) -> list[Round]:
    stored = db.call("LRANGE", key(db, tournament_id, "rounds"), first - 1, last - 1) if first <= last else []
    return [Round(*decode(value)) for value in stored]


def games_by_table(db: Db, tournament_id: str, first_round: int, last_round: int) -> dict[TableId, list[str]]:
    found = defaultdict(list)
    for member in db.call("ZRANGEBYSCORE", key(db, tournament_id, "order"), first_round, last_round):
        table, game_id = _read_place(member)
        found[table].append(game_id)
    return found


def live_game_ids(db: Db, tournament_id: str) -> list[str]:
    return [member.decode() for member in db.call("SMEMBERS", key(db, tournament_id, "live"))]


def voided_game_ids(db: Db, tournament_id: str) -> list[str]:
    return [member.decode() for member in db.call("LRANGE", key(db, tournament_id, "voided"), 0, -1)]


def ready_tables(db: Db, tournament_id: str, most: int) -> list[TableId]:
    stored = db.call("LRANGE", key(db, tournament_id, "ready"), 0, most - 1)
    return [decode(value, type=TableId) for value in stored]


def chores(db: Db, tournament_id: str, most: int) -> list[Chore]:
    return [
        decode(value, type=Chore)
        for value in db.call("LRANGE", key(db, tournament_id, "chores"), 0, most - 1)
    ]


def write_place(fixture: Fixture) -> str:
    return f"{fixture.index:09}:{table_field(fixture.table)}:{fixture.game_id}"


def _read_place(member: bytes) -> tuple[TableId, str]:
    _, round_number, table, game_id = member.decode().split(":")
    return (int(round_number), int(table)), game_id


def _fields(db: Db, hash_key: str, fields: Sequence[str], kind: type[T]) -> dict[str, T]:
    """Those that aren't there are left out."""
    found: dict[str, T] = {}
    for start in range(0, len(fields), 1000):
        some = fields[start : start + 1000]
        values = db.call("HMGET", hash_key, *some)
        found |= {field: decode(value, type=kind) for field, value in zip(some, values, strict=True) if value}
    return found
