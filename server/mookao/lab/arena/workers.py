"""Plays a plan's deals in worker processes, so that referees and house bots use every core too."""

from collections.abc import Callable, Generator
from functools import partial

from mookao.lab.arena.plan import Plan
from mookao.lab.arena.results import Played
from mookao.lab.arena.worker import play_share
from mookao.lab.players import notes_on
from mookao.lab.processes.reaper import reaping
from mookao.lab.sharing import share_out


def play_deals(plan: Plan, jobs: int, say: Callable[[str], None] = print) -> Generator[Played]:
    """Yields the deals in order. Raises Stopped or InvalidInput. Close it to stop early."""
    plan.check()
    with reaping() as run:
        for note in notes_on(dict.fromkeys(plan.bots), run.folder):
            say(note)
        yield from share_out(partial(play_share, plan, run), range(plan.deals), jobs, run)
