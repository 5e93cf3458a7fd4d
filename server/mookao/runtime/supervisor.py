"""Starts the web process, the worker and any hosts for `mookao serve`, and keeps them running."""

import http.client
import logging
import signal
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any

from mookao.config import Config
from mookao.logs import set_up_logging
from mookao.runtime.children import Process, spawn_python, stop_all
from mookao.runtime.errors import CannotStart
from mookao.runtime.hosts import Hosts, HostSettings
from mookao.runtime.listener import url_of
from mookao.runtime.private_redis import PrivateRedis
from mookao.service.backend import Backend
from mookao.service.history import watching
from mookao.store.clubs import hosted_here
from mookao.store.errors import StoreDown, StoreError, StoreFaulty, WrongDatabase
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
    host_settings: HostSettings | None,
    on_ready: Callable[[str, str], None],
) -> None:
    """`on_ready` is told the server's URL once it answers, and where ended games are kept."""
    set_up_logging()
    _check_redis(config)
    backend = _check_history(config)
    history = watching.describe(backend)
    hosts = Hosts(backend, url_of(listener), host_settings) if host_settings else None
    if not hosts:
        _warn_of_clubs_with_no_host(backend)
    fd = listener.fileno()
    starters: dict[str, Callable[[], Process]] = {
        "web": partial(spawn_python, "mookao", ["web", f"--fd={fd}", f"--workers={workers}"], config, [fd]),
        "worker": partial(spawn_python, "mookao", ["worker"], config),
    }
    running = {name: start() for name, start in starters.items()}
    try:
        while not stop.asked:
            if hosts:  # before the first request, which may ask for a host
                hosts.keep_running()
            if _is_ready(listener):
                break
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
            if hosts and not stop.asked:
                hosts.keep_running()
    finally:
        if hosts:  # first, so that they can still send their logs
            hosts.stop()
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


def _check_history(config: Config) -> Backend:
    """Migrates the database before the other processes open it."""
    try:
        backend = Backend(config)
        watching.check_at_start(backend)
    except (StoreFaulty, WrongDatabase) as error:
        raise CannotStart(str(error)) from None
    if backend.history:
        backend.history.database.close()
    return backend


def _warn_of_clubs_with_no_host(backend: Backend) -> None:
    with suppress(StoreError):
        if (club_ids := hosted_here.club_ids(backend.db)) and not hosted_here.is_leased(backend.db):
            log.warning("Clubs wait for a server with --host-bots", extra={"club_ids": sorted(club_ids)})


def _is_ready(listener: socket.socket) -> bool:
    with closing(
        http.client.HTTPConnection(url_of(listener).removeprefix("http://"), timeout=1)
    ) as connection:
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except OSError:
            return False
