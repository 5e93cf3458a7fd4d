"""Shares a list of work out among processes, and gives the results in order. Each runs this module.

Worker n of k does every kth item, so results, and the first failure, don't depend on k. A worker that
runs ahead blocks on its full pipe, so memory doesn't grow with the number of items.
"""

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from typing import TypeVar

from mookao.lab.processes.reaper import Run
from mookao.lab.workers import next_message, start_worker
from mookao_sdk.bots.groups import end_within

T = TypeVar("T")
R = TypeVar("R")
# It yields a result for each of its items, or else the error that ends the run. It must pickle.
Work = Callable[[Sequence[T]], Generator[R | Exception]]

_EXIT_SECONDS = 3.0  # a worker ends its item, and then waits for its bots to exit
_HURRIED_SECONDS = 0.5


def share_out(work: Work[T, R], items: Sequence[T], jobs: int, run: Run) -> Generator[R]:
    """Close it to stop early."""
    jobs = min(jobs, len(items))
    with closing(work(items) if jobs <= 1 else _from_workers(work, items, jobs, run)) as results:
        for result in results:
            if isinstance(result, Exception):
                raise result
            yield result


def _from_workers(work: Work[T, R], items: Sequence[T], jobs: int, run: Run) -> Generator[R | Exception]:
    workers: list[subprocess.Popen[bytes]] = []
    seconds = _HURRIED_SECONDS
    try:
        for _ in range(jobs):
            workers.append(start_worker(__name__, run))
        for first, process in enumerate(workers):
            assert process.stdin is not None
            with suppress(OSError), process.stdin:
                pickle.dump((work, items[first::jobs]), process.stdin)
        for index in range(len(items)):
            result = next_message(workers[index % jobs])
            seconds = _HURRIED_SECONDS if isinstance(result, Exception) else _EXIT_SECONDS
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


def _work() -> None:
    """It goes on until the command closes its output."""
    work, items = pickle.load(sys.stdin.buffer)
    with closing(work(items)) as results, suppress(OSError), open(1, "wb", closefd=False) as pipe:
        for result in results:
            pickle.dump(result, pipe)
            pipe.flush()


if __name__ == "__main__":
    _work()
