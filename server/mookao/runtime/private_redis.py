"""`mookao serve` runs this Redis for itself, on a Unix socket, with each write on disk before its reply."""

import fcntl
import logging
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

import redis

from mookao.runtime.children import Process, spawn
from mookao.runtime.errors import CannotStart
from mookao.runtime.redis_exit import is_disk_full, log_size, why_it_stopped
from mookao.runtime.redis_program import find_redis

_LONGEST_SOCKET_PATH = 100  # the system allows 104 or 108 bytes
_SILENCE_SECONDS = 15
_LONGEST_PAUSE_SECONDS = 30
_STEADY_AFTER_SECONDS = 10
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
}

log = logging.getLogger(__name__)


@contextmanager
def private_redis(folder: Path, max_mb: int = 0) -> Iterator["PrivateRedis"]:
    program, folder = find_redis(), folder.expanduser().resolve()
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            own_lock = stack.enter_context((folder / "serve.lock").open("a"))
        except OSError as error:
            raise CannotStart(f"Can't use {folder} as the data folder: {error.strerror}.") from None
        # Two servers on one folder would split the data.
        if not _try_lock(own_lock):
            raise CannotStart(f"The data folder {folder} is in use by another server. Try --data-dir.")
        server = PrivateRedis(program, folder, max_mb)
        stack.callback(server.stop)
        server.wait_until_ready()
        yield server


def running_redis_url(folder: Path) -> str | None:
    """Returns the URL of the private Redis that has this folder open now, if one has."""
    with suppress(OSError), (folder / "redis.lock").open() as lock:
        if not _try_lock(lock):
            return socket_url(Path(lock.read()))
    return None


def socket_url(path: Path) -> str:
    return f"unix://{quote(str(path))}"


def sqlite_url(folder: Path) -> str:
    return f"sqlite:///{quote(str(folder.expanduser().resolve() / 'history.sqlite3'))}"


class PrivateRedis:
    """Runs Redis, which inherits a lock file that names its socket. One that outlives `serve` is adopted."""

    def __init__(self, program: str, folder: Path, max_mb: int) -> None:
        self._max_bytes = str(max_mb * 1_000_000)
        self._log_from = 0
        self._started_at = time.monotonic()
        self._restart_at: float | None = None  # set while it is down
        self._pause = 0.0
        self._program = program
        self._folder = folder
        self._process: Process | None = None
        self._socket = folder / "redis.sock"
        if running_redis_url(folder):
            self._socket = Path((folder / "redis.lock").read_text())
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
        is_running = self._process.poll() is None if self._process else running_redis_url(self._folder)
        now = time.monotonic()
        if is_running:
            return
        if self._restart_at is None:
            was_steady = now - self._started_at > _STEADY_AFTER_SECONDS
            self._restart_at = now if was_steady else now + self._pause
            self._pause = 0.5 if was_steady else min(_LONGEST_PAUSE_SECONDS, 2 * self._pause or 0.5)
            log.warning("Redis died, and will be started again", extra={"cause": self._why_it_stopped()})
        if now >= self._restart_at and not is_disk_full(self._folder):
            self._restart_at = None
            with suppress(OSError):  # it is tried again, and logged as having died
                self._start_unless_running()

    def stop(self) -> None:
        with suppress(redis.RedisError):
            self._client.shutdown()
        give_up_at = time.monotonic() + _SILENCE_SECONDS
        while running_redis_url(self._folder) and time.monotonic() < give_up_at:
            time.sleep(0.02)
        if self._process:
            self._process.kill()
            self._process.wait()
        if self._socket.parent != self._folder:
            with suppress(OSError):
                self._socket.parent.rmdir()

    def _why_it_stopped(self) -> str:
        return why_it_stopped(self._program, self._folder, self._log_from)

    def _start_unless_running(self) -> None:
        with (self._folder / "redis.lock").open("a") as lock:
            if not _try_lock(lock):
                return
            self._started_at, self._log_from = time.monotonic(), log_size(self._folder)
            lock.truncate(0)
            lock.write(str(self._socket))
            lock.flush()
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


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
