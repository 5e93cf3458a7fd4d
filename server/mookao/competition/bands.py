"""Gives a student a band, and says whether more games could change it.

Scores come by the round, since rounds are independent. The rule looks after `games`, and again each time
they have doubled. A band is wrong only if the student is on the wrong side of some mark, so the error rate
is shared out among all marks and all looks. It then holds whenever the student stops.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mookao.competition.intervals import mean_interval

ERROR_RATE = 0.05  # the most that a band is wrong and not borderline
_CAUTION = 2  # imagined games that went the other way, so that like results don't pass for certainty
_ROUNDING = 1e-12

Scores = NDArray[np.float64]  # one for each round


class Standing(NamedTuple):
    """A student against one mark, on the same deals."""

    mark: float
    difference: float
    margin: float
    is_clear: bool

    @property
    def is_reached(self) -> bool:
        return self.difference > -_ROUNDING


class Verdict(NamedTuple):
    band: int | None  # the index of the highest mark that is reached
    is_borderline: bool
    standings: list[Standing]


def looks(rounds: int, most_rounds: int) -> list[int]:
    """Returns the numbers of rounds after which a student may stop."""
    return [rounds, *looks(min(2 * rounds, most_rounds), most_rounds)] if rounds < most_rounds else [rounds]


def score_interval(scores: Scores, most_points: int) -> tuple[float, float]:
    """Returns the 95% interval. `most_points` are those of a whole round."""
    points = Counter(np.rint(scores * most_points).astype(int).tolist())
    return mean_interval({Fraction(taken, most_points): rounds for taken, rounds in points.items()})


def standard_error(squares: Scores | float, rounds: int, games_a_round: int) -> Scores:
    """`squares` is the sum of the rounds' squared distances from their mean."""
    return np.sqrt((squares + _CAUTION / games_a_round**2) / max(rounds - 1, _ROUNDING) / rounds)


class BandRule(NamedTuple):
    marks: Sequence[Scores | float]  # lowest first: a reference bot's scores, or a number
    looks: Sequence[int]
    games_a_round: int

    def judge(self, scores: Scores) -> Verdict:
        # A lone mark counts as two, so that no clear band has its mark inside the 95% interval.
        z = -NormalDist().inv_cdf(ERROR_RATE / (max(len(self.marks), 2) * len(self.looks)))
        standings = [self._against(mark, scores, z) for mark in self.marks]
        band = max((index for index, one in enumerate(standings) if one.is_reached), default=None)
        return Verdict(band, not all(one.is_clear for one in standings[band or 0 :]), standings)

    def is_enough(self, scores: Scores) -> bool:
        rounds = len(scores)
        return rounds == self.looks[-1] or (rounds in self.looks and not self.judge(scores).is_borderline)

    def _against(self, mark: Scores | float, scores: Scores, z: float) -> Standing:
        shared = mark[: len(scores)] if isinstance(mark, np.ndarray) else mark
        differences, rounds = scores - shared, len(scores)
        error = standard_error(float(differences.var()) * rounds, rounds, self.games_a_round)
        difference, margin = float(differences.mean()), min(z * float(error), 1.0)
        is_clear = abs(difference) > margin or not (isinstance(mark, np.ndarray) or mark)  # all reach 0
        return Standing(float(np.mean(shared)), difference, margin, is_clear)
