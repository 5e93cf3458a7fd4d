"""`mookao serve` runs this Redis for itself, on a Unix socket, with each write on disk before its reply."""

import logging
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import redis

from mookao.runtime.children import Backoff, Process, spawn
from mookao.runtime.errors import CannotStart
from mookao.runtime.locks import lock_in_data_folder, read_if_locked, rewrite, try_lock
from mookao.runtime.redis_exit import is_disk_full, log_size, why_it_stopped
from mookao.runtime.redis_program import find_redis

_LONGEST_SOCKET_PATH = 100  # the system allows 104 or 108 bytes
_SILENCE_SECONDS = 15
_BINDING_SECONDS = 2  # Redis may write its pid just before it makes its socket
_SETTINGS = {
    "port": "0",
    "unixsocketperm": "700",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "maxmemory-policy": "noeviction",
    # A compact index is searched from its start, at every move. Redis 6.2 knows only this name for it.
    "zset-max-ziplist-entries": "16",
    "logfile": "redis.log",
    "pidfile": "redis.pid",
}

log = logging.getLogger(__name__)


@contextmanager
def private_redis(folder: Path, max_mb: int = 0) -> Iterator["PrivateRedis"]:
    program, folder = find_redis(), folder.expanduser().resolve()
    with ExitStack() as stack:
        lock_in_data_folder(stack, folder / "serve.lock")  # Two servers on one folder would split the data.
        server = PrivateRedis(program, folder, max_mb)
        stack.callback(server.stop)
        server.wait_until_ready()
        yield server


def running_redis_url(folder: Path) -> str | None:
    """Returns the URL of the private Redis that has this folder open now, if one has."""
    path = read_if_locked(folder / "redis.lock")
    return socket_url(Path(path)) if path else None


def socket_url(path: Path) -> str:
    return f"unix://{quote(str(path))}"


def sqlite_url(folder: Path) -> str:
    return f"sqlite:///{quote(str(folder.expanduser().resolve() / 'history.sqlite3'))}"


class PrivateRedis:
    """Runs Redis, which inherits a lock file that names its socket. One that outlives `serve` is adopted."""

    def __init__(self, program: str, folder: Path, max_mb: int) -> None:
        self._max_bytes = str(max_mb * 1_000_000)
        self._log_from = 0
        self._backoff = Backoff()
        self._program = program
        self._folder = folder
        self._process: Process | None = None
        self._socket = folder / "redis.sock"
        if adopted := read_if_locked(folder / "redis.lock"):
            self._socket = Path(adopted)
        elif not _can_hold_socket(self._socket):
            self._socket = Path(tempfile.mkdtemp(prefix="mookao-", dir="/tmp")) / "redis.sock"
        self.url = socket_url(self._socket)
        self.database_url = sqlite_url(folder)
        self.description = f"Games are kept in {folder}"
        self._client = redis.Redis.from_url(self.url, protocol=2, socket_timeout=5)

    def wait_until_ready(self) -> None:
        give_up_at = time.monotonic() + _SILENCE_SECONDS
        while True:
            if self._process is None:
                self._stop_if_cut_off()
                try:
                    self._start_unless_running()
                except OSError as error:
                    raise CannotStart(f"Can't start Redis in {self._folder}: {error.strerror}.") from None
            try:
                self._client.ping()
                self._client.config_set("maxmemory", self._max_bytes)  # for one that was adopted
                return
            except redis.BusyLoadingError:
                give_up_at = time.monotonic() + _SILENCE_SECONDS
            except redis.RedisError:
                if time.monotonic() > give_up_at or (self._process and self._process.poll() is not None):
                    raise CannotStart(f"Redis didn't start. {self._why_it_stopped()}") from None
            time.sleep(0.02)

    def keep_running(self) -> None:
        """Restarts a dead Redis: at once, later if it keeps dying, and on a full disk once there is room."""
        if self._process.poll() is None if self._process else running_redis_url(self._folder):
            self._stop_if_cut_off()
            return
        if self._backoff.note_death():
            log.warning("Redis died, and will be started again", extra={"cause": self._why_it_stopped()})
        if self._backoff.is_due() and not is_disk_full(self._folder):
            self._backoff.note_start()
            with suppress(OSError):  # it is tried again, and logged as having died
                self._start_unless_running()

    def stop(self) -> None:
        with suppress(redis.RedisError):
            self._client.shutdown()
        give_up_at = time.monotonic() + _SILENCE_SECONDS
        while running_redis_url(self._folder) and time.monotonic() < give_up_at:
            self._stop_if_cut_off()
            time.sleep(0.02)
        if self._process:
            self._process.kill()
            self._process.wait()
        if self._socket.parent != self._folder:
            with suppress(OSError):
                self._socket.parent.rmdir()

    def _stop_if_cut_off(self) -> None:
        """Once its socket is deleted, as when /tmp is cleaned, only a new Redis can be reached."""
        pid_file = self._folder / "redis.pid"
        with suppress(OSError, ValueError):
            has_started = abs(time.time() - pid_file.stat().st_mtime) > _BINDING_SECONDS
            is_reachable = self._owns_socket_folder() and self._socket.exists()
            if has_started and not is_reachable and running_redis_url(self._folder):
                os.kill(int(pid_file.read_text()), signal.SIGTERM)
                pid_file.unlink()
                log.warning("Redis's socket was deleted", extra={"path": self._socket})

    def _owns_socket_folder(self) -> bool:
        """Makes a folder in /tmp again if it was deleted. Another user may have taken its name meanwhile."""
        if (folder := self._socket.parent) == self._folder:
            return True
        with suppress(FileExistsError):
            folder.mkdir(0o700)
        return folder.lstat().st_uid == os.geteuid()

    def _why_it_stopped(self) -> str:
        return why_it_stopped(self._program, self._folder, self._log_from)

    def _start_unless_running(self) -> None:
        with (self._folder / "redis.lock").open("a") as lock:
            if not try_lock(lock):
                return
            self._log_from = log_size(self._folder)
            if not self._owns_socket_folder():
                raise CannotStart(f"{self._socket.parent}, which held Redis's socket, is another user's now.")
            (self._folder / "redis.pid").unlink(missing_ok=True)
            rewrite(lock, str(self._socket))
            settings = _SETTINGS | {"unixsocket": str(self._socket), "maxmemory": self._max_bytes}
            command = [
                self._program,
                *(word for name, value in settings.items() for word in (f"--{name}", value)),
            ]
            self._process = spawn(
                command, cwd=self._folder, stdin=subprocess.DEVNULL, pass_fds=[lock.fileno()]
            )


def _can_hold_socket(path: Path) -> bool:
    """Tries a socket at this path. A Windows drive under WSL can't hold one, nor can many shared folders."""
    if len(bytes(path)) > _LONGEST_SOCKET_PATH:
        return False
    try:
        path.unlink(missing_ok=True)  # a dead Redis's
        with socket.socket(socket.AF_UNIX) as trial:
            trial.bind(str(path))
    except OSError:
        return False
    finally:
        with suppress(OSError):
            path.unlink()
    return True
