"""The bots that a user names: house bots, and all that the SDK can find."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from mookao.bots import ismcts
from mookao.bots.house import HOUSE_BOTS, HouseBot
from mookao.json_values import quote
from mookao.lab.match import Bot, random_seed
from mookao.lab.processes.reaper import Run
from mookao.lab.processes.timed_bot import Clock, TimedBot
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots import finding
from mookao_sdk.bots.bot_process import LOAD_SECONDS, STDIN
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.pool import Pool
from mookao_sdk.bots.python.errors import NoSuchBot

MAX_ITERATIONS = 1_000_000


def house_bot(name: str) -> HouseBot | None:
    """`ismcts:2000` is ismcts with that many iterations."""
    base, _, effort = name.partition(":")
    if base != "ismcts" or not effort:
        return HOUSE_BOTS.get(name)
    if not (effort.isdecimal() and len(effort) < 9 and 1 <= int(effort) <= MAX_ITERATIONS):
        raise InvalidInput(f"ismcts takes 1 to {MAX_ITERATIONS:,} iterations, not {quote(effort)}.")
    return replace(HOUSE_BOTS[base], choose=partial(ismcts.choose, iterations=int(effort)))


def notes_on(targets: Iterable[str], scratch: Path) -> list[str]:
    """Says which file starts a bot, where its folder has another that might have. Raises InvalidInput."""
    found = {target: find_bot(target, scratch) for target in targets}
    return [f"{target}: {bot.note}" for target, bot in found.items() if isinstance(bot, Launch) and bot.note]


def find_bot(target: str, scratch: Path) -> HouseBot | Launch:
    """Raises InvalidInput if it can't be a bot."""
    try:
        return house_bot(target) or finding.find_bot(
            target, scratch, f"a house bot ({', '.join(HOUSE_BOTS)}), "
        )
    except NoSuchBot as refusal:
        raise InvalidInput(str(refusal)) from None


@contextmanager
def own_bots(
    run: Run, seed: str, clock: Clock, has_keyboard: bool = False, load_seconds: float = LOAD_SECONDS
) -> Iterator[Callable[[str], Bot]]:
    """Gives what loads the user's own bots, which get no sandbox. It raises InvalidInput or BotFailed."""

    def load(target: str) -> Bot:
        if isinstance(found := find_bot(target, run.folder), HouseBot):
            return found
        streams = [STDIN] if has_keyboard else []
        bot = TimedBot(found, pool, clock, streams=streams, seed=random_seed(seed), load_seconds=load_seconds)
        try:
            bot.load()
        except NoSuchBot as refusal:
            raise InvalidInput(str(refusal)) from None
        return bot

    with Pool(run.environment) as pool:
        yield load
