"""Ladders and their standings."""

from typing import Any, NotRequired, TypedDict


class LadderLimits(TypedDict, total=False):
    games_per_version: int
    versions_per_day: int
    parallel_tables: int
    hosted_only: bool
    ends_at: str  # as `datetime.isoformat` writes it; "" for never


class Ladder(TypedDict):
    id: str
    club_id: str
    name: str
    status: str  # running, paused or finished
    ruleset: str
    rules: dict[str, Any]
    table_size: int
    turn_seconds: float
    game_seconds: float | None  # a bot's thinking time for a whole game
    house_bots: list[str]  # the first is always rated 1500
    parallel_tables: int
    games_per_version: int
    versions_per_day: int
    hosted_only: bool
    final: bool  # it is finished, and its standings no longer change
    games_finished: int
    games_playing: int
    created_at: str
    ends_at: str | None


class _Figures(TypedDict):
    games: int
    score: float | None
    rating: float | None
    rating_interval: list[float] | None
    faults: int
    timeouts: int
    resignations: int
    hosted: bool


class _Who(TypedDict):
    player_id: str | None
    bot: str | None


class _Entrant(_Who):
    name: str | None  # None if it was erased after the ladder finished
    version: str


class LadderStanding(_Entrant, _Figures):
    rank: int | None  # None until it has games_per_version
    member_rank: int | None  # likewise, but with house bots left out
    status: str  # ranked, too_few_games or house_bot
    online: bool
    external_id: NotRequired[str | None]  # for admins


class Version(_Figures):
    player_id: str
    number: int
    version: str
    current: bool
    created_at: str


class Opponent(_Who):
    games: int
    score: float


class CrosstableRow(_Entrant):
    opponents: list[Opponent]
