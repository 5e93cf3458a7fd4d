"""The axis along which scores are drawn, and how finely they are written."""

import math
from collections.abc import Iterable

from mookao.json_values import Json

_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2)
_MOST_STEPS = 6  # their labels must fit a phone
_MARGIN = 0.01


class Scale:
    """Spans just the values, since intervals are narrow."""

    def __init__(self, values: Iterable[float]) -> None:
        known = list(values) or [0, 1]
        self._low, self._high = max(0, min(known) - _MARGIN), min(1, max(known) + _MARGIN)
        step = next(step for step in _STEPS if (self._high - self._low) / step <= _MOST_STEPS)
        self.ticks = [n * step for n in range(math.ceil(self._low / step), math.floor(self._high / step) + 1)]

    def share(self, value: float) -> float:
        return (value - self._low) / (self._high - self._low)

    def x(self, value: float) -> str:
        """This is a percentage, so that a drawing stretches and its dots and letters don't."""
        return f"{self.share(value):.2%}"


def digits_for(student: Json) -> int:
    """Returns enough decimals of a percentage that a score which misses a mark doesn't seem to equal it."""
    missed = [-100 * mark["difference"] for mark in student["marks"] or () if not mark["reached"]]
    return next((digits for digits in (1, 2, 3) if all(gap > 10**-digits for gap in missed)), 4)
