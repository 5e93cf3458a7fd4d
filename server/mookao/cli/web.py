"""The API under gunicorn with gevent."""

import gc
import logging
import resource
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import gevent
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.ggevent import GeventWorker

from mookao.cli.children import stop_with_parent
from mookao.cli.listener import BACKLOG
from mookao.cli.one_packet import OnePacket
from mookao.config import Config
from mookao.logs import set_up_logging

if TYPE_CHECKING:
    from flask import Flask


_OPEN_FILES = 16_384
_SPARE_FILES = 384  # for Redis, logs and static files
_SPARE_CONNECTIONS = 200  # accepted only to be told 503, since a full pool would leave them hanging
_GRACEFUL_SECONDS = 5
_TOO_LARGE = {
    LimitRequestLine: (414, "The URL may be at most 8 KB."),
    LimitRequestHeaders: (431, "A request may have 100 headers, each of at most 8 KB."),
}

log = logging.getLogger(__name__)


def run_web(config: Config, fd: int, workers: int) -> None:
    set_up_logging()
    stop_with_parent(signal.SIGQUIT)
    gevent.config.track_greenlet_tree = False  # a debugging aid, which costs each connection a kilobyte
    connections = min(_allow_open_files(config.max_waiters * 2) - _SPARE_FILES, config.max_waiters + 2000)
    config = replace(config, max_waiters=min(config.max_waiters, connections * 4 // 5))
    settings = {
        "bind": f"fd://{fd}",
        "backlog": BACKLOG,
        "workers": workers,
        "worker_class": _Worker,
        "worker_connections": connections,
        "logger_class": _Logger,
        "keepalive": 75,  # longer than load balancers keep an idle connection
        "graceful_timeout": _GRACEFUL_SECONDS,
        "limit_request_line": 8190,
        "control_socket_disable": True,
        "forwarded_allow_ips": "",  # MOOKAO_TRUSTED_PROXIES decides that
    }
    Application(config, settings).run()


class Application(BaseApplication):
    def __init__(self, config: Config, settings: dict[str, Any]) -> None:
        self._config = config
        self._settings = settings
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> "Flask":
        """In each web process, after gevent has patched it."""
        from mookao.api.app import create_app
        from mookao.service import presence
        from mookao.service.backend import Backend
        from mookao.store.errors import NewerFormat

        self.backend: Backend = Backend(self._config)
        app = create_app(self.backend)
        try:
            presence.start_beating(self.backend)
        except NewerFormat as error:
            log.error(str(error))
            sys.exit(Arbiter.WORKER_BOOT_ERROR)
        # A batch makes thousands of short-lived objects, and hardly any cycles among them.
        gc.freeze()
        gc.set_threshold(20_000)
        return app


class _Logger(Logger):
    def setup(self, cfg: Any) -> None:
        self.error_log.propagate = True
        self.error_log.setLevel(logging.WARNING)

    def access(self, *_: Any) -> None:
        pass  # the application writes its own


class _Worker(GeventWorker):
    """Never leaves a client hanging: not when it is full, and not when it stops."""

    def init_process(self) -> None:
        self._clients: set[socket.socket] = set()
        # gunicorn looks dozens of settings up for each request, the slow way.
        self.cfg.__dict__.update({name: setting.get() for name, setting in self.cfg.settings.items()})
        super().init_process()

    def handle(self, listener: Any, client: socket.socket, addr: Any) -> None:
        if len(self._clients) >= self.worker_connections - _SPARE_CONNECTIONS:
            with suppress(OSError), client:
                client.settimeout(1)
                client.recv(65536)  # closing on an unread request would reset the connection
                _refuse(client, 503, "overloaded", "This server has too many connections open.")
            return
        self._clients.add(client)
        try:
            super().handle(listener, client, addr)
        finally:
            self._clients.discard(client)

    def handle_request(self, listener_name: Any, req: Any, sock: socket.socket, addr: Any) -> None:
        client = OnePacket(sock)
        try:
            super().handle_request(listener_name, req, client, addr)
        finally:
            client.flush()

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """gunicorn's own answer is HTML, and its log line may quote a token."""
        if isinstance(exc, ParseException):
            malformed = (400, f"This is not a valid HTTP request: {type(exc).__name__}.")
            status, detail = _TOO_LARGE.get(type(exc), malformed)
            with suppress(OSError):
                _refuse(client, status, "bad_request", detail)
        elif isinstance(exc, Exception):
            log.error("A connection failed", exc_info=exc)

    def handle_exit(self, sig: int, frame: Any) -> None:
        super().handle_exit(sig, frame)
        gevent.spawn(self._release_clients)

    def _release_clients(self) -> None:
        with suppress(AttributeError):  # it may not have loaded yet
            self.app.backend.bell.close()
        gevent.sleep(0.3)
        for client in list(self._clients):
            # Through a copy, as gevent would take this for closing. An answer can still go out.
            with suppress(OSError), client.dup() as copy:
                copy.shutdown(socket.SHUT_RD)


def _refuse(client: socket.socket, status: int, code: str, detail: str) -> None:
    from mookao.api.context import encode_json
    from mookao.api.errors import MEDIA_TYPE, problem_document, title_of
    from mookao.service.problems import Problem

    body = encode_json(problem_document(Problem(status, code, detail)))
    head = [
        f"HTTP/1.1 {status} {title_of(status)}",
        f"Content-Type: {MEDIA_TYPE}",
        f"Content-Length: {len(body)}",
        "Access-Control-Allow-Origin: *",
        "Connection: close",
        *(["Retry-After: 2"] if status == 503 else []),
    ]
    client.sendall("\r\n".join([*head, "", ""]).encode() + body)


def _allow_open_files(at_least: int) -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(_OPEN_FILES, at_least)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    for files in (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), 10_240):  # macOS's ceiling
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
            return files
    return max(soft, 1024)
