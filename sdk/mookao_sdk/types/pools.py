"""Pools, and a player's standing in one."""

from collections.abc import Mapping
from typing import Any, TypedDict

from mookao_sdk.types.players import Leader


class PoolSettings(TypedDict, total=False):
    rules: Mapping[str, Any]
    table_size: int  # in a change, 0 lets players choose again
    turn_seconds: float
    stand_in: str  # a house bot's name; in a change, "" removes it
    players: str  # "anyone", "humans" or "bots"
    starts_at: str  # such as "2026-09-01T08:00:00Z"; in a change, "" removes it
    ends_at: str  # likewise


class Pool(TypedDict):
    id: str
    name: str
    club_id: str | None
    built_in: bool
    status: str  # "upcoming", "open" or "ended"
    final: bool  # it has ended, and its leaderboard no longer changes
    ruleset: str
    rules: dict[str, Any]
    table_size: int | None  # None if players choose
    turn_seconds: float
    stand_in: str | None
    players: str
    waiting: int
    playing: int
    created_at: str | None
    starts_at: str | None
    ends_at: str | None


class RatingPoint(TypedDict):
    at: str
    rating: float
    games: int


class PoolStanding(Leader):
    history: list[RatingPoint]  # oldest first
    final: bool
