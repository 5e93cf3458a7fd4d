"""Starts a command's bots, stops those that are late, and ends them all at the end."""

import math
import threading
import time
from collections.abc import Mapping
from typing import Self

from mookao.lab.processes.launch import Launch
from mookao.lab.processes.process import Log, Process

_TICK_SECONDS = 0.02
_STACK_SECONDS = 3.0  # for a Python bot to say where it was, even if it must wait for a core
_HURRIED_EXIT_SECONDS = 0.5
_EXIT_SECONDS = 2.0  # for a bot's own work at exit, such as saving what it has learnt


class Closed(Exception):
    """The command is ending, so no bot is started any more."""


class Watchdog:
    def __init__(self, environment: Mapping[str, str]) -> None:
        # Without a fixed hash seed, a set of cards has another order in each process.
        self._environment = {**environment, "PYTHONHASHSEED": "0"}
        self._processes: set[Process] = set()
        self._lock, self._is_closed = threading.Lock(), threading.Event()
        self.judged_until = math.inf  # whoever excuses bots keeps this at when it last looked

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, name="mookao-watchdog", daemon=True).start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.end_all(is_hurried=kind is KeyboardInterrupt)
        for process in self.processes:
            self.close(process)

    @property
    def processes(self) -> list[Process]:
        with self._lock:
            return list(self._processes)

    def start(self, launch: Launch, log: Log | None, has_keyboard: bool = False) -> Process:
        with self._lock:
            if self._is_closed.is_set():
                raise Closed
            self._processes.add(process := Process(launch, self._environment, log, has_keyboard))
        return process

    def close(self, process: Process) -> None:
        with self._lock:
            self._processes.discard(process)
        process.close()

    def end_all(self, is_hurried: bool) -> None:
        """Any thread that is asking a bot is set free."""
        self._is_closed.set()
        processes, until = (
            self.processes,
            time.monotonic() + (_HURRIED_EXIT_SECONDS if is_hurried else _EXIT_SECONDS),
        )
        for process in processes:
            process.end_input()
        for process in processes:
            process.has_ended.wait(max(0.0, until - time.monotonic()))
            process.stop("was stopped.")

    def _watch(self) -> None:
        now = time.monotonic()
        while not self._is_closed.wait(_TICK_SECONDS):
            before, now = now, time.monotonic()
            for process in self.processes:
                if now - before > 1:  # this command was suspended, which is no bot's fault
                    process.excused_until = now + min(process.limit, 10)
                elif min(now, self.judged_until) > (deadline := max(process.deadline, process.excused_until)):
                    unit = "second" if process.limit == 1 else "seconds"
                    why = f"was still running after {process.limit:g} {unit}, and was stopped."
                    if not process.launch.is_python or now > deadline + _STACK_SECONDS:
                        process.stop(why)
                    elif not process.stopped_for:
                        process.interrupt(why)
