"""The bots that a learner plays against."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import deepcopy
from typing import Any

from mookao.json_values import Json, quote
from mookao.lab.match import Bot
from mookao.lab.players import house_bot, load_bot
from mookao.lab.processes.failure import BotFailed
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.watchdog import Watchdog
from mookao.rules.errors import InvalidInput

Opponent = str | Callable[..., Any]


class _Here:
    """A function or a class of the trainer's own, which runs in its process."""

    def __init__(self, code: Callable[..., Any]) -> None:
        self._code = code
        self._instance: Any = None
        self.events = getattr(code, "events", None) or "none"
        self.hears_end = isinstance(code, type) and hasattr(code, "finished")

    def sit_down(self, seed: int) -> None:
        self._instance = self._code() if isinstance(self._code, type) else None

    def play(self, hand: Json) -> object:
        return (self._code if self._instance is None else self._instance.play)(deepcopy(hand))

    def finished(self, hand: Json) -> None:
        self._instance.finished(deepcopy(hand))


def load_opponents(opponents: Sequence[Opponent], turn_seconds: float, processes: ExitStack) -> list[Bot]:
    """Those that are files or programs run until `processes` is closed. Raises InvalidInput."""
    bots: list[Bot] = []
    watchdog = None
    for opponent in opponents:
        if callable(opponent):
            bots.append(_Here(opponent))
        elif not isinstance(opponent, str):
            raise InvalidInput(f"An opponent is a bot's name, a function or a class, not {quote(opponent)}.")
        elif bot := house_bot(opponent):
            bots.append(bot)
        else:
            if watchdog is None:
                watchdog = processes.enter_context(Watchdog(processes.enter_context(reaping()).environment))
            try:
                bots.append(load_bot(opponent, "", watchdog, turn_seconds, has_keyboard=False))
            except BotFailed as failure:
                raise blame(opponent, failure) from None
    return bots


def name_of(opponent: Opponent) -> str:
    return opponent if isinstance(opponent, str) else getattr(opponent, "__name__", type(opponent).__name__)


def blame(name: str, failure: BotFailed) -> InvalidInput:
    return InvalidInput(f"The opponent {name} {failure.what}\n{failure.trace}".strip())
