"""The axis along which scores are drawn."""

import math
from collections.abc import Iterable

_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2)
_MOST_STEPS = 6  # their labels must fit a phone


class Scale:
    """Spans the values, from one round number to another."""

    def __init__(self, values: Iterable[float]) -> None:
        known = list(values) or [0, 1]
        for step in _STEPS:
            first = math.floor(min(known) / step)
            last = max(math.ceil(max(known) / step), first + 1)
            if last - first <= _MOST_STEPS:
                break
        self.ticks = [number * step for number in range(first, last + 1)]

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def x(self, value: float) -> str:
        """This is a percentage, so that a drawing stretches and its dots and letters don't."""
        return f"{self.share(value):.2%}"
