"""What can be asked of history, and its answers. This module loads no SQLAlchemy."""

from typing import NamedTuple

EVERYTHING = "*"  # the name of the list that has every game

Place = tuple[int, int]  # in a list: when the game ended, and its number


class Search(NamedTuple):
    list_name: str  # a player's, tournament's or club's id, `managed_by` an owner, or EVERYTHING
    also_in: tuple[str, ...] = ()  # the lists of tournaments or clubs
    opponent_id: str | None = None
    ruleset: str | None = None
    won: bool | None = None
    since: int | None = None
    until: int | None = None


class Found(NamedTuple):
    game_ids: list[str]
    next_place: Place | None  # where to go on from, if there may be more


class Stats(NamedTuple):
    ruleset: str
    games: int
    wins: int
    score: float  # the mean
    timeouts: int
