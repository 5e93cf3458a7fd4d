"""Plays a plan's deals in worker processes, so that referees and house bots use every core too.

Worker n of k plays every kth deal, so results, and the first failure, don't depend on k. A worker that
runs ahead blocks on its full pipe, so memory doesn't grow with the number of games.
"""

import pickle
import subprocess
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress

from mookao.lab.arena import worker
from mookao.lab.arena.plan import Plan
from mookao.lab.arena.results import Played
from mookao.lab.players import notes_on
from mookao.lab.processes.reaper import Run, reaping
from mookao.lab.workers import next_message, start_worker
from mookao_sdk.bots.groups import end_within

_EXIT_SECONDS = 3.0  # a worker ends its game, and then waits for its bots to exit
_HURRIED_SECONDS = 0.5


def play_deals(plan: Plan, jobs: int, say: Callable[[str], None] = print) -> Generator[Played]:
    """Yields the deals in order. Raises Stopped or InvalidInput. Close it to stop early."""
    plan.check()
    jobs = min(jobs, plan.deals)
    with reaping() as run:
        for note in notes_on(dict.fromkeys(plan.bots), run.folder):
            say(note)
        here = worker.play_share(plan, range(plan.deals), run)
        with closing(here if jobs == 1 else _from_workers(plan, jobs, run)) as results:
            for result in results:
                if isinstance(result, Exception):
                    raise result
                yield result


def _from_workers(plan: Plan, jobs: int, run: Run) -> Generator[Played | Exception]:
    workers: list[subprocess.Popen[bytes]] = []
    seconds = _HURRIED_SECONDS
    try:
        for _ in range(jobs):
            workers.append(start_worker(worker.__name__, run))
        for first, process in enumerate(workers):
            assert process.stdin is not None
            with suppress(OSError), process.stdin:
                pickle.dump((plan, range(first, plan.deals, jobs), run), process.stdin)
        for deal in range(plan.deals):
            result = next_message(workers[deal % jobs])
            seconds = _EXIT_SECONDS if isinstance(result, Played) else _HURRIED_SECONDS
            yield result
    except KeyboardInterrupt:
        seconds = _HURRIED_SECONDS
        raise
    finally:
        until = time.monotonic() + seconds
        for process in workers:
            assert process.stdout is not None
            # In a thread, since on Windows it waits for a read that Ctrl-C has left behind.
            threading.Thread(target=process.stdout.close, daemon=True).start()
        for process in workers:
            end_within(process, max(0.0, until - time.monotonic()))
