"""The time that a bot's process has to load, and again for its first move, in which it may warm up."""

from dataclasses import dataclass

_TIMES_SLOWEST = 5
_SPARE_SECONDS = 2
# An earlier process may have played without doing what takes it long, such as loading a model.
_WARMING_SECONDS = 20


@dataclass
class StartTime:
    """All copies of a bot share one, so that a bot which hangs isn't waited for at every restart."""

    most: float
    slowest: float = 0.0  # that a start has needed
    has_played: bool = False
    has_hung: bool = False  # at a start

    def allowed(self, turn_seconds: float) -> float:
        if not (self.has_played or self.has_hung):
            return max(turn_seconds, self.most)
        more = _SPARE_SECONDS + _TIMES_SLOWEST * self.slowest + _WARMING_SECONDS * (not self.has_hung)
        return max(turn_seconds, min(self.most, turn_seconds + round(more)))
