"""Tournaments, their entrants and their results."""

from typing import Any, NotRequired, TypedDict

from mookao_sdk.types.games import Record, WhyVoid
from mookao_sdk.types.rosters import ApiWarning


class _SettingsWanted(TypedDict, total=False):
    """An empty value removes a setting."""

    format: str | None  # balanced, swiss or knockout
    rounds: int | None  # required, except in a knockout
    advance: int | None
    games_per_table: int | None
    parallel_games: int | None
    rules: dict[str, Any] | None
    turn_seconds: float | None
    max_timeouts: int | None
    entry: str | None  # invite or open
    late_entry: bool | None
    auto_advance: bool | None
    drop_after_forfeits: int | None
    listed: bool | None
    rated: bool | None
    starts_at: str | None  # such as "2027-03-05T20:00+01:00"
    check_in_minutes: int | None
    repeat: dict[str, Any] | None  # such as {"every": "week", "time_zone": "Europe/Warsaw"}
    stand_in: str | None
    pool_id: str | None
    pace_ms: int | None
    metadata: dict[str, str] | None


class TournamentOptions(_SettingsWanted, total=False):
    """The optional arguments of `create_tournament`."""

    club_id: str | None
    copy_of: str | None
    copy_entrants: bool | None


class TournamentChanges(_SettingsWanted, total=False):
    """The arguments of `update_tournament`."""

    name: str | None
    ruleset: str | None
    table_size: int | None


class _Settings(TypedDict):
    format: str
    ruleset: str
    rules: dict[str, Any]
    table_size: int
    rounds: int | None
    advance: int
    games_per_table: int
    parallel_games: int
    turn_seconds: float
    max_timeouts: int
    entry: str
    auto_advance: bool
    drop_after_forfeits: int
    listed: bool
    rated: bool


class TournamentSettings(_Settings):
    check_in_minutes: NotRequired[int]
    stand_in: NotRequired[str]
    pool_id: NotRequired[str]


class Progress(TypedDict):
    round: int
    rounds_planned: int
    games_finished: int
    games_playing: int
    games_planned: int


class _AboutATournament(TypedDict):
    name: str
    status: str  # registering, running, paused, finished or cancelled
    organiser_id: str
    commitment: str
    created_at: str
    started_at: str | None
    ended_at: str | None
    digest: str | None


class Tournament(_AboutATournament, _Settings):
    id: str
    club_id: str | None
    late_entry: bool
    starts_at: str | None
    check_in_minutes: int
    check_in_opens_at: str | None
    check_in_open: bool
    repeat: dict[str, Any] | None  # `every` and `time_zone`
    series_id: str | None  # the id of the first of its series
    previous_id: str | None
    next_id: str | None
    cancel_reason: str | None  # requested, too_few_entrants or idle
    stand_in: str | None
    pool_id: str | None
    pace_ms: int
    metadata: dict[str, str]
    clock_stopped: bool
    warnings: list[ApiWarning]
    entrant_count: int
    progress: Progress
    expires_at: str | None


class _Identity(TypedDict):
    name: str | None
    player_id: str | None
    bot: str | None
    status: str  # active, withdrawn, dropped, eliminated or no_show
    checked_in: bool


class Entrant(_Identity):
    id: str
    last_seen_at: str | None
    made_by: str | None  # the organiser or club that made its player
    token_replaced_at: str | None
    external_id: NotRequired[str | None]  # for the organiser
    recoverable: NotRequired[bool]  # for the organiser: its player lets it replace its token


class Entered(Entrant):
    is_new_player: bool
    token: str | None  # only of a new player
    join_link: str | None
    warnings: NotRequired[list[ApiWarning]]


class Void(WhyVoid):
    game_id: str
    warnings: NotRequired[list[ApiWarning]]


class RoundTable(TypedDict):
    table: int
    entrants: list[str]
    games: list[str]
    voided: list[Void]


class Round(TypedDict):
    round: int
    tables: list[RoundTable]
    sits_out: str | None


class Standing(_Identity):
    rank: int | None
    entrant_id: str
    games: int
    wins: int
    forfeits: int
    walkovers: int
    faults: int
    timeouts: int
    has_games_left: bool
    few_games: bool  # it came late, and has so few games that its interval's low end ranks it
    by_lot: bool  # in a knockout, a drawing of lots decided how far it got
    may_be_luck: bool  # it has won, by too little for so few games to show that it is the best
    ranking_score: float | None  # what ranks it: whoever stays away from a game comes last in it
    score: float | None
    interval: list[float]
    external_id: NotRequired[str | None]  # for the organiser, or a club's admins


class ArchivedGame(TypedDict):
    round: int
    table: int
    number: int
    entrants: list[str]
    replaces: str | None
    void: dict[str, Any] | None
    record: Record | None


class Archive(_AboutATournament):
    format: str
    format_version: int
    tournament_id: str
    settings: TournamentSettings
    seed: str
    standings: list[dict[str, Any]]
    entrants: list[dict[str, Any]]
    rounds: list[dict[str, Any]]
    games: list[ArchivedGame]
