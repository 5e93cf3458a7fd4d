"""Shares an exam's jobs among worker processes, so that referees and house bots use every core too."""

import pickle
import queue
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Self

from mookao.lab.grading import worker
from mookao.lab.grading.worker import Job
from mookao.lab.processes.reaper import Run
from mookao.lab.processes.running import Limits
from mookao.lab.workers import next_message, start_worker
from mookao_sdk.bots.groups import end_within
from mookao_sdk.interrupts import interruptibly


class Workers:
    """Each starts when it is first needed. When this is left, all have ended."""

    def __init__(self, run: Run, limits: Limits, most: int) -> None:
        self._run, self._limits, self._most = run, limits, most
        self._processes: list[subprocess.Popen[bytes]] = []
        self._jobs: queue.SimpleQueue[tuple[str, Job]] = queue.SimpleQueue()
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            end_within(process, 0)

    def do(self, jobs: Mapping[str, Job], on_played: Callable[[str, int], None]) -> Iterator[tuple[str, Any]]:
        """Yields each job's key and result as it ends. Raises what a job has raised."""
        for job in jobs.items():
            self._jobs.put(job)
        while len(self._processes) < min(self._most, len(jobs)):
            self._processes.append(process := start_worker(worker.__name__, self._run))
            threading.Thread(target=self._feed, args=(process,), daemon=True).start()
        for _ in jobs:
            while isinstance((message := interruptibly(self._messages.get))[1], int):
                on_played(*message)
            if isinstance(message[1], Exception):
                raise message[1]
            yield message

    def _feed(self, process: subprocess.Popen[bytes]) -> None:
        def send(message: object) -> None:
            assert process.stdin is not None
            with suppress(OSError):  # it has ended, which reading shows
                pickle.dump(message, process.stdin)
                process.stdin.flush()

        send((self._run, self._limits))
        while process.poll() is None:
            key, job = self._jobs.get()
            send(job)
            while isinstance(message := next_message(process), int):
                self._messages.put((key, message))
            self._messages.put((key, message))
