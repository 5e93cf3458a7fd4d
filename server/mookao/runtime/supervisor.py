"""Starts the web process and the worker for `mookao serve`, and keeps them running."""

import http.client
import logging
import signal
import socket
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from mookao.config import Config
from mookao.logs import set_up_logging
from mookao.runtime.children import Process, spawn_python, stop_all
from mookao.runtime.errors import CannotStart
from mookao.runtime.listener import url_of
from mookao.runtime.private_redis import PrivateRedis
from mookao.service.backend import Backend
from mookao.service.history import watching
from mookao.store.errors import StoreDown, StoreFaulty, WrongDatabase
from mookao.store.redis.db import Db

_POLL_SECONDS = 0.2
_STOP_SECONDS = 7
_REDIS_WAIT_SECONDS = 5

log = logging.getLogger(__name__)


class StopSignals:
    """Notes Ctrl-C, SIGTERM and a closed terminal, so that stopping happens in one place."""

    asked = False

    def __init__(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, self._note)

    def _note(self, *_: Any) -> None:
        self.asked = True


def supervise(
    config: Config,
    listener: socket.socket,
    workers: int,
    stop: StopSignals,
    redis: PrivateRedis | None,
    on_ready: Callable[[str, str], None],
) -> None:
    """`on_ready` is told the server's URL once it answers, and where ended games are kept."""
    set_up_logging()
    _check_redis(config)
    history = _check_history(config)
    fd = listener.fileno()
    starters: dict[str, Callable[[], Process]] = {
        "web": partial(spawn_python, "mookao", ["web", f"--fd={fd}", f"--workers={workers}"], config, [fd]),
        "worker": partial(spawn_python, "mookao", ["worker"], config),
    }
    running = {name: start() for name, start in starters.items()}
    try:
        while not (stop.asked or _is_ready(listener)):
            if any(process.poll() is not None for process in running.values()):
                raise CannotStart("The server failed to start; the lines above say why.")
        if not stop.asked:
            on_ready(url_of(listener), history)
        while not stop.asked:
            ended = [name for name, process in running.items() if process.poll() is not None]
            time.sleep(_POLL_SECONDS)  # a SIGTERM to the whole group may reach them first
            for name in ended if not stop.asked else ():
                log.warning("A process died, and is started again", extra={"process_name": name})
                running[name] = starters[name]()
            if redis and not stop.asked:
                redis.keep_running()
    finally:
        listener.close()
        stop_all(list(running.values()), _STOP_SECONDS)


def _check_redis(config: Config) -> None:
    db = Db(config.redis_url, config.redis_prefix, config.partitions, not config.database_url)
    give_up_at = time.monotonic() + _REDIS_WAIT_SECONDS
    while True:
        try:
            db.client().close()
            return
        except StoreFaulty as error:
            raise CannotStart(str(error)) from None
        except StoreDown as error:
            if time.monotonic() > give_up_at:
                raise CannotStart(f"Can't reach Redis: {error}") from None
            time.sleep(_POLL_SECONDS)


def _check_history(config: Config) -> str:
    """Migrates the database before the other processes open it. Returns the line that says where it is."""
    try:
        backend = Backend(config)
        watching.check_at_start(backend)
    except (StoreFaulty, WrongDatabase) as error:
        raise CannotStart(str(error)) from None
    if backend.history:
        backend.history.database.close()
    return watching.describe(backend)


def _is_ready(listener: socket.socket) -> bool:
    with closing(
        http.client.HTTPConnection(url_of(listener).removeprefix("http://"), timeout=1)
    ) as connection:
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except OSError:
            return False
