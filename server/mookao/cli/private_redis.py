"""The Redis that `mookao serve` runs for itself: on a Unix socket, each write on disk before its reply."""

import fcntl
import logging
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Protocol
from urllib.parse import quote

import click
import redis

from mookao.cli.children import Process, spawn

_LONGEST_SOCKET_PATH = 100  # the system allows 104 or 108 bytes
_SILENCE_SECONDS = 15
_SETTINGS = {
    "port": "0",
    "unixsocketperm": "700",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "maxmemory-policy": "noeviction",
    "zset-max-listpack-entries": "16",  # a compact index is searched from its start, at every move
    "logfile": "redis.log",
}

log = logging.getLogger(__name__)


class OwnRedis(Protocol):
    url: str
    description: str

    def keep_running(self) -> None: ...


@contextmanager
def private_redis(folder: Path, may_forget: bool = True) -> Iterator[OwnRedis]:
    """With `may_forget`, a machine with no Redis gets a stand-in that keeps nothing."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    folder = folder.expanduser().resolve()
    if program is None:
        if not may_forget or any(folder.glob("appendonly*")):
            raise click.ClickException(
                f"To open the data in {folder}, install redis-server or valkey-server."
            )
        from mookao.cli.memory_redis import memory_redis

        with memory_redis() as stand_in:
            yield stand_in
        return
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            own_lock = stack.enter_context((folder / "serve.lock").open("a"))
        except OSError as error:
            raise click.ClickException(f"Can't use {folder} as the data folder: {error.strerror}.") from None
        # Two servers on one folder would split the data.
        if not _try_lock(own_lock):
            raise click.ClickException(
                f"The data folder {folder} is in use by another server. Try --data-dir."
            )
        server = _RedisServer(program, folder)
        stack.callback(server.stop)
        server.wait_until_ready()
        yield server


def running_redis_url(folder: Path) -> str | None:
    """The URL of the private Redis that has this folder open now, if one has."""
    with suppress(OSError), (folder / "redis.lock").open() as lock:
        if not _try_lock(lock):
            return socket_url(Path(lock.read()))
    return None


def socket_url(path: Path) -> str:
    return f"unix://{quote(str(path))}"


class _RedisServer:
    """Redis inherits `redis.lock`, which names its socket. So one that outlives its `serve` is adopted."""

    def __init__(self, program: str, folder: Path) -> None:
        self._program = program
        self._folder = folder
        self._process: Process | None = None
        self._socket = folder / "redis.sock"
        if running_redis_url(folder):
            self._socket = Path((folder / "redis.lock").read_text())
        elif len(bytes(self._socket)) > _LONGEST_SOCKET_PATH:
            self._socket = Path(tempfile.mkdtemp(prefix="mookao-", dir="/tmp")) / "redis.sock"
        self.url = socket_url(self._socket)
        self.description = f"Games are kept in {folder}"
        self._client = redis.Redis.from_url(self.url, protocol=2, socket_timeout=5)

    def wait_until_ready(self) -> None:
        give_up_at = time.monotonic() + _SILENCE_SECONDS
        while True:
            if self._process is None:
                self._start_unless_running()
            try:
                self._client.ping()
                return
            except redis.BusyLoadingError:
                give_up_at = time.monotonic() + _SILENCE_SECONDS
            except redis.RedisError:
                if time.monotonic() > give_up_at or (self._process and self._process.poll() is not None):
                    raise click.ClickException(
                        f"Redis didn't start. See {self._folder / 'redis.log'}"
                    ) from None
            time.sleep(0.02)

    def keep_running(self) -> None:
        if (self._process is None or self._process.poll() is not None) and self._start_unless_running():
            log.warning("Redis died, and is started again")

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

    def _start_unless_running(self) -> bool:
        with (self._folder / "redis.lock").open("a") as lock:
            if not _try_lock(lock):
                return False
            lock.truncate(0)
            lock.write(str(self._socket))
            lock.flush()
            settings = _SETTINGS | {"unixsocket": str(self._socket)}
            command = [
                self._program,
                *(word for name, value in settings.items() for word in (f"--{name}", value)),
            ]
            self._process = spawn(
                command, cwd=self._folder, stdin=subprocess.DEVNULL, pass_fds=[lock.fileno()]
            )
            return True


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
