"""What Linux's /proc tells of a bot's processes, and psutil doesn't. Elsewhere it all reads as nothing."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_TICKS_A_SECOND = 100  # USER_HZ, which is part of Linux's interface


class Thread(NamedTuple):
    wants_a_core: bool  # it is running, or would be
    waited: float  # seconds for a core, in all the waits that have ended


def family(pid: int) -> dict[int, list[str]]:
    """Returns a process and all its descendants, each with its threads' folders."""
    found, todo = {}, [pid]
    while todo:
        tasks = f"/proc/{(member := todo.pop())}/task"
        found[member] = [f"{tasks}/{name}" for name in _names_in(tasks)]
        todo += (int(child) for thread in found[member] for child in _read(f"{thread}/children").split())
    return found


def thread_at(folder: str) -> Thread:
    waited = _read(f"{folder}/schedstat").split()[1:2]
    return Thread(_stat(folder)[:1] == [b"R"], sum(map(int, waited)) / 1e9)


def cpu_seconds(pid: int) -> float:
    """It includes the threads that have ended, and the children that were waited for."""
    return sum(map(int, _stat(f"/proc/{pid}")[11:15])) / _TICKS_A_SECOND


def memory_files(pid: int) -> Iterator[tuple[int, int]]:
    """Yields the inode and the bytes of each that it has open. They are in no process's own memory."""
    for name in _names_in(descriptors := f"/proc/{pid}/fd"):
        with suppress(OSError):
            if os.readlink(f"{descriptors}/{name}").startswith("/memfd:"):
                file = os.stat(f"{descriptors}/{name}")
                yield file.st_ino, file.st_blocks * 512


def bytes_in_mount(pid: int, folder: str) -> int:
    """`folder` is as that process sees it."""
    with suppress(OSError):
        disk = os.statvfs(f"/proc/{pid}/root{folder}")
        return (disk.f_blocks - disk.f_bfree) * disk.f_frsize
    return 0


def share_of_memory(pid: int) -> tuple[int, int] | None:
    """Returns the bytes of its own, and of shared memory. A page is split among those that have it."""
    lines = (line.split() for line in _read(f"/proc/{pid}/smaps_rollup").splitlines())
    sizes = {words[0]: int(words[1]) << 10 for words in lines if words[-1] == b"kB"}
    return (sizes[b"Pss_Anon:"], sizes[b"Pss_Shmem:"]) if b"Pss_Anon:" in sizes else None


def _stat(folder: str) -> list[bytes]:
    """Returns the fields after the name, which may hold anything."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _names_in(folder: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []


def _read(path: str) -> bytes:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return file.read(65_536)
    return b""
