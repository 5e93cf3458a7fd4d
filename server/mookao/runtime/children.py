"""Starts processes that stop when their parent says so, or dies."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any

from mookao.config import Config

_WATCH_PARENT = "MOOKAO_WATCH_PARENT"
WATCH_PARENT = {_WATCH_PARENT: "1"}  # for the environment of a child whose standard input is a pipe from us
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.5, 30
_STEADY_AFTER_SECONDS = 10

Process = subprocess.Popen[bytes]


class Backoff:
    """Says when to start a dead process again: at once, or later if it keeps dying."""

    def __init__(self) -> None:
        self._pause = 0.0
        self.note_start()

    def note_start(self) -> None:
        self._started_at = time.monotonic()
        self._restart_at: float | None = None  # set while it is down

    def note_death(self) -> bool:
        """Returns whether that is news."""
        if self._restart_at is not None:
            return False
        now = time.monotonic()
        pause = 0 if now - self._started_at > _STEADY_AFTER_SECONDS else self._pause
        self._restart_at = now + pause
        self._pause = min(_LONGEST_PAUSE_SECONDS, 2 * pause or _FIRST_PAUSE_SECONDS)
        return True

    def is_due(self) -> bool:
        return self._restart_at is not None and time.monotonic() >= self._restart_at


def spawn(command: Sequence[str], **options: Any) -> Process:
    """Starts a child with Ctrl-C blocked, which reaches a whole group, so that children stop in order."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        return subprocess.Popen(command, **options)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def python_command(module: str, args: Sequence[str]) -> list[str]:
    return [sys.executable, "-P", "-m", module, *args]  # -P keeps the working folder off the path


def spawn_python(module: str, args: Sequence[str], config: Config, keep_open: Sequence[int] = ()) -> Process:
    # The token and the URLs, which may hold passwords, stay off the command line.
    urls = {"MOOKAO_REDIS_URL": config.redis_url, "MOOKAO_DATABASE_URL": config.database_url}
    environment = {**os.environ, **urls, **WATCH_PARENT, "MOOKAO_ADMIN_TOKEN": config.admin_token}
    return spawn(python_command(module, args), env=environment, stdin=subprocess.PIPE, pass_fds=keep_open)


def stop_with_parent(how: signal.Signals) -> None:
    """Has a child with `WATCH_PARENT` signal itself when its parent dies, which closes its standard input."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), how)

    if os.environ.pop(_WATCH_PARENT, None):
        threading.Thread(target=watch, name="parent", daemon=True).start()


def stop_all(processes: Sequence[Process], seconds: float) -> None:
    for process in processes:
        process.terminate()
    give_up_at = time.monotonic() + seconds
    for process in processes:
        try:
            process.wait(max(0.0, give_up_at - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
