"""Loading a bot for a command that plays one game."""

import click

from mookao.cli.terminal import printable
from mookao.lab.match import Bot
from mookao.lab.players import load_bot
from mookao.lab.processes.failure import BotFailed
from mookao.lab.processes.watchdog import Watchdog
from mookao.rules.errors import InvalidInput


def load(target: str, seed: str, watchdog: Watchdog, turn_seconds: float) -> Bot:
    """It has the keyboard, so breakpoint() works."""
    try:
        return load_bot(target, seed, watchdog, turn_seconds, has_keyboard=True)
    except BotFailed as failure:
        raise blame(target, failure) from None
    except InvalidInput as refusal:
        raise click.ClickException(printable(refusal)) from None


def blame(name: str, failure: BotFailed) -> click.ClickException:
    lines = [f"{name} {failure.what}", *failure.trace.splitlines()]
    return click.ClickException("\n".join(map(printable, lines)))
