"""Starting a process so that Ctrl-C doesn't reach it, and ending it with all that it has started."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    STOP_SIGNAL = signal.CTRL_BREAK_EVENT

    def own_group(needs_keyboard: bool = False) -> dict[str, Any]:
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    def kill_group(pid: int) -> None:
        subprocess.run(["taskkill", "/f", "/t", "/pid", str(pid)], capture_output=True)

else:
    STOP_SIGNAL = signal.SIGTERM

    def own_group(needs_keyboard: bool = False) -> dict[str, Any]:
        """Returns arguments for Popen."""
        # Only another session can read the terminal without being stopped, but Linux may then schedule it
        # apart, which undoes `nice`.
        return {"start_new_session": True} if needs_keyboard else {"process_group": 0}

    def kill_group(pid: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def how_it_ended(code: int) -> str:
    return (code < 0 and signal.strsignal(-code)) or f"exit code {code}"


def end_within(process: subprocess.Popen[bytes], seconds: float) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    if process.returncode is None:
        kill_group(process.pid)
        process.wait()
