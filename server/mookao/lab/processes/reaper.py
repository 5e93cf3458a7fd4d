"""Ends every process that a command has started, however the command ends, and wherever they have gone.

Each of them inherits a mark in its environment. The reaper is a process that waits for the command to close
a pipe, as `kill -9` does too, and then kills all that have the mark.
"""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mookao_sdk.bots.groups import end_within, own_group

_MARK = "MOOKAO_RUN"
_MOST_SWEEPS = 50


class Run(NamedTuple):
    mark: dict[str, str]  # for the environment of every process that is to be ended
    folder: Path  # temporary, and deleted after them

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | self.mark

    def new_folder(self) -> Path:
        """Makes one inside `folder`, and that again too if the system has cleaned it away."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        if sys.platform != "win32":
            if self.folder.lstat().st_uid != os.getuid():
                raise PermissionError(f"Somebody else has made the temporary folder {self.folder}.")
            _keep_from_cleaning(self.folder, self.folder.stat().st_ino)
        return Path(tempfile.mkdtemp(dir=self.folder))


if sys.platform != "win32":
    import fcntl

    @cache
    def _keep_from_cleaning(folder: Path, _inode: int) -> None:
        """systemd deletes old files in /tmp unless their folder is locked. This lock lasts until exit."""
        with suppress(OSError):  # some network drives have no locks
            fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)


@contextmanager
def reaping() -> Iterator[Run]:
    mark, folder = secrets.token_hex(16), tempfile.mkdtemp(prefix="mookao-")
    reaper = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, mark, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **own_group(),
    )
    try:
        yield Run({_MARK: mark}, Path(folder))
    finally:
        assert reaper.stdin is not None
        reaper.stdin.close()
        end_within(reaper, 60)


def _reap(mark: str, folder: str) -> None:
    import psutil  # only this process needs it

    sys.stdin.buffer.read()
    for _ in range(_MOST_SWEEPS):  # one may have forked meanwhile
        everyone = psutil.process_iter(["environ"], ad_value={})
        marked = [process for process in everyone if process.info["environ"].get(_MARK) == mark]
        if not marked:
            break
        for process in marked:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(marked, timeout=0.05)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _reap(*sys.argv[1:])
