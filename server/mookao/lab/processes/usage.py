"""Watches what each bot's processes use together, which a limit on one process can't."""

import math
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache

import psutil

from mookao_sdk.bots.process import Process
from mookao_sdk.bots.watchdog import Watchdog

_TICK_SECONDS = 0.05
_SURVEY_SECONDS = 1.0
_LONGEST_EXCUSE = 30  # times a turn's own time
_SPARE_CPU_SECONDS = 5.0
_LOWEST_PRIORITY = 19
_LOW_MEMORY = 512 << 20

Family = list[psutil.Process]


@dataclass
class _LongTurn:
    asked_at: float
    looked_at: float
    cpu: float
    waited: float = 0.0  # for a core


def is_memory_low() -> bool:
    return _available_memory(int(time.monotonic() / _TICK_SECONDS)) < _LOW_MEMORY


@lru_cache(maxsize=1)
def _available_memory(_tick: int) -> int:
    return int(psutil.virtual_memory().available)


@contextmanager
def limiting_usage(watchdog: Watchdog, memory_mb: int) -> Iterator[None]:
    """A bot over its memory is stopped. One that takes more than one core in its turns gives way.

    The time that a bot spends waiting for a core doesn't count against its turn.
    """
    is_over = threading.Event()
    threading.Thread(
        target=_watch, args=(watchdog, memory_mb, is_over), name="mookao-usage", daemon=True
    ).start()
    try:
        yield
    finally:
        is_over.set()


def _watch(watchdog: Watchdog, memory_mb: int, is_over: threading.Event) -> None:
    families: dict[Process, Family] = {}
    whole: set[Process] = set()  # those that had started by the last survey
    turns: dict[Process, _LongTurn] = {}
    survey_at = time.monotonic() + _SURVEY_SECONDS
    try:
        while not is_over.wait(_TICK_SECONDS):
            now, processes = time.monotonic(), watchdog.processes
            slow = [process for process in processes if 0 < process.asked_at < now - _TICK_SECONDS]
            if now > survey_at or any(not one.is_starting and one not in whole for one in slow):
                whole = {process for process in processes if not process.is_starting}
                families, survey_at = _families(processes), now + _SURVEY_SECONDS
                for process, family in families.items():
                    _check(process, family, memory_mb)
            turns = {
                one: _excuse_waiting(one, families[one], turns.get(one)) for one in slow if one in families
            }
            watchdog.judged_until = now
    finally:
        watchdog.judged_until = math.inf


def _families(processes: Sequence[Process]) -> dict[Process, Family]:
    children = defaultdict(list)
    for found in psutil.process_iter(["ppid"]):
        children[found.info["ppid"]].append(found)
    ours = {child.pid: child for child in children[os.getpid()]}
    families = {process: [ours[process.pid]] if process.pid in ours else [] for process in processes}
    for family in families.values():
        for member in family:
            family += children.pop(member.pid, [])
    return families


def _excuse_waiting(process: Process, family: Family, turn: _LongTurn | None) -> _LongTurn:
    now, asked_at, cpu, wants_a_core = time.monotonic(), process.asked_at, 0.0, False
    for member in family:
        with suppress(psutil.Error), member.oneshot():
            cpu += sum(member.cpu_times()[:4])
            wants_a_core |= member.status() == psutil.STATUS_RUNNING
    if turn is None or turn.asked_at != asked_at:
        turn = _LongTurn(asked_at, asked_at, cpu)  # what it has used so far is not known, and not counted
    if wants_a_core:
        turn.waited += (now - turn.looked_at) - (cpu - turn.cpu)
    # Never beyond now, or a later and shorter turn would have the excuse too.
    until = min(now, asked_at + process.limit + min(turn.waited, _LONGEST_EXCUSE * process.limit))
    process.excused_until = max(process.excused_until, until)
    turn.looked_at, turn.cpu = now, cpu
    return turn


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
    """This is slower to read than RSS, but counts once what forked processes share."""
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
