"""The fields of an archive in each format.

From format 2 it may hold records of format 2, and entrants who `joined` late or have `absences`. From
format 3, it may hold records of format 3, whoever stays away from a game is ranked as last in it, the
standings show lots, and an entrant who left in the last round may be back, or may keep its place.
Its settings may name a check-in, a stand-in and a pool, and an entrant may be a `no_show`.

Published digests cover exactly these, so they never change, whatever the live views gain. To archive anything
more, add a format.
"""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from mookao.competition.rounds import Format
from mookao.json_values import Json
from mookao.rules.errors import InvalidInput
from mookao.rules.record import canonical

T = TypeVar("T")

FORMAT = "mookao-archive"
FORMAT_VERSIONS = (1, 2, 3)

_Count = Annotated[int, Meta(ge=0, le=1_000_000)]
_Ordinal = Annotated[int, Meta(ge=1, le=1_000_000)]


class _Closed(Struct, forbid_unknown_fields=True):
    pass


class Options(_Closed):
    format: Format
    ruleset: str
    rules: Json
    table_size: _Ordinal
    rounds: _Ordinal | None
    advance: _Ordinal
    games_per_table: _Ordinal
    parallel_games: _Ordinal
    turn_seconds: float
    max_timeouts: int
    entry: str
    auto_advance: bool
    drop_after_forfeits: _Ordinal
    listed: bool
    rated: bool
    check_in_minutes: _Count = 0  # each of these three is written only if it says something
    stand_in: str | None = None
    pool_id: str | None = None


SETTINGS_FIELDS_OF_FORMAT_3 = ("check_in_minutes", "stand_in", "pool_id")
SETTINGS_FIELDS = tuple(name for name in Options.__struct_fields__ if name not in SETTINGS_FIELDS_OF_FORMAT_3)
STANDING_FIELDS = ("rank", "entrant_id", "games", "wins", "forfeits", "walkovers", "score", "interval")


STANDING_FIELDS_OF_FORMAT_3 = ("ranking_score", "by_lot")


class Point(_Closed):
    at: str
    after_rounds: _Count
    after_games: _Count


class Absence(_Closed):
    status: Literal["withdrawn", "dropped"]
    left: Point
    returned: Point


class Intervention(_Closed):
    at: str
    type: str


class ArchivedEntrant(_Closed):
    id: str
    player_id: str | None
    bot: str | None
    status: Literal["active", "withdrawn", "dropped", "eliminated", "no_show"]
    left: Point | None
    interventions: list[Intervention]
    joined: Point | None = None  # each of these three is written only if it says something
    absences: list[Absence] = []
    keeps_place: bool = False


class Table(_Closed):
    entrants: list[str]
    games: list[str]


class Round(_Closed):
    round: int
    tables: list[Table]
    sits_out: str | None


class Head(_Closed):
    """Holds all of an archive but its games."""

    format: str
    format_version: int
    tournament_id: str
    status: Literal["finished", "cancelled"]
    organiser_id: str
    settings: Options
    seed: str
    commitment: str
    created_at: str
    started_at: str | None
    ended_at: str
    standings: list[Any]  # compared with what is worked out, as each game's record is
    entrants: list[ArchivedEntrant]
    rounds: list[Round]
    digest: str


class Void(_Closed):
    reason: str
    replay: bool
    at: str


class Fixture(_Closed):
    """Holds one game of an archive."""

    round: _Ordinal
    table: _Ordinal
    number: _Ordinal
    entrants: list[str]
    replaces: str | None
    void: Void | None
    record: Any


def read(value: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(canonical(value), kind)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"It is malformed: {error}.") from None
