"""Keeps one copy of a bot from loading a file while another copy, in another process, is saving it."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_LONGEST_WAIT = 1.0  # the copy that has the lock may have hung

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int, is_shared: bool) -> None:
        os.lseek(descriptor, 1 << 30, os.SEEK_SET)  # past its end, or the file itself couldn't be read
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _unlock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int, is_shared: bool) -> None:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)

    def _unlock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def locked(path: str | None, is_shared: bool) -> Iterator[None]:
    """`path` is the bot's source, which all its copies have. If that can't be locked, nothing is."""
    try:
        descriptor = os.open(path or "", os.O_RDONLY)
    except OSError:
        descriptor = None
    if descriptor is None:
        yield
        return
    try:
        _wait_for_lock(descriptor, is_shared)
        yield
    finally:
        with suppress(OSError):
            _unlock(descriptor)
        os.close(descriptor)


def _wait_for_lock(descriptor: int, is_shared: bool) -> None:
    give_up_at = time.monotonic() + _LONGEST_WAIT
    while time.monotonic() < give_up_at:
        try:
            return _lock(descriptor, is_shared)
        except (BlockingIOError, PermissionError):
            time.sleep(0.0002)
        except OSError:
            return
