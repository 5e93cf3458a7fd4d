"""A sequential probability ratio test on the mean score of a deal.

It weighs "the mean is 1/2" against "the mean is 1/2 + margin". Nothing is assumed about how scores spread:
under each hypothesis, the likelihood is that of the likeliest distribution on [0, 1] with that mean.
"""

from collections import Counter
from math import log, log1p
from typing import Literal

Verdict = Literal["better", "not_better", "undecided"]
EVEN = 0.5


class Sprt:
    """`alpha` is the chance of "better" for an equal bot; `beta` of "not_better" for one a margin ahead."""

    def __init__(self, margin: float, alpha: float, beta: float) -> None:
        self.bounds = (log(beta / (1 - alpha)), log((1 - beta) / alpha))
        self.llr = 0.0  # the log of the likelihood ratio
        self._counts: Counter[float] = Counter()
        self._even, self._ahead = _Hypothesis(EVEN), _Hypothesis(EVEN + margin)

    def add(self, score: float) -> Verdict:
        self._counts[score] += 1
        self.llr = self._even.misfit(self._counts) - self._ahead.misfit(self._counts)
        return self.verdict

    @property
    def verdict(self) -> Verdict:
        low, high = self.bounds
        return "better" if self.llr >= high else "not_better" if self.llr <= low else "undecided"


class _Hypothesis:
    def __init__(self, mean: float) -> None:
        self._mean = mean
        self._tilt = 0.0  # kept, since one more score moves it little

    def misfit(self, counts: Counter[float]) -> float:
        """The log-likelihood that is lost by insisting on this mean.

        That is the maximum over t of the sum of log(1 + t * (score - mean)), where t keeps every score in
        [0, 1] possible. The sum is concave in t: Newton's method finds it, within a bracket.
        """
        gaps = [(score - self._mean, count) for score, count in counts.items()]
        low, high, tilt = -1 / (1 - self._mean), 1 / self._mean, self._tilt
        low, high = low + 1e-9, high - 1e-9
        for _ in range(100):
            slope = curve = 0.0
            for gap, count in gaps:
                term = gap / (1 + tilt * gap)
                slope += count * term
                curve += count * term * term
            low, high = (tilt, high) if slope > 0 else (low, tilt)
            if slope * slope <= 1e-8 * curve or high - low < 1e-8:
                break
            tilt += slope / curve
            if not low < tilt < high:
                tilt = (low + high) / 2
        self._tilt = tilt
        return sum([count * log1p(tilt * gap) for gap, count in gaps])
