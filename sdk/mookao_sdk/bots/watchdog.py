"""Starts a command's bots, stops those that are late, and ends them all when the command ends."""

import threading
import time
from collections.abc import Mapping
from typing import Self

from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.process import Log, Process

_TICK_SECONDS = 0.02
_STACK_SECONDS = 3.0  # for a Python bot to say where it was, even if it must wait for a core
_EXIT_SECONDS = 2.0  # for a bot's own work at exit, such as saving what it has learnt


class Closed(BaseException):
    """The command is ending. Like a cancellation, that is no bot's fault, and no error to report."""


class Watchdog:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.exit_seconds = _EXIT_SECONDS
        # Without a fixed hash seed, a set of cards has another order in each process.
        self._environment = {**environment, "PYTHONHASHSEED": "0"}
        self._processes: set[Process] = set()
        self._lock, self._is_closed = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, name="mookao-watchdog", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.end_all()
        finally:  # after a second Ctrl-C too
            for process in self.processes:
                self.close(process)

    def raise_if_closed(self) -> None:
        if self._is_closed.is_set():
            raise Closed

    @property
    def processes(self) -> list[Process]:
        with self._lock:
            return list(self._processes)

    def start(self, launch: Launch, log: Log | None, has_keyboard: bool = False) -> Process:
        with self._lock:
            self.raise_if_closed()
            self._processes.add(process := Process(launch, self._environment, log, has_keyboard))
        return process

    def close(self, process: Process) -> None:
        with self._lock:
            self._processes.discard(process)
        process.close()

    def end_all(self) -> None:
        """Any thread that is asking a bot gets Closed."""
        self._is_closed.set()
        processes, until = self.processes, time.monotonic() + self.exit_seconds
        for process in processes:
            process.end_input()
        for process in processes:
            process.has_ended.wait(max(0.0, until - time.monotonic()))
            process.stop("was stopped.")

    def _watch(self) -> None:
        while not self._is_closed.wait(_TICK_SECONDS):
            for process in self.processes:
                watch = process.stopwatch
                if watch is None:
                    continue
                if watch.is_late:
                    if time.monotonic() > watch.found_late_at + _STACK_SECONDS:
                        process.stop("")
                elif watch.read() > watch.limit and process.stopwatch is watch:
                    watch.found_late_at = time.monotonic()
                    unit = "second" if watch.limit == 1 else "seconds"
                    why = f"was still running after {watch.limit:g} {unit}, and was stopped."
                    (process.interrupt if process.launch.is_python else process.stop)(why)
