"""This is what is stored of a ladder. Fields are stored by name, and times are milliseconds since 1970."""

from msgspec import Struct


class LadderTable(Struct, array_like=True):
    """This is a game that is arranged, and isn't counted yet."""

    arranged_at: int
    entrants: list[int]  # by seat
    versions: list[int]


class Ladder(Struct, omit_defaults=True):
    """A ladder's revision guards every change to its entrants too. Its games are in its own partition."""

    id: str
    club_id: str
    name: str
    created_at: int
    ruleset: str
    rules: str  # every option, as JSON text
    table_size: int
    turn_ms: int
    house_bots: list[str]  # they are the first entrants and the first versions
    parallel_tables: int
    games_per_version: int
    versions_per_day: int
    status: str  # as an admin set it
    ends_at: int | None = None
    entrants: int = 0  # with those who have left
    versions: int = 0
    games_finished: int = 0
    tables: dict[str, LadderTable] = {}  # by game
    is_deleted: bool = False  # it stays until its games are gone
    hosted_only: bool = False
    final_at: int | None = None  # it is finished, and since then its standings have had all its games
    ranks_members_alone: bool = False  # one that an earlier release finished keeps its house bots' ranks
    game_ms: int | None = None

    def status_at(self, now: int) -> str:
        return "finished" if self.ends_at is not None and self.ends_at <= now else self.status


class Version(Struct, omit_defaults=True):
    number: int  # in the ladder
    label: str
    created_at: int
    submission_id: str | None = None  # if the club's host plays it


class FormerMember(Struct):
    """A finished ladder keeps this of a member who has left the club. An erased player has neither field."""

    name: str | None
    external_id: str | None


class LadderEntrant(Struct, omit_defaults=True):
    number: int
    version: Version  # its current one
    player_id: str | None = None
    owner_id: str | None = None
    bot: str | None = None
    has_left: bool = False
    former_member: FormerMember | None = None

    @property
    def key(self) -> str:
        return self.player_id or f"bot:{self.bot}"


class Figures(Struct, array_like=True):
    """Holds a version's results and rating, as they were last worked out."""

    games: int = 0
    score: float | None = None
    faults: int = 0
    timeouts: int = 0
    rating: float | None = None
    interval: tuple[float, float] | None = None
    resignations: int = 0
