"""The bots that a learner plays against."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import deepcopy
from typing import Any

from mookao.json_values import Json, quote
from mookao.lab.match import Bot
from mookao.lab.players import house_bot, own_bots
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.timed_bot import Clock
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.python.calling import SeatedBot

Opponent = str | Callable[..., Any]


class InProcess:
    """A `Player` for a function or a class of the trainer's own, which runs in the trainer's process."""

    def __init__(self, code: Callable[..., Any]) -> None:
        self._code, self.events = code, getattr(code, "events", None) or "none"
        self.hears_end = isinstance(code, type) and hasattr(code, "finished")

    def sit_down(self, seed: int) -> None:
        self._bot = SeatedBot(self._code)
        self._bot.begin()

    def play(self, hand: Json) -> object:
        return self._bot.play(deepcopy(hand))

    def finished(self, hand: Json) -> None:
        self._bot.finished(deepcopy(hand))


def load_opponents(opponents: Sequence[Opponent], turn_seconds: float, processes: ExitStack) -> list[Bot]:
    """Opponents that are files or programs run until `processes` is closed. Raises InvalidInput."""
    bots: list[Bot] = []
    load = None
    for opponent in opponents:
        if callable(opponent):
            bots.append(InProcess(opponent))
        elif not isinstance(opponent, str):
            raise InvalidInput(f"An opponent is a bot's name, a function or a class, not {quote(opponent)}.")
        elif bot := house_bot(opponent):
            bots.append(bot)
        else:
            load = load or processes.enter_context(
                own_bots(processes.enter_context(reaping()), "", Clock(turn_seconds))
            )
            try:
                bots.append(load(opponent))
            except BotFailed as failure:
                raise blame(opponent, failure) from None
    return bots


def name_of(opponent: Opponent) -> str:
    return opponent if isinstance(opponent, str) else getattr(opponent, "__name__", type(opponent).__name__)


def blame(name: str, failure: BotFailed) -> InvalidInput:
    return InvalidInput(f"The opponent {name} {failure.what}\n{failure.trace}".strip())
