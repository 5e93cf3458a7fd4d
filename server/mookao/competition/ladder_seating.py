"""Decides who sits with whom next on a ladder, and in which seats."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

MOST_HOSTED_GAMES = 2000  # at once
_LAG = 2  # meetings by which an opponent may fall behind the others before it is waited for


class Limit(NamedTuple):
    default: int
    most: int
    description: str


# What an admin can change while a ladder runs. Its requests and the command's flags derive from these.
LIMITS = {
    "games_per_version": Limit(
        1000,
        1_000_000,
        "The games that a version needs for a rank. Until then it is seated before the others.",
    ),
    "versions_per_day": Limit(10, 1000, "New versions from one entrant in 24 hours."),
    "parallel_tables": Limit(100, 2000, "The most games at once."),
}


class Progress(Struct, omit_defaults=True):
    """Holds what one version has played, and with whom."""

    games: int = 0  # finished
    met: dict[int, int] = {}  # by entrant: games begun with it
    seats: dict[int, int] = {}  # by seat: games begun in it
    last_ended_at: int = 0
    last_took_ms: int = 0
    timed_out_at: int = 0  # the end of the last game in which it did


@dataclass
class Candidate:
    """A candidate is an entrant that is online."""

    entrant: int
    progress: Progress
    playing: int = 0  # games of this version that are under way
    room: float = math.inf  # for more games
    is_house: bool = False
    is_hosted: bool = False

    @property
    def games(self) -> int:
        return self.progress.games + self.playing


class LadderSeating:
    """Every table has a version that lacks games. The one with the fewest chooses its opponents first."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        table_size: int,
        games_per_version: int,
        host_room: int,
        now: int,
        luck: random.Random,
    ) -> None:
        self._candidates = luck.sample(candidates, len(candidates))
        self._table_size, self._wanted = table_size, games_per_version
        self._host_room, self._now = host_room, now
        self._house = [one for one in self._candidates if one.is_house]
        # All ratings hang on the house bots, so their own must be the surest.
        players = len(candidates) - len(self._house)
        self._house_share = max(1.0, math.sqrt(players) / max(1, len(self._house)))

    def next_table(self) -> list[Candidate] | None:
        """Returns the next table by seat, if there is one. Nothing is counted until `begin` is called."""
        lacking = [one for one in self._candidates if self._lacks_games(one) and self._is_free(one)]
        for first in sorted(lacking, key=lambda one: one.games):
            if table := self._table_for(first):
                return _in_seats(table)
        return None

    def begin(self, table: Sequence[Candidate]) -> None:
        self._host_room -= any(one.is_hosted for one in table)
        for seat, one in enumerate(table):
            one.playing, one.room = one.playing + 1, one.room - 1
            one.progress.seats[seat] = one.progress.seats.get(seat, 0) + 1
            for other in {other.entrant for other in table} - {one.entrant}:
                one.progress.met[other] = one.progress.met.get(other, 0) + 1

    def _table_for(self, first: Candidate) -> list[Candidate] | None:
        """Each next seat goes to whoever has met those at the table least."""
        table, free = [first], [one for one in self._candidates if one is not first and self._is_free(one)]
        met = {one.entrant: self._meetings(first, one) for one in self._candidates if one is not first}
        if (
            free
            and self._may_wait(first)
            and min(met.values()) + _LAG <= min(met[one.entrant] for one in free)
        ):
            return None
        while free and len(table) < self._table_size:
            table.append(chosen := min(free, key=lambda one: (met[one.entrant], not self._lacks_games(one))))
            free = [one for one in free if one is not chosen]
            for one in free:
                met[one.entrant] += self._meetings(chosen, one)
        # A house bot takes several seats only if nobody else can.
        table += (self._house * self._table_size)[: self._table_size - len(table)]
        return table if len(table) == self._table_size else None

    def _meetings(self, one: Candidate, other: Candidate) -> float:
        # A house bot's own count is of all an entrant's versions.
        met = (
            other.progress.met.get(one.entrant, 0) if one.is_house else one.progress.met.get(other.entrant, 0)
        )
        return met / self._house_share if one.is_house or other.is_house else met

    def _may_wait(self, one: Candidate) -> bool:
        """Says whether an entrant may wait for others. Without that, two might only ever meet house bots."""
        return not one.playing and abs(self._now - one.progress.last_ended_at) < one.progress.last_took_ms

    def _lacks_games(self, one: Candidate) -> bool:
        return not one.is_house and one.games < self._wanted

    def _is_free(self, one: Candidate) -> bool:
        return one.room > 0 and (self._host_room > 0 or not one.is_hosted)


def _in_seats(table: list[Candidate]) -> list[Candidate]:
    """Gives each the seat that it has had least. Whoever has had them most unevenly chooses first."""
    seats = range(len(table))

    def unevenness(one: Candidate) -> int:
        counts = [one.progress.seats.get(seat, 0) for seat in seats]
        return max(counts) - min(counts)

    seated: dict[int, Candidate] = {}
    for one in sorted(table, key=unevenness, reverse=True):
        _, seat = min((one.progress.seats.get(seat, 0), seat) for seat in seats if seat not in seated)
        seated[seat] = one
    return [seated[seat] for seat in seats]
