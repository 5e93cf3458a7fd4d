"""What every format shares: settings, rounds, table sizes, seats and the drawing of lots."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, TypeVar, get_args

from mookao.competition.tally import Merit, Tally

Format = Literal["balanced", "swiss", "knockout"]
FORMATS: tuple[Format, ...] = get_args(Format)

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Holds what pairing and ranking need to know of a tournament. A bad value raises ValueError."""

    format: Format
    table_size: int
    seed: str  # decides every lot, so an archive needs it
    rounds: int | None = None  # a knockout ignores it
    advance: int = 1  # only a knockout uses it
    absent_are_last: bool = True  # false where an earlier release began it, and in archives before format 3

    def merit(self, tally: Tally) -> Merit:
        return tally.merit if self.absent_are_last else tally.merit_before_format_3

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise ValueError(f"`format` must be one of {', '.join(FORMATS)}.")
        if self.table_size < 2:
            raise ValueError("`table_size` must be at least 2.")
        if self.format != "knockout" and (self.rounds is None or self.rounds < 1):
            raise ValueError(f"A {self.format} tournament needs `rounds`, at least 1.")
        if not 1 <= self.advance < self.table_size:
            raise ValueError(f"`advance` must be from 1 to {self.table_size - 1}, a table's size less one.")


@dataclass(frozen=True)
class Round:
    """Holds a round's tables of entrant ids, each in the seat order of its first game."""

    tables: Sequence[Sequence[str]]
    sits_out: str | None = None

    def __post_init__(self) -> None:
        # Lists read back from JSON make an equal Round.
        object.__setattr__(self, "tables", tuple(map(tuple, self.tables)))

    @property
    def groups(self) -> list[Sequence[str]]:
        """Returns the tables, and whoever sits out as a table of one."""
        return [*self.tables] if self.sits_out is None else [*self.tables, (self.sits_out,)]

    @property
    def entrants(self) -> frozenset[str]:
        return frozenset(entrant for group in self.groups for entrant in group)


def table_sizes(entrants: int, table_size: int) -> list[int]:
    """Returns the sizes of as few tables as seat everyone, larger first. A 1 is somebody who sits out."""
    tables = -(-entrants // table_size)
    return [(entrants + tables - 1 - table) // tables for table in range(tables)]


def fill_tables(entrants: Sequence[T], table_size: int) -> list[list[T]]:
    """Seats the entrants in the order given."""
    queue = iter(entrants)
    return [[next(queue) for _ in range(size)] for size in table_sizes(len(entrants), table_size)]


def seat_order(table: Sequence[T], game: int) -> list[T]:
    """Returns who has each seat in a table's game, counted from 0.

    Everyone moves up a seat each game. After each full turn the order is reversed, so that nobody always
    plays into the same neighbour.
    """
    turn, shift = divmod(game, len(table))
    order = list(reversed(table) if turn % 2 and len(table) > 2 else table)
    return order[shift:] + order[:shift]


def by_lot(entrants: Iterable[str], seed: str, purpose: str) -> list[str]:
    """Sorts by the SHA-256 of `seed:purpose:id`, which anyone can redo and order of entry can't sway."""
    return sorted(entrants, key=lambda entrant: sha256(f"{seed}:{purpose}:{entrant}".encode()).digest())


def rounds_missed(entrants: Iterable[str], history: Sequence[Round]) -> Counter[str]:
    """Counts the rounds that each entrant missed by entering late, or by leaving for a while."""
    wanted = frozenset(entrants)
    return Counter(entrant for past in history for entrant in wanted - past.entrants)


def next_to_sit_out(candidates: Sequence[str], history: Sequence[Round]) -> str:
    """Returns the first candidate among those who have sat out or missed the fewest rounds."""
    sat_out = rounds_missed(candidates, history)
    sat_out.update(past.sits_out for past in history if past.sits_out)
    return min(candidates, key=sat_out.__getitem__)
