"""A bot's process on the lab's clock, which is fair on a busy machine and may limit a whole game."""

from dataclasses import dataclass, replace
from typing import Any

from mookao.clock import now_ms
from mookao.json_values import encode_json
from mookao.lab.processes.fair_stopwatch import FairStopwatch
from mookao.rules.times import write_time
from mookao_sdk.bots.bot_process import BotProcess
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.watchdog import Watchdog


@dataclass
class Clock:
    """One seat's time in one game."""

    turn_seconds: float
    game_seconds: float | None = None
    used: float = 0.0  # counted only with `game_seconds`

    @property
    def seconds_left(self) -> float:
        """For the next move."""
        if self.game_seconds is None:
            return self.turn_seconds
        return max(0.0, min(self.turn_seconds, round(self.game_seconds - self.used, 3)))

    def show_in(self, hand: Any) -> None:
        hand["seconds_left"] = self.seconds_left
        hand["table"] = hand["table"] | {"deadline": write_time(now_ms() + round(self.seconds_left * 1000))}


class TimedBot(BotProcess):
    """Sitting down restarts its `clock`. Whoever gives it several games at once keeps a clock for each."""

    def __init__(self, launch: Launch, watchdog: Watchdog, clock: Clock, **settings: Any) -> None:
        super().__init__(launch, watchdog, clock.turn_seconds, encode=encode_json, **settings)
        self.clock = clock

    def sit_down(self, seed: int) -> None:
        super().sit_down(seed)
        self.clock = replace(self.clock, used=0.0)

    def play(self, hand: Any) -> Any:
        clock = self.clock
        self.turn_seconds = clock.seconds_left
        if clock.game_seconds is None:
            return super().play(hand)
        out_of_time = f"used up its {clock.game_seconds:g} s for the whole game."
        if not clock.seconds_left:
            raise BotFailed(out_of_time, cause="game_seconds")
        self.start()
        clock.show_in(hand)
        is_charged = self.has_answered  # the first answer has the time for loading
        try:
            return super().play(hand)
        except BotFailed as failure:
            if is_charged and self._watch.is_late and self.turn_seconds < clock.turn_seconds:
                raise BotFailed(out_of_time, failure.trace, failure.has_ended, "game_seconds") from None
            raise
        finally:
            if is_charged:
                watch = self._watch
                clock.used += watch.limit if watch.is_late else watch.read(has_answered=True)

    def finished(self, hand: Any) -> None:
        self.turn_seconds = self.clock.turn_seconds
        super().finished(hand)

    def _stopwatch(self, limit: float, pid: int) -> FairStopwatch:
        self._watch = FairStopwatch(limit, pid, is_exact=self.clock.game_seconds is not None)
        return self._watch
