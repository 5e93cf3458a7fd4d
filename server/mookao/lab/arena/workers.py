"""Plays a plan's deals in worker processes, so that referees and house bots use every core too.

Worker n of k plays every kth deal, so results, and the first failure, don't depend on k. A worker that
runs ahead blocks on its full pipe, so memory doesn't grow with the number of games.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Generator
from contextlib import closing, suppress

import msgspec

from mookao.lab.arena import worker
from mookao.lab.arena.plan import Plan
from mookao.lab.arena.reports import Failed, Played, Refused, Report, Stopped
from mookao.lab.players import find_bot
from mookao.lab.processes.reaper import Run, reaping
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.groups import end_within, how_it_ended, own_group
from mookao_sdk.interrupts import interruptibly

_EXIT_SECONDS = 3.0  # a worker ends its game, and then waits for its bots to exit
_HURRIED_SECONDS = 0.5
_decode = msgspec.json.Decoder(Report).decode


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_deals(plan: Plan, jobs: int) -> Generator[Played]:
    """Yields the deals in order. Raises Stopped or InvalidInput. Close it to stop early."""
    plan.check()
    jobs = min(jobs, plan.deals)
    with reaping() as run:
        for target in set(plan.bots):
            find_bot(target, run.folder)
        here = worker.reports(plan, range(plan.deals), run)
        with closing(here if jobs == 1 else _from_workers(plan, jobs, run)) as reports:
            for report in reports:
                if isinstance(report, Refused):
                    raise InvalidInput(report.why)
                if isinstance(report, Failed):
                    raise Stopped(report)
                yield report


def _from_workers(plan: Plan, jobs: int, run: Run) -> Generator[Report]:
    workers: list[subprocess.Popen[bytes]] = []
    seconds = _HURRIED_SECONDS
    try:
        for first in range(jobs):
            command = [sys.executable, "-P", "-m", worker.__name__, str(first), str(jobs), str(run.folder)]
            pipe = subprocess.PIPE
            workers.append(
                subprocess.Popen(command, stdin=pipe, stdout=pipe, env=run.environment, **own_group())
            )
        for process in workers:
            assert process.stdin is not None
            with suppress(OSError), process.stdin:
                process.stdin.write(msgspec.json.encode(plan))
        for deal in range(plan.deals):
            report = _next_report(workers[deal % jobs])
            seconds = _EXIT_SECONDS if isinstance(report, Played) else _HURRIED_SECONDS
            yield report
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


def _next_report(process: subprocess.Popen[bytes]) -> Report:
    assert process.stdout is not None
    if not (line := interruptibly(process.stdout.readline)).endswith(b"\n"):
        return Refused(f"A worker ended its process ({how_it_ended(process.wait())}).")
    report: Report = _decode(line)
    return report
