"""Watches what each bot's processes use together, which a limit on one process can't."""

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import psutil

from mookao.lab.processes.process import Process
from mookao.lab.processes.watchdog import Watchdog

_TICK_SECONDS = 1.0
_SPARE_CPU_SECONDS = 5.0
_LOWEST_PRIORITY = 19


@contextmanager
def limiting_usage(watchdog: Watchdog, memory_mb: int) -> Iterator[None]:
    """A bot over its memory is stopped. One that takes more than one core in its turns gives way."""
    is_over = threading.Event()

    def watch() -> None:
        while not is_over.wait(_TICK_SECONDS):
            children = defaultdict(list)
            for found in psutil.process_iter(["ppid"]):
                children[found.info["ppid"]].append(found)
            ours = {child.pid: child for child in children[os.getpid()]}
            for process in watchdog.processes:
                family = [ours[process.pid]] if process.pid in ours else []
                for member in family:
                    family += children.pop(member.pid, [])
                _check(process, family, memory_mb)

    threading.Thread(target=watch, name="mookao-usage", daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def _check(process: Process, family: Sequence[psutil.Process], memory_mb: int) -> None:
    memory, cpu = 0, 0.0
    for member in family:
        with suppress(psutil.Error):
            memory += member.memory_info().rss
            cpu += sum(member.cpu_times()[:4])
    if memory > memory_mb << 20 and sum(map(_share_of_memory, family)) > memory_mb << 20:
        process.stop(f"used more than {memory_mb:,} MB of memory, and was stopped.")
    asked_at = process.asked_at
    if cpu > process.seconds_asked + (asked_at and time.monotonic() - asked_at) + _SPARE_CPU_SECONDS:
        for member in family:
            with suppress(psutil.Error, OSError):
                _give_way(member)


def _share_of_memory(member: psutil.Process) -> int:
    """Slower to read, but it counts once what forked processes share."""
    with suppress(psutil.Error, AttributeError):
        return int(member.memory_full_info().pss)
    with suppress(psutil.Error):
        return int(member.memory_info().rss)
    return 0


def _give_way(member: psutil.Process) -> None:
    if sys.platform == "win32":
        member.nice(psutil.IDLE_PRIORITY_CLASS)
    elif sys.platform == "linux":
        for thread in member.threads():  # here each has a priority of its own
            os.setpriority(os.PRIO_PROCESS, thread.id, _LOWEST_PRIORITY)
    else:
        member.nice(_LOWEST_PRIORITY)
