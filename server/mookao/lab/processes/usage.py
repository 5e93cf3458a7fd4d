"""Watches what each bot's processes use together, which a limit on one process can't."""

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import psutil

from mookao.lab.processes import procfs
from mookao.lab.processes.sandbox import SCRATCH_FOLDERS, Enclosed
from mookao_sdk.bots.process import Process
from mookao_sdk.bots.watchdog import Watchdog

_TICK_SECONDS = 0.1
_SURVEY_SECONDS = 1.0
_SPARE_CPU_SECONDS = 5.0
_LOWEST_PRIORITY = 19
_LOW_MEMORY = 512 << 20

Family = Sequence[psutil.Process]


def is_memory_low() -> bool:
    return _available_memory(int(time.monotonic() / _TICK_SECONDS)) < _LOW_MEMORY


@lru_cache(maxsize=1)
def _available_memory(_tick: int) -> int:
    return int(psutil.virtual_memory().available)


@contextmanager
def limiting_usage(watchdog: Watchdog, memory_mb: int) -> Iterator[None]:
    """A bot over its memory is stopped. One that takes more than one core in its turns gives way."""
    is_over = threading.Event()
    threading.Thread(
        target=_watch, args=(watchdog, memory_mb, is_over), name="mookao-usage", daemon=True
    ).start()
    try:
        yield
    finally:
        is_over.set()


def _watch(watchdog: Watchdog, memory_mb: int, is_over: threading.Event) -> None:
    survey_at = time.monotonic() + _SURVEY_SECONDS
    while not is_over.wait(_TICK_SECONDS):
        now, processes = time.monotonic(), watchdog.processes
        if now > survey_at:
            survey_at = now + _SURVEY_SECONDS
            for process, family in _families(processes).items():
                _check_memory(process, family, memory_mb)
                _check_cpu(process, family)
            continue
        for process in processes:  # one that is thinking can fill a gigabyte between two surveys
            if _seconds_in_turn(process) > _TICK_SECONDS:
                with suppress(psutil.Error):
                    _check_memory(process, [*map(psutil.Process, procfs.family(process.pid))], memory_mb)


def _seconds_in_turn(process: Process) -> float:
    return time.monotonic() - watch.began if (watch := process.stopwatch) else 0.0


def _families(processes: Sequence[Process]) -> dict[Process, list[psutil.Process]]:
    children = defaultdict(list)
    for found in psutil.process_iter(["ppid"]):
        children[found.info["ppid"]].append(found)
    ours = {child.pid: child for child in children[os.getpid()]}
    families = {process: [ours[process.pid]] if process.pid in ours else [] for process in processes}
    for family in families.values():
        for member in family:
            family += children.pop(member.pid, [])
    return families


def _check_memory(process: Process, family: Family, memory_mb: int) -> None:
    # bubblewrap's processes come first, and may see this machine's own /tmp.
    own = family[process.launch.wrappers :] if isinstance(process.launch, Enclosed) else family
    files = sum(dict(file for member in own for file in procfs.memory_files(member.pid)).values())
    if own and isinstance(process.launch, Enclosed):
        files += sum(procfs.bytes_in_mount(own[0].pid, folder) for folder in SCRATCH_FOLDERS)
    resident = list(map(_resident, own))
    if sum(resident) + files <= memory_mb << 20:
        return
    # This is slower to read, but counts once what processes share, and leaves out the libraries' code.
    shares = [procfs.share_of_memory(one.pid) or (rss, 0) for one, rss in zip(own, resident, strict=True)]
    if sum(alone for alone, _ in shares) + max(files, sum(shared for _, shared in shares)) > memory_mb << 20:
        process.stop(f"used more than {memory_mb:,} MB of memory, and was stopped.")


def _resident(member: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(member.memory_info().rss)
    return 0


def _check_cpu(process: Process, family: Family) -> None:
    cpu = 0.0
    for member in family:
        with suppress(psutil.Error):
            cpu += sum(member.cpu_times()[:4])
    if cpu > process.seconds_asked + _seconds_in_turn(process) + _SPARE_CPU_SECONDS:
        for member in family:
            with suppress(psutil.Error, OSError):
                _give_way(member)


def _give_way(member: psutil.Process) -> None:
    if sys.platform == "win32":
        member.nice(psutil.IDLE_PRIORITY_CLASS)
    elif sys.platform == "linux":
        for thread in member.threads():  # here each has a priority of its own
            os.setpriority(os.PRIO_PROCESS, thread.id, _LOWEST_PRIORITY)
        if os.getsid(member.pid) != os.getsid(0):  # and so has each session, such as the sandbox's
            Path(f"/proc/{member.pid}/autogroup").write_text(str(_LOWEST_PRIORITY))
    else:
        member.nice(_LOWEST_PRIORITY)
