"""Every request passes here first, for its id, CORS, metrics and the access log."""

import logging
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from mookao import logs
from mookao.api.http import context
from mookao.api.http.headers import common_headers, request_id_from
from mookao.service.backend import Backend

_PREFLIGHT = (
    ("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Idempotency-Key, Act-As, Last-Event-ID, X-Request-Id, Cache-Control",
    ),
    ("Access-Control-Max-Age", "7200"),
)

log = logging.getLogger("mookao.access")


class RequestMiddleware:
    def __init__(self, app: WSGIApplication, backend: Backend) -> None:
        self._app = app
        self._backend = backend

    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()
        request_id = request_id_from(environ.get("HTTP_X_REQUEST_ID", ""))
        logs.request_id.set(request_id)
        context.current_request.set(context.RequestState(self._backend))
        # WSGI decodes %2F into a slash, by which an id could lead to another route.
        if "%2f" in (sent_path := environ.get("RAW_URI", "").partition("?")[0]).lower():
            environ["PATH_INFO"] = sent_path

        def respond(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            headers += common_headers(
                request_id, environ.get("HTTP_ORIGIN"), self._backend.config.cors_origins
            )
            if environ["PATH_INFO"].startswith("/v1/"):
                headers.append(("Cache-Control", "no-store"))
            self._record(environ, status[:3], time.perf_counter() - began)
            return start_response(status, headers, exc_info)

        if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            respond("204 No Content", list(_PREFLIGHT))
            return ()
        return self._app(environ, respond)

    def _record(self, environ: WSGIEnvironment, status: str, seconds: float) -> None:
        state = context.state()
        operation, caller, meter = state.operation, state.caller, self._backend.meter
        meter.count("responses", status)
        if state.poll:
            seconds -= state.poll.waited
        if operation:
            meter.observe("request_seconds", operation, seconds)
        if self._backend.config.access_log:
            fields = {
                "method": environ["REQUEST_METHOD"],
                "path": environ["PATH_INFO"][:200],
                "status": int(status),
            }
            log.info(
                "request", extra=fields | {"ms": round(seconds * 1000, 1), "player": caller and caller.id}
            )
