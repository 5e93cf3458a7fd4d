"""Does an exam's jobs, one after another, with a referee of its own. `workers` starts this as a module."""

import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mookao.lab.grading.table import OpponentFailed
from mookao.lab.processes.running import Running, running_bots
from mookao.rules.errors import InvalidInput

# It is given the way to run bots, and a function to tell how many games it has played. It must pickle.
Job = Callable[[Running, Callable[[int], None]], Any]

_TELL_EVERY_SECONDS = 0.2


def _work() -> None:
    """For each job, it sends some numbers of games, and then the result or an error."""
    told_at = 0.0

    def send(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    def tell_played(games: int) -> None:
        nonlocal told_at
        if time.monotonic() > told_at + _TELL_EVERY_SECONDS:
            told_at = time.monotonic()
            send(games)

    with running_bots(*pickle.load(sys.stdin.buffer)) as running:
        while True:
            job: Job = pickle.load(sys.stdin.buffer)
            try:
                send(job(running, tell_played))
            except (InvalidInput, OpponentFailed) as error:
                send(error)


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # the command has ended
        _work()
