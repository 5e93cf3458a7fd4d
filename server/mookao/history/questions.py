"""What can be asked of history, and its answers. This module loads no SQLAlchemy."""

from typing import NamedTuple

EVERYTHING = "*"  # the name of the list that has every game

Place = tuple[int, int]  # in a list: when the game ended, and its number


class Search(NamedTuple):
    list_name: str  # a player's, tournament's, ladder's or club's id, `managed_by` an owner, or EVERYTHING
    also_in: tuple[str, ...] = ()  # the lists of tournaments, ladders or clubs
    opponent_id: str | None = None
    ruleset: str | None = None
    won: bool | None = None
    since: int | None = None
    until: int | None = None


class SearchPage(NamedTuple):
    game_ids: list[str]
    next_place: Place | None  # where to go on from, if there may be more


class Stats(NamedTuple):
    ruleset: str
    games: int
    wins: int
    score: float  # the mean
    timeouts: int


class VersionSums(NamedTuple):
    games: int
    score: float  # the mean
    faults: int
    timeouts: int
    resignations: int


class PairSums(NamedTuple):
    version: int
    opponent: int
    games: int
    points: int  # 2 for coming ahead, 1 for a tie


class LadderSums(NamedTuple):
    versions: dict[int, VersionSums]
    pairs: list[PairSums]  # each pair once
