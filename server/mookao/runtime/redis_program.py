"""Finds the Redis program on this machine, installs it, or says how to."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from shutil import which

from mookao.runtime.errors import CannotStart

_INSTALL_COMMANDS = (
    "apt-get install redis-server",
    "brew install redis",
    "dnf install redis",
    "pacman -S valkey",
)


def find_redis() -> str:
    """Returns the path of Redis or Valkey, or refuses with the command that installs one."""
    if program := which("redis-server") or which("valkey-server"):
        return program
    advice = "Install Redis or Valkey (on macOS, with Homebrew: brew install redis)."
    if command := next((one for one in _INSTALL_COMMANDS if which(one.split()[0])), None):
        needs_root = os.geteuid() != 0 and not command.startswith("brew")
        how = ":" if not needs_root else ": sudo" if which("sudo") else ", as root:"
        advice = f"Install it with{how} {command}"
    raise CannotStart(f"MooKao keeps its games in Redis, which is not on PATH. {advice}")


def install_redis_if_missing() -> None:
    """Tries apt-get or brew. If that fails, `find_redis` says what to type."""
    with suppress(CannotStart):
        find_redis()
        return
    if which("apt-get") and (os.geteuid() == 0 or which("sudo")):
        # With -n, sudo fails instead of asking for a password that nobody could type.
        sudo = [] if os.geteuid() == 0 else ["sudo"] if _has_terminal() else ["sudo", "-n"]
        _announce(*sudo, "apt-get install redis-server")
        if not sudo or _run(*sudo, "true"):
            apt_get = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
            _run(*apt_get, "update")
            _run(*apt_get, "install", "-y", "--no-install-recommends", "redis-server")
    elif which("brew"):
        _announce("brew install redis")
        _run("brew", "install", "redis")


def _announce(*command: str) -> None:
    print("Redis is missing. Installing it with:", *command, file=sys.stderr, flush=True)


def _run(*command: str) -> bool:
    def allow_ctrl_c() -> None:  # a demo starts its server with that signal blocked
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})

    return not subprocess.call(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, preexec_fn=allow_ctrl_c
    )


def _has_terminal() -> bool:
    """Says whether sudo could ask for a password. A job in the background would be stopped by that."""
    with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
