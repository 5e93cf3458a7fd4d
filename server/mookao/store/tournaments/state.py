"""Describes a stored tournament. Times are milliseconds since 1970; rounds and tables count from 1.

Fields are stored by name, so one that is renamed keeps its stored `name`.
"""

from enum import IntEnum

from msgspec import Struct, field

from mookao.competition.options import Options
from mookao.competition.rounds import Settings
from mookao.store.keys import LISTED

TableId = tuple[int, int]  # its round, and its number in that round


class Stage(IntEnum):
    """Says how far a tournament's ending has come. Each step can be repeated after a crash."""

    OPEN = 0
    CLOSED = 1  # nothing more can be played or voided
    NOTED = 2  # the entrants have their interventions, so the archive is fixed
    SEALED = 3  # it has its digest
    PUBLISHED = 4
    ANNOUNCED = 5


class Tournament(Struct, omit_defaults=True):
    """A tournament's document stays small, and its revision guards its entrants and games too."""

    id: str
    name: str
    organiser_id: str
    options: Options
    seed: str
    created_at: int
    status: str = "registering"
    stage: Stage = Stage.OPEN
    started_at: int | None = None
    ended_at: int | None = None
    expires_at: int | None = None
    digest: str | None = None
    archive_format: int = 1  # chosen when it is sealed
    was_unlisted: bool = False  # `options.listed` stays as it was, since the archive has it
    club_id: str | None = None
    clock_orders: int = 0  # how often its games' clocks have been stopped or resumed
    has_timeouts: bool = False  # its tallies count them, as those of an earlier release don't
    absent_are_last: bool = False  # one that an earlier release started keeps that release's ranking
    has_unrated_entrants: bool = False  # house bots, or the organiser's own players
    cancel_reason: str | None = None
    warnings: dict[str, str] = {}  # by code: what the worker couldn't do as its settings say

    check_in_opened_at: int | None = None  # set by the commit that announces it
    has_missed_start: bool = False  # the server was away, so it waits for its organiser
    series_id: str | None = None  # the id of the first of its series
    previous_id: str | None = None
    next_id: str | None = None
    owes_next: bool = False  # the next of its series is still to be made
    weeks_unheld: int = 0  # how many in a row before it were cancelled for too few entrants

    entrants: int = 0
    round: int = 0
    may_pair: bool = False  # the organiser has asked for the next round
    tables_ahead: list[int] = []  # in each round still to be paired, if nobody leaves

    games_unstarted: int = 0  # at the tables paired so far
    games_arranged: int = 0
    games_live: int = 0
    games_counted: int = 0
    games_voided: int = 0

    ready: int = 0  # length of the queue of tables that may have room for a game
    tasks: int = field(default=0, name="chores")  # length of the queue of games to make or stop
    tasks_done: int = field(default=0, name="chores_done")
    arrange_at: int = 0  # the queue's tables wait until then, for players who are busy elsewhere
    postponed: list[TableId] = []  # tables of earlier rounds that owe a replay

    @property
    def settings(self) -> Settings:
        options = self.options
        return Settings(
            format=options.format,
            table_size=options.table_size,
            seed=self.seed,
            rounds=options.rounds,
            advance=options.advance,
            absent_are_last=self.absent_are_last,
        )

    @property
    def pool_id(self) -> str | None:
        return self.options.pool_id

    @property
    def lists(self) -> list[str]:
        """Names the lists that it is in, beside those of its organiser and entrants."""
        named = (LISTED if self.is_listed else None, self.club_id, self.series_id, self.pool_id)
        return [name for name in named if name]

    @property
    def due_to_start_at(self) -> int | None:
        """Returns when it starts by itself, if it is still to do so."""
        return self.options.starts_at if self.status == "registering" and not self.has_missed_start else None

    @property
    def check_in_opens_at(self) -> int | None:
        starts_at, minutes = self.due_to_start_at, self.options.check_in_minutes
        return (self.check_in_opened_at or starts_at - minutes * 60_000) if starts_at and minutes else None

    def is_check_in_open(self, now: int) -> bool:
        """It closes only with the start itself, so a start that is late shuts nobody out."""
        return self.check_in_opens_at is not None and self.check_in_opens_at <= now

    @property
    def is_in_last_round(self) -> bool:
        """This is never so in a knockout, whose rounds aren't counted beforehand."""
        return self.round == self.options.rounds

    @property
    def is_listed(self) -> bool:
        return self.options.listed and not self.was_unlisted

    @property
    def is_clock_stopped(self) -> bool:
        return self.clock_orders % 2 == 1 and self.is_open

    @property
    def is_open(self) -> bool:
        return self.stage == Stage.OPEN and self.status != "cancelled"

    @property
    def is_between_rounds(self) -> bool:
        return not (self.games_live or self.ready or self.tasks or self.postponed)


