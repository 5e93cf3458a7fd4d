"""An entrant's results so far, as counters that add up the same in any order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from mookao.competition.intervals import mean_interval
from mookao.competition.scoring import game_scores

_SCORE = "score:"


@dataclass(frozen=True)
class Tally:
    """Add a game's tally to count it, and subtract it to void it.

    `counts` is the stored form: `wins`, `forfeits`, `walkovers`, `faults`, `timeouts`, and a counter such as
    `score:2/3` for each score that came up. A store can add them field by field, and there are no more of
    them after 10,000 games than there are possible scores.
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
        """The games that count in the mean: forfeits do, walkovers don't."""
        return sum(self._scores.values())

    @property
    def wins(self) -> int:
        """First places, shared ones included, among two or more who played."""
        return self.counts.get("wins", 0)

    @property
    def forfeits(self) -> int:
        return self.counts.get("forfeits", 0)

    @property
    def walkovers(self) -> int:
        """Games that everyone else forfeited."""
        return self.counts.get("walkovers", 0)

    @property
    def faults(self) -> int:
        """Fallback moves. They change no rank."""
        return self.counts.get("faults", 0)

    @property
    def timeouts(self) -> int:
        """Turns lost to the clock."""
        return self.counts.get("timeouts", 0)

    @cached_property
    def score(self) -> Fraction | None:
        if not self.games:
            return None
        return Fraction(sum(score * count for score, count in self._scores.items()), self.games)

    @cached_property
    def interval(self) -> tuple[float, float]:
        return mean_interval(self._scores)

    @cached_property
    def merit(self) -> tuple[Fraction, int, int]:
        """Greater is better: the score (none is below 0), then more wins, then fewer forfeits."""
        return Fraction(-1) if self.score is None else self.score, self.wins, -self.forfeits

    @cached_property
    def _scores(self) -> dict[Fraction, int]:
        return {
            Fraction(key.removeprefix(_SCORE)): count
            for key, count in self.counts.items()
            if key.startswith(_SCORE)
        }


Tallies = Mapping[str, Tally]
"""By entrant id. An entrant who is left out has no games."""

NO_GAMES = Tally()


def game_tallies(places: Sequence[int], forfeits: Sequence[bool] | None = None) -> list[Tally]:
    """What one game adds to each seat's tally."""
    scores = game_scores(places, forfeits)
    best = max((score for score in scores if score), default=None)
    return [
        Tally({"walkovers": 1})
        if score is None
        else Tally({f"{_SCORE}{score}": 1, "wins": int(score == best), "forfeits": int(forfeit)})
        for score, forfeit in zip(scores, forfeits or [False] * len(places), strict=True)
    ]
