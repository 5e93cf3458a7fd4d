"""Tournaments, their entrants and their results."""

from typing import Any, NotRequired, TypedDict

from mookao_sdk.types.games import Record
from mookao_sdk.types.rosters import ApiWarning


class TournamentOptions(TypedDict, total=False):
    """The optional arguments of `create_tournament`."""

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
    club_id: str | None


class TournamentSettings(TypedDict):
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


class Tournament(_AboutATournament, TournamentSettings):
    id: str
    club_id: str | None
    late_entry: bool
    clock_stopped: bool
    warnings: list[ApiWarning]
    entrant_count: int
    progress: Progress
    expires_at: str | None


class _Identity(TypedDict):
    name: str | None
    player_id: str | None
    bot: str | None
    status: str  # active, withdrawn, dropped or eliminated


class Entrant(_Identity):
    id: str
    last_seen_at: str | None
    made_by: str | None  # the organiser or club that made its player
    token_replaced_at: str | None


class Entered(Entrant):
    is_new_player: bool
    token: str | None  # only of a new player
    join_link: str | None
    external_id: NotRequired[str | None]
    warnings: NotRequired[list[ApiWarning]]


class Void(TypedDict):
    game_id: str
    reason: str
    replay: bool
    at: str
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
