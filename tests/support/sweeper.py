"""Stops all that a pytest process has started, however that process ends: a kill runs no fixture's end."""

import os
import secrets
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil


@contextmanager
def sweeping():
    """Processes started from now on inherit a mark. The sweeper's input closes when this process dies."""
    mark = f"STARTED_BY_TESTS_{secrets.token_hex(8)}"
    command = [sys.executable, "-P", __file__, mark]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        os.environ[mark] = "1"
        yield


def marked(mark):
    """With their children, since a sandbox clears the environment, and some servers write over theirs."""
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process not in found and mark in process.environ():
                found |= {process, *process.children(recursive=True)}
    return found


def sweep(mark):
    # All are frozen before any is killed, so that none starts another, or is orphaned unseen.
    frozen = set()
    while found := marked(mark) - frozen:
        frozen |= found
        for process in found:
            with suppress(psutil.Error):
                process.suspend()
    for process in frozen:
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    sys.stdin.read()
    sweep(sys.argv[1])
