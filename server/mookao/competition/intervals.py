"""Says how sure a mean score is."""

from collections.abc import Mapping
from fractions import Fraction
from math import sqrt

Z_95 = 1.959963984540054  # the normal distribution's 97.5th percentile
_CAUTION = 4  # imagined all-or-nothing games, so that a few like results don't pass for steadiness


def mean_score(scores: Mapping[Fraction, int]) -> Fraction | None:
    games = sum(scores.values())
    return Fraction(sum(score * count for score, count in scores.items()), games) if games else None


def mean_interval(scores: Mapping[Fraction, int]) -> tuple[float, float]:
    """Returns a 95% interval for the true mean, from how often each score came up (a Counter will do).

    With wins and losses alone it is Wilson's interval with continuity correction. Scores in between vary
    less than that, so each game then counts as more than one trial. With no games it is (0, 1).
    """
    games, mean = sum(scores.values()), mean_score(scores)
    if mean is None:
        return 0.0, 1.0
    trials = Fraction(games)
    # For a score x in [0, 1], the variance is mean * (1 - mean) less the mean of x * (1 - x).
    if steadiness := sum(score * (1 - score) * count for score, count in scores.items()):
        trials /= 1 - steadiness / ((games + _CAUTION) * mean * (1 - mean))
    return _lower_bound(mean, trials), 1 - _lower_bound(1 - mean, trials)


def _lower_bound(mean: Fraction, trials: Fraction) -> float:
    share, n = float(mean - 1 / (2 * trials)), float(trials)
    if share <= 0:
        return 0.0
    z2 = Z_95 * Z_95
    return (2 * n * share + z2 - Z_95 * sqrt(z2 + 4 * n * share * (1 - share))) / (2 * (n + z2))
