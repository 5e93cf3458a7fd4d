"""Loading bots for a command that plays one game."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from mookao.cli.terminal import printable, warn
from mookao.lab.match import Bot
from mookao.lab.players import notes_on, own_bots
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.timed_bot import Clock
from mookao_sdk.bots.faults import BotFailed


@contextmanager
def loaded(targets: Sequence[str], seed: str, turn_seconds: float) -> Iterator[list[Bot]]:
    """The bots have the keyboard, so breakpoint() works."""
    with reaping() as run, own_bots(run, seed, Clock(turn_seconds), has_keyboard=True) as load:
        for note in notes_on(dict.fromkeys(targets), run.folder):
            warn(note)
        bots = []
        for target in targets:
            try:
                bots.append(load(target))
            except BotFailed as failure:
                raise blame(target, failure) from None
        yield bots


def blame(name: str, failure: BotFailed) -> click.ClickException:
    lines = [f"{name} {failure.what}", *failure.trace.splitlines()]
    return click.ClickException("\n".join(map(printable, lines)))
