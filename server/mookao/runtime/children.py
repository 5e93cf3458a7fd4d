"""Starts processes that stop when their parent says so, or dies."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Any

from mookao.config import Config

_WATCH_PARENT = "MOOKAO_WATCH_PARENT"

Process = subprocess.Popen[bytes]


def spawn(command: Sequence[str], **options: Any) -> Process:
    """Starts a child with Ctrl-C blocked, which reaches a whole group, so that children stop in order."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        return subprocess.Popen(command, **options)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def spawn_python(module: str, args: Sequence[str], config: Config, keep_open: Sequence[int] = ()) -> Process:
    # URLs may hold passwords, so they stay off the command line. -P keeps the working folder off the path.
    urls = {"MOOKAO_REDIS_URL": config.redis_url, "MOOKAO_DATABASE_URL": config.database_url}
    environment = {**os.environ, **urls, _WATCH_PARENT: "1"}
    command = [sys.executable, "-P", "-m", module, *args]
    return spawn(command, env=environment, stdin=subprocess.PIPE, pass_fds=keep_open)


def stop_with_parent(how: signal.Signals) -> None:
    """Has a child of `spawn_python` signal itself when its parent dies, which closes its standard input."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), how)

    if os.environ.pop(_WATCH_PARENT, None):
        threading.Thread(target=watch, name="parent", daemon=True).start()


def stop_all(processes: Sequence[Process], seconds: float) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