class Point(Struct):
    """Says when somebody came or went."""

    at: int
    round: int  # how many rounds had been paired
    games: int  # how many games had been arranged


class Absence(Struct):
    status: str  # withdrawn or dropped
    left: Point
    returned: Point


class Entrant(Struct, omit_defaults=True):
    id: str
    number: int  # in order of entry, which decides nothing but the order of their list
    dedup_id: str = field(name="ticket")  # of the request that entered it, which may be sent again
    player_id: str | None = None
    owner_id: str | None = None
    behind: list[str] = []  # see `ratings.Contender`
    bot: str | None = None
    label: str | None = None  # a house bot's name
    status: str = "active"
    left: Point | None = None
    counts: dict[str, int] = {}  # a `Tally` of all its games
    round_counts: dict[str, int] = {}  # in a knockout, of its last round alone
    forfeits_in_a_row: int = 0
    last_played_at: int = 0
    interventions: list[tuple[int, str]] = []
    name: str | None = None  # a player's, as entered. An earlier release stored none.
    external_id: str | None = None
    joined: Point | None = None  # if it entered late
    absences: list[Absence] = []  # those that have ended
    last_forfeit_at: int = 0  # a game that began before then adds nothing to `forfeits_in_a_row`

    keeps_place: bool = False  # it withdrew by itself in the last round, and is still ranked
    drew_lots: bool = False  # in a knockout, that decided how far it got
    had_close_call: bool = False  # in a knockout, it went on from a table at which it wasn't clearly ahead
    checked_in_at: int | None = None

    @property
    def is_checked_in(self) -> bool:
        return self.bot is not None or self.checked_in_at is not None

    def can_sit_in(self, tournament: Tournament, round_number: int) -> bool:
        """Says whether a paired entrant may be seated. One who is back waits for the next round, if any."""
        is_back = not self.absences or self.absences[-1].returned.round < round_number
        return self.left is None and (is_back or round_number == tournament.options.rounds)

    @property
    def is_latecomer(self) -> bool:
        return bool(self.joined or self.absences)


class Table(Struct, omit_defaults=True):
    entrants: list[str]
    started: int = 0  # of `games_per_table`
    live: int = 0
    undealt: int = 0  # of `started`: those that were given up, since fewer than two were left
    replays: list[tuple[int, str]] = []  # each as its number, and the void game that it replaces

    def has_games_left(self, games_per_table: int) -> bool:
        return bool(self.live or self.replays) or self.started < games_per_table


class Void(Struct):
    reason: str
    at: int
    replay: bool


class Fixture(Struct, omit_defaults=True):
    """A fixture is a game's place in its tournament. It is stored before the game is made."""

    game_id: str
    index: int  # among all the tournament's games, from 0
    table: TableId
    number: int  # at its table, from 1
    entrants: list[str]  # by seat
    replaces: str | None = None
    is_live: bool = True
    ended_at: int = 0
    places: list[int] = []  # empty unless it was counted
    forfeits: list[bool] = []
    put_last: list[bool] = []  # because of a stand-in. It is empty if no seat was.
    faults: list[int] = []  # empty if there were none
    timeouts: list[int] = []  # likewise
    excused: list[str] = []  # entrants whose forfeit added nothing to their `forfeits_in_a_row`
    void: Void | None = None


class GameTask(Struct, array_like=True):
    """The worker is to make or to stop this game. Either way, its clock is set as the tournament's is."""

    game_id: str
    stop: bool = False
