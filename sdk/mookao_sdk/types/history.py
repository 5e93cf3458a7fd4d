"""Questions about ended games, and their answers."""

from typing import TypedDict


class StatsFilters(TypedDict, total=False):
    tournament_id: str
    club_id: str
    ladder_id: str
    opponent_id: str
    ruleset: str
    since: str  # "2026-09-01", or a time as `datetime.isoformat` writes it
    until: str
    won: bool


class HistoryFilters(StatsFilters, total=False):
    player_id: str
    managed: bool


class Stats(TypedDict):
    ruleset: str
    games: int
    wins: int
    score: float  # the mean, from 0 for last place to 1 for first
    timeouts: int
