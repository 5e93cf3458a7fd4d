"""What every request passes first: request ids, CORS, metrics and the access log."""

from __future__ import annotations  # or inner functions would build theirs in every request

import logging
import os
import re
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from mookao import logs
from mookao.api import context
from mookao.service.backend import Backend

_REQUEST_ID = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)
_ALWAYS = (
    ("X-Content-Type-Options", "nosniff"),
    (
        "Access-Control-Expose-Headers",
        "Retry-After, Location, X-Request-Id, Idempotent-Replayed, Content-Disposition",
    ),
)
_PREFLIGHT = (
    ("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Idempotency-Key, Act-As, Last-Event-ID, X-Request-Id, Cache-Control",
    ),
    ("Access-Control-Max-Age", "7200"),
)

log = logging.getLogger("mookao.access")


class Edge:
    def __init__(self, app: WSGIApplication, backend: Backend) -> None:
        self._app = app
        self._backend = backend
        self._origins = {origin.strip().rstrip("/") for origin in backend.config.cors_origins.split(",")}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.perf_counter()
        request_id = environ.get("HTTP_X_REQUEST_ID", "")
        if not _REQUEST_ID.fullmatch(request_id):
            request_id = os.urandom(8).hex()
        logs.request_id.set(request_id)
        environ[context.BACKEND] = self._backend
        # WSGI decodes %2F into a slash, by which an id could lead to another route.
        if "%2f" in (sent_path := environ.get("RAW_URI", "").partition("?")[0]).lower():
            environ["PATH_INFO"] = sent_path

        def respond(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            headers += (("X-Request-Id", request_id), *self._cors(environ))
            if environ["PATH_INFO"].startswith("/v1/"):
                headers.append(("Cache-Control", "no-store"))
            self._record(environ, status[:3], time.perf_counter() - began)
            return start_response(status, headers, exc_info)

        if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            respond("204 No Content", list(_PREFLIGHT))
            return ()
        earlier = context.current.set(environ)
        try:
            return self._app(environ, respond)
        finally:
            context.current.reset(earlier)  # or an idle connection would keep its last body

    def _cors(self, environ: WSGIEnvironment) -> tuple[tuple[str, str], ...]:
        # Tokens travel in a header, never in a cookie, so any origin is safe by default.
        if "*" in self._origins:
            return (("Access-Control-Allow-Origin", "*"), *_ALWAYS)
        origin = environ.get("HTTP_ORIGIN")
        allowed = (("Access-Control-Allow-Origin", str(origin)),) if origin in self._origins else ()
        return (("Vary", "Origin"), *allowed, *_ALWAYS)

    def _record(self, environ: WSGIEnvironment, status: str, seconds: float) -> None:
        operation, meter = environ.get(context.OPERATION), self._backend.meter
        meter.count("responses", status)
        if patience := environ.get(context.PATIENCE):
            seconds -= patience.waited
        if operation:
            meter.observe("request_seconds", operation, seconds)
        if self._backend.config.access_log:
            caller = environ.get(context.CALLER)
            fields = {
                "method": environ["REQUEST_METHOD"],
                "path": environ["PATH_INFO"][:200],
                "status": int(status),
            }
            log.info(
                "request", extra=fields | {"ms": round(seconds * 1000, 1), "player": caller and caller.id}
            )
