"""A tally holds an entrant's results so far, as counters that add up the same in any order."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import compress

from mookao.competition.intervals import mean_interval, mean_score
from mookao.competition.scoring import game_scores, ranking_scores

_SCORE = "score:"
_RANKED = "ranked:"


Merit = tuple[Fraction, int, int, bool]


@dataclass(frozen=True)
class Tally:
    """Add a game's tally to count it, and subtract it to void it.

    `counts` is the stored form: `wins`, `forfeits`, `walkovers`, `faults`, `timeouts`, and a counter such as
    `score:2/3` for each score that came up. A store can add them field by field, and there are no more of
    them after 10,000 games than there are possible scores.

    Counters such as `ranked:1` hold how the ranking's scores differ from those, after somebody stayed away.
    `unopposed` counts the games that were never dealt, since everybody else at the table had left.
    """

    counts: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "counts", {key: count for key, count in self.counts.items() if count})

    def __add__(self, other: "Tally") -> "Tally":
        counts = Counter(self.counts)
        counts.update(other.counts)
        return Tally(counts)

    def __neg__(self) -> "Tally":
        return Tally({key: -count for key, count in self.counts.items()})

    def __sub__(self, other: "Tally") -> "Tally":
        return self + -other

    @property
    def games(self) -> int:
        """Counts the games that are in the mean: forfeits are, and walkovers aren't."""
        return sum(self.scores.values())

    @property
    def wins(self) -> int:
        """Counts first places, shared ones included, among two or more who played."""
        return self.counts.get("wins", 0)

    @property
    def forfeits(self) -> int:
        return self.counts.get("forfeits", 0)

    @property
    def walkovers(self) -> int:
        """Counts the games that everyone else forfeited."""
        return self.counts.get("walkovers", 0)

    @property
    def faults(self) -> int:
        """Counts fallback moves, which change no rank."""
        return self.counts.get("faults", 0)

    @property
    def timeouts(self) -> int:
        """Counts the turns lost to the clock."""
        return self.counts.get("timeouts", 0)

    @cached_property
    def score(self) -> Fraction | None:
        return mean_score(self.scores)

    @cached_property
    def interval(self) -> tuple[float, float]:
        return mean_interval(self.scores)

    @cached_property
    def ranking_scores(self) -> dict[Fraction, int]:
        """Counts each score, with whoever stayed away from a game taken to be last in it."""
        scores = Counter(self.scores) + Counter(self._counted(_RANKED))
        return {Fraction(0): scores.total()} if self.never_came else scores

    @property
    def never_came(self) -> bool:
        """Says whether the entrant forfeited every game that it was dealt. It then wins no other either."""
        return 0 < self.forfeits == self.games + self.walkovers

    @property
    def has_absences(self) -> bool:
        """Says whether the entrant, or anybody at its tables, stayed away from a game."""
        return bool(self.forfeits) or any(key.startswith(_RANKED) for key in self.counts)

    @cached_property
    def merit(self) -> Merit:
        """Ranks by mean score, more wins by any means, fewer forfeits, and any game. Greater is better."""
        wins = 0 if self.never_came else self.wins + self.walkovers + self.counts.get("unopposed", 0)
        return mean_score(self.ranking_scores) or Fraction(0), wins, -self.forfeits, bool(self.ranking_scores)

    @cached_property
    def merit_before_format_3(self) -> Merit:
        return Fraction(-1) if self.score is None else self.score, self.wins, -self.forfeits, True

    @cached_property
    def scores(self) -> dict[Fraction, int]:
        return self._counted(_SCORE)

    def _counted(self, kind: str) -> dict[Fraction, int]:
        return {Fraction(key.removeprefix(kind)): n for key, n in self.counts.items() if key.startswith(kind)}


Tallies = Mapping[str, Tally]
"""By entrant id. An entrant who is left out has no games."""

NO_GAMES = Tally()
MISSED = Tally({f"{_RANKED}0": 1})  # a game of its table for which it wasn't there
UNOPPOSED = Tally({f"{_RANKED}1": 1, "unopposed": 1})


def game_tallies(
    places: Sequence[int],
    forfeits: Sequence[bool] | None = None,
    missing: int = 0,
    put_last: Sequence[bool] = (),
) -> list[Tally]:
    """Returns what a game adds to each seat's tally. `missing` is how many of its table had no seat.

    A seat that is `put_last`, because of its stand-in, gets nothing: not even a share of a tie for last.
    """
    forfeits = forfeits or [False] * len(places)
    scores = game_scores(places, forfeits)
    best = max((score for score in scores if score), default=None)
    tallies = []
    for score, ranked, forfeit in zip(
        scores, ranking_scores(places, forfeits, missing), forfeits, strict=True
    ):
        if score is None:
            counts = {"walkovers": 1}
        else:
            counts = {f"{_SCORE}{score}": 1, "wins": int(score == best), "forfeits": int(forfeit)}
        if ranked != score:
            counts |= {f"{_RANKED}{ranked}": 1} | ({} if score is None else {f"{_RANKED}{score}": -1})
        tallies.append(Tally(counts))
    for seat in compress(range(len(places)), put_last):
        tallies[seat] = Tally({f"{_SCORE}0": 1, "forfeits": int(forfeits[seat])})
    return tallies


def table_tallies(
    table: Sequence[str],
    seated: Sequence[str],
    places: Sequence[int],
    forfeits: Sequence[bool],
    put_last: Sequence[bool] = (),
) -> dict[str, Tally]:
    """Returns what one game adds to the tally of each entrant of its table, with a seat in it or not."""
    by_seat = game_tallies(places, forfeits, len(table) - len(seated), put_last)
    return dict.fromkeys(table, MISSED) | dict(zip(seated, by_seat, strict=True))


def undealt_tallies(table: Sequence[str], present: Container[str], games: int) -> dict[str, Tally]:
    """Returns the tallies for games that a table never had, since fewer than two of it were `present`."""
    return {
        entrant: Tally(dict.fromkeys((UNOPPOSED if entrant in present else MISSED).counts, games))
        for entrant in table
    }
