"""What `mookao serve` does once it has a port and a Redis: starts the two halves, and keeps them running."""

import http.client
import logging
import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import click

from mookao.cli.children import Process, spawn_python, stop_all
from mookao.cli.listener import url_of
from mookao.cli.private_redis import OwnRedis
from mookao.config import Config
from mookao.logs import set_up_logging
from mookao.store.db import Db
from mookao.store.errors import NewerFormat, StoreAway

_POLL_SECONDS = 0.2
_STOP_SECONDS = 7
_REDIS_PATIENCE_SECONDS = 5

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
    config: Config, listener: socket.socket, workers: int, stop: StopSignals, redis: OwnRedis | None
) -> None:
    set_up_logging()
    _check_redis(config)
    fd = listener.fileno()
    starters: dict[str, Callable[[], Process]] = {
        "web": partial(
            spawn_python, "mookao", ["web", f"--fd={fd}", f"--workers={workers}"], config.redis_url, [fd]
        ),
        "worker": partial(spawn_python, "mookao", ["worker"], config.redis_url),
    }
    running = {name: start() for name, start in starters.items()}
    try:
        while not (stop.asked or _is_ready(listener)):
            if any(process.poll() is not None for process in running.values()):
                raise click.ClickException("The server failed to start; the lines above say why.")
        if not stop.asked:
            _welcome(url_of(listener), redis)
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
    db = Db(config.redis_url, config.redis_prefix, config.partitions)
    give_up_at = time.monotonic() + _REDIS_PATIENCE_SECONDS
    while True:
        try:
            db.client().close()
            return
        except NewerFormat as error:
            raise click.ClickException(str(error)) from None
        except StoreAway as error:
            if time.monotonic() > give_up_at:
                raise click.ClickException(f"Can't reach Redis: {error}") from None
            time.sleep(_POLL_SECONDS)


def _is_ready(listener: socket.socket) -> bool:
    with closing(
        http.client.HTTPConnection(url_of(listener).removeprefix("http://"), timeout=1)
    ) as connection:
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except OSError:
            return False


def _welcome(url: str, redis: OwnRedis | None) -> None:
    # `./run` says how it was called, so that the hint can be pasted.
    command = os.environ.get("MOOKAO_COMMAND", "mookao")
    where = "" if url == "http://127.0.0.1:8000" else f" --url {url}"
    lines = [
        f"MooKao is running at {url}",
        f"  Play in the browser   {url}/",
        f"  Explore the API       {url}/docs",
        f"  Watch a tournament    {command} tournament demo{where}",
        "  Write a bot           see the README",
        *([redis.description] if redis else []),
        "Ctrl-C stops it.",
    ]
    click.echo("\n".join(lines))
