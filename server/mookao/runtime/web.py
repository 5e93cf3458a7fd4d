"""Runs the API under gunicorn with gevent."""

import gc
import logging
import os
import signal
import socket
import sys
import tempfile
import time
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import gevent
from gevent.server import StreamServer
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.ggevent import GeventWorker

from mookao.config import Config
from mookao.logs import set_up_logging
from mookao.open_files import allow_open_files
from mookao.runtime.children import stop_with_parent
from mookao.runtime.client_socket import ClientSocket, Wait
from mookao.runtime.listener import BACKLOG

if TYPE_CHECKING:
    from flask import Flask


_OPEN_FILES = 16_384
_SPARE_FILES = 384  # for Redis, logs and static files
_SPARE_CONNECTIONS = 200  # accepted only to be told 503, since a full pool would leave them hanging
_ACCEPTED_AT_ONCE = 4  # With gevent's 100, a crowd's requests pile up in front of everybody else's.
_GRACEFUL_SECONDS = 5
_KEEP_ALIVE_SECONDS = 95  # longer than proxies keep an idle connection: 90 s on Heroku
_STALLED_AFTER_SECONDS = 1  # when the server is full, a client that has kept it waiting so long gives way
_TOO_LARGE = {
    LimitRequestLine: (414, "The URL may be at most 8 KB."),
    LimitRequestHeaders: (431, "A request may have 100 headers, each of at most 8 KB."),
}

log = logging.getLogger(__name__)


def run_web(config: Config, fd: int, workers: int) -> None:
    set_up_logging()
    stop_with_parent(signal.SIGQUIT)
    gevent.config.track_greenlet_tree = False  # a debugging aid, which costs each connection a kilobyte
    StreamServer.max_accept = _ACCEPTED_AT_ONCE
    sys.setswitchinterval(0.001)  # a busy thread holds up each system call of a request this long
    wanted = max(config.max_waiters + 2000, config.max_waiters * 5 // 4)
    connections = min(allow_open_files(max(_OPEN_FILES, config.max_waiters * 2)) - _SPARE_FILES, wanted)
    config = replace(config, max_waiters=min(config.max_waiters, connections * 4 // 5))
    settings = {
        "bind": f"fd://{fd}",
        "backlog": BACKLOG,
        "workers": workers,
        "worker_class": _Worker,
        "worker_connections": connections,
        "logger_class": _Logger,
        "keepalive": _KEEP_ALIVE_SECONDS,
        "graceful_timeout": _GRACEFUL_SECONDS,
        "limit_request_line": 8190,
        "control_socket_disable": True,
        "forwarded_allow_ips": "",  # MOOKAO_TRUSTED_PROXIES decides that
    }
    Application(config, settings).run()


class Application(BaseApplication):
    def __init__(self, config: Config, settings: dict[str, Any]) -> None:
        self.config = config
        self._settings = settings
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> "Flask":
        """gunicorn calls this in each web process, after gevent has patched it."""
        from mookao.api.app import create_app
        from mookao.service import uptime
        from mookao.service.backend import Backend
        from mookao.service.history import watching
        from mookao.store.errors import StoreFaulty, WrongDatabase

        try:
            self.backend: Backend = Backend(self.config)
            app = create_app(self.backend)
            watching.check_at_start(self.backend)
            uptime.start_heartbeat(self.backend)
        except (StoreFaulty, WrongDatabase) as error:
            log.error(str(error))
            sys.exit(Arbiter.WORKER_BOOT_ERROR)
        watching.start_watching(self.backend)
        gc.freeze()  # all this lasts, so no collection need walk it again
        gc.set_threshold(5000, 4, 400)  # open connections last too, and each collection holds everybody up
        return app


class _Logger(Logger):
    def setup(self, cfg: Any) -> None:
        self.error_log.propagate = True
        self.error_log.setLevel(logging.WARNING)

    def access(self, *_: Any) -> None:
        pass  # the application writes its own


class _Worker(GeventWorker):
    """This gunicorn worker answers every client even when full or stopping, and lets none hold it up."""

    def __init__(self, *args: Any) -> None:
        # gunicorn makes a nameless file there for each worker, and cleaning /tmp may have deleted the folder.
        os.makedirs(tempfile.gettempdir(), 0o700, exist_ok=True)
        super().__init__(*args)

    def init_process(self) -> None:
        self._clients: set[ClientSocket] = set()
        self._waits: dict[ClientSocket, Wait] = {}
        super().init_process()

    def notify(self) -> None:
        """gunicorn calls this every second."""
        super().notify()
        now, timeout = time.monotonic(), self.app.config.client_timeout_seconds
        for client, wait in list(self._waits.items()):
            if now - wait.since > (_KEEP_ALIVE_SECONDS if wait.is_idle else timeout):
                client.cut(wait.to_cut)

    def timeout_ctx(self) -> AbstractContextManager[None]:
        """Turns off gunicorn's own time-out for an idle connection, since `notify` sees to that."""
        return nullcontext()

    def handle(self, listener: Any, accepted: socket.socket, addr: Any) -> None:
        client = ClientSocket(accepted, self._waits)
        if len(self._clients) >= self.worker_connections - _SPARE_CONNECTIONS and not self._make_room():
            with accepted:
                self._refuse(client, 503, "overloaded", "This server has too many connections open.")
            return
        self._clients.add(client)
        try:
            super().handle(listener, client, addr)
        finally:
            self._clients.discard(client)

    def handle_request(self, listener_name: Any, req: Any, client: ClientSocket, addr: Any) -> None:
        client.set_in_request(True)
        try:
            super().handle_request(listener_name, req, client, addr)
        except StopIteration:  # gunicorn's way to say that no request is to follow
            if client.take_over is None:
                raise
        finally:
            client.end_request()
        if client.take_over:
            client.take_over(req.unreader.take_buffered())
            raise StopIteration

    def handle_error(self, req: Any, client: ClientSocket, addr: Any, exc: BaseException) -> None:
        """Answers a malformed request. gunicorn's own answer is HTML, and its log line may quote a token."""
        if isinstance(exc, ParseException):
            malformed = (400, f"This is not a valid HTTP request: {type(exc).__name__}.")
            status, detail = _TOO_LARGE.get(type(exc), malformed)
            self._refuse(client, status, "bad_request", detail)
        elif isinstance(exc, Exception):
            log.error("A connection failed", exc_info=exc)

    def handle_exit(self, sig: int, frame: Any) -> None:
        super().handle_exit(sig, frame)
        gevent.spawn(self._release_clients)

    def _make_room(self) -> bool:
        """Cuts a connection that has only been waiting for its client, if there is one."""
        too_old = time.monotonic() - _STALLED_AFTER_SECONDS
        for client, wait in self._waits.items():
            if wait.since < too_old and not client.is_cut:
                client.cut(wait.to_cut)
                return True
        return False

    def _release_clients(self) -> None:
        with suppress(AttributeError):  # it may not have loaded yet
            self.app.backend.subscriber.close()
        gevent.sleep(0.3)
        for client in list(self._clients):
            client.cut(socket.SHUT_RD)

    def _refuse(self, client: ClientSocket, status: int, code: str, detail: str) -> None:
        from mookao.api.http.refusals import raw_refusal

        with suppress(OSError):
            client.sendall(raw_refusal(self.app.backend, client.read_rest_of_head(), status, code, detail))
