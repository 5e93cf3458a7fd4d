"""How long the bot takes over a move, and what to tell its author when that costs turns."""

import math
import time
from collections import deque

from mookao_sdk.retries import log

_REMEMBERED = 20
_ENOUGH_TO_TELL = 3
_QUIET_SECONDS = 60
_LOAD = 0.8  # the share of a turn's time that can be planned for


class Pace:
    def __init__(self, threads: int) -> None:
        self.usual = math.inf  # three decisions in four take no longer
        self.quickest = 0.0
        self._threads = threads
        self._recent: deque[float] = deque(maxlen=_REMEMBERED)
        self._missed, self._told_at = 0, -math.inf

    def took(self, seconds: float) -> None:
        self._recent.append(seconds)
        ordered = sorted(self._recent)
        self.usual = ordered[len(ordered) * 3 // 4]
        self.quickest = ordered[0] if len(ordered) >= _ENOUGH_TO_TELL else 0.0

    def missed(self, game_id: str, turn_seconds: float, games: int) -> None:
        self._missed += 1
        if time.monotonic() > self._told_at + _QUIET_SECONDS:
            self._told_at = time.monotonic()
            advice = self._advice(turn_seconds, games)
            log.warning("Game %s: too late for a turn (%d so far). %s", game_id, self._missed, advice)

    def _advice(self, turn_seconds: float, games: int) -> str:
        at_once = int(_LOAD * turn_seconds / max(self.usual, 1e-6))
        if math.isinf(self.usual) or games <= at_once * self._threads:
            return "One decision, or the network, was slower than usual."
        facts = f"A move takes the bot about {self.usual:.2g} s, and a turn has {turn_seconds:.2g} s."
        if self.usual > turn_seconds * _LOAD:
            return f"{facts} It must decide sooner: see the Hand's seconds_left."
        most = at_once * self._threads
        return (
            f"{facts} That is enough for {most} of its {games} games at once. Decide more at once with "
            f"--threads {math.ceil(games / at_once)}, or play fewer: --parallel {most}, or in tournaments "
            f"--max-games {most}."
        )
