"""Reads tournaments. `draft` writes them.

A tournament lives in the partition that its id names, so one commit covers it and every index of it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from mookao.competition.rounds import Round
from mookao.pacing import paced, paced_chunks
from mookao.store.ids import TOURNAMENT, partition_of
from mookao.store.redis.commit import Reader, Stored, decode_all, read_fields
from mookao.store.redis.db import Db
from mookao.store.tournaments.state import Entrant, Fixture, GameTask, Table, TableId, Tournament

_tournaments = Reader(Tournament)


def list_member(tournament: Tournament) -> str:
    return f"{tournament.created_at:013}:{tournament.id}"


def table_field(table: TableId) -> str:
    return "{}:{}".format(*table)


def load(db: Db, tournament_id: str) -> Stored[Tournament] | None:
    return (
        None
        if partition_of(tournament_id, TOURNAMENT) is None
        else _tournaments.get(db, db.keys.tournament(tournament_id))
    )


def followed_by(db: Db, follower: str, before: str | None, limit: int) -> list[tuple[str, Tournament | None]]:
    """Returns a player's, a club's or the `LISTED` tournaments, newest first, each after its place."""
    start = f"({before}" if before else "+"
    keys = [db.keys.followed_tournaments(p, follower) for p in db.partitions]
    replies = db.calls([("ZREVRANGEBYLEX", key, start, "-", "LIMIT", 0, limit) for key in keys])
    places = sorted((place.decode() for reply in replies for place in reply), reverse=True)[:limit]
    found = _tournaments.get_many(db, [db.keys.tournament(place.partition(":")[2]) for place in places])
    return [(place, stored.value if stored else None) for place, stored in zip(places, found, strict=True)]


def all_followed_by(db: Db, follower: str) -> Iterator[Tournament]:
    before = None
    while found := followed_by(db, follower, before, 250):
        yield from (tournament for _, tournament in found if tournament)
        before = found[-1][0]


def count_organised(db: Db, organiser_id: str) -> int:
    """Counts an organiser's tournaments that aren't over."""
    return sum(db.calls([("SCARD", db.keys.open_tournaments(p, organiser_id)) for p in db.partitions]))


def all_entrants(db: Db, tournament_id: str) -> list[Entrant]:
    """Returns the entrants in order of entry."""
    key = db.keys.tournament_part(tournament_id, "entrants")
    return sorted(decode_all(key, db.call("HVALS", key), Entrant), key=lambda entrant: entrant.number)


def all_fixtures(db: Db, tournament_id: str) -> list[Fixture]:
    """Returns the fixtures in the order in which they were arranged."""
    places = db.call("ZRANGE", db.keys.tournament_part(tournament_id, "order"), 0, -1)
    game_ids = [_read_place(place)[1] for place in paced(places)]
    return sorted(fixtures(db, tournament_id, game_ids).values(), key=lambda fixture: fixture.index)


def entrants(db: Db, tournament_id: str, entrant_ids: Iterable[str]) -> dict[str, Entrant]:
    return read_fields(
        db, db.keys.tournament_part(tournament_id, "entrants"), list(set(entrant_ids)), Entrant
    )


def is_name_taken(db: Db, tournament_id: str, name_fields: Sequence[str]) -> list[bool]:
    key = db.keys.tournament_part(tournament_id, "names")
    return [
        held is not None for some in paced_chunks(name_fields, 500) for held in db.call("HMGET", key, *some)
    ]


def fixtures(db: Db, tournament_id: str, game_ids: Iterable[str]) -> dict[str, Fixture]:
    return read_fields(db, db.keys.tournament_part(tournament_id, "fixtures"), list(game_ids), Fixture)


def tables(db: Db, tournament_id: str, wanted: Iterable[TableId]) -> dict[TableId, Table]:
    by_field = {table_field(table): table for table in wanted}
    found = read_fields(db, db.keys.tournament_part(tournament_id, "tables"), list(by_field), Table)
    return {by_field[field]: table for field, table in found.items()}


def rounds(db: Db, tournament_id: str, first: int, last: int) -> list[Round]:
    key = db.keys.tournament_part(tournament_id, "rounds")
    stored = db.call("LRANGE", key, first - 1, last - 1) if first <= last else []
    return [Round(*paired) for paired in decode_all(key, stored, tuple[list[list[str]], str | None])]


def games_by_table(db: Db, tournament_id: str, first_round: int, last_round: int) -> dict[TableId, list[str]]:
    found = defaultdict(list)
    for member in paced(
        db.call("ZRANGEBYSCORE", db.keys.tournament_part(tournament_id, "order"), first_round, last_round)
    ):
        table, game_id = _read_place(member)
        found[table].append(game_id)
    return found


def live_game_ids(db: Db, tournament_id: str) -> list[str]:
    return [member.decode() for member in db.call("SMEMBERS", db.keys.tournament_part(tournament_id, "live"))]


def voided_game_ids(db: Db, tournament_id: str) -> list[str]:
    return [
        member.decode()
        for member in db.call("LRANGE", db.keys.tournament_part(tournament_id, "voided"), 0, -1)
    ]


def ready_tables(db: Db, tournament_id: str, most: int) -> list[TableId]:
    key = db.keys.tournament_part(tournament_id, "ready")
    return decode_all(key, db.call("LRANGE", key, 0, most - 1), tuple[int, int])


def tasks(db: Db, tournament_id: str, most: int) -> list[GameTask]:
    key = db.keys.tournament_part(tournament_id, "chores")
    return decode_all(key, db.call("LRANGE", key, 0, most - 1), GameTask)


def write_place(fixture: Fixture) -> str:
    return f"{fixture.index:09}:{table_field(fixture.table)}:{fixture.game_id}"


def _read_place(member: bytes) -> tuple[TableId, str]:
    _, round_number, table, game_id = member.decode().split(":")
    return (int(round_number), int(table)), game_id
