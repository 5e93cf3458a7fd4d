"""Every error becomes a problem document (RFC 9457)."""

import logging
import traceback
from http import HTTPStatus

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from mookao.api.http import context
from mookao.api.http.responses import json_response
from mookao.json_values import Json, quote
from mookao.service.backend import Backend
from mookao.service.faults import log_store_error
from mookao.service.problems import Problem, damaged, forbidden, storage_problem
from mookao.store.errors import DamagedGame, PlayerBarred, StoreDown, StoreError

MEDIA_TYPE = "application/problem+json"
EVENT_STREAM = "text/event-stream"
_BARRED = "This player is being erased, banned or suspended, or the club is being deleted."
# Python's own phrases for these differ between versions.
_TITLES = {413: "Content Too Large", 414: "URI Too Long", 422: "Unprocessable Content"}

log = logging.getLogger(__name__)


def title_of(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase


def problem_document(problem: Problem) -> Json:
    return {"type": "about:blank", "title": title_of(problem.status), **problem.as_json()}


def reconnect_later(problem: Problem) -> bytes:
    """Returns a whole stream of server-sent events that says only to come back."""
    return f": {problem.code}: {problem.detail}\nretry: 2000\n\n".encode()


def handle_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _answer_http_error)
    app.register_error_handler(Exception, lambda error: _answer(problem_for(context.backend(), error)))


def problem_for(backend: Backend, error: BaseException) -> Problem:
    """Returns the answer to any error. It logs a failure's cause, and notes an outage for the clocks."""
    match error:
        case Problem():
            return error
        case DamagedGame():
            return damaged(str(error))
        case PlayerBarred():
            return forbidden(_BARRED)
        case StoreError():
            log_store_error(error)
            if isinstance(error, StoreDown):
                backend.heartbeat.note_outage()
            return storage_problem(error)
    # The frames, but not the error's text, which may name cards.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed", extra={"error": type(error).__name__, "traceback": frames})
    return Problem(500, "internal_error", "The server failed. Its log has this X-Request-Id.")


def _answer(problem: Problem) -> Response:
    response = json_response(problem_document(problem), problem.status, MEDIA_TYPE)
    if problem.retry_after is not None:
        response.headers["Retry-After"] = str(problem.retry_after)
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if problem.status == 426:
        response.headers["Upgrade"] = "websocket"
    return response


def _answer_http_error(error: HTTPException) -> Response:
    status = error.code or 500
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = _answer(Problem(405, "method_not_allowed", f"This route takes {allowed}."))
        response.headers["Allow"] = allowed
        return response
    if status == 404:
        return _answer(Problem(404, "not_found", _no_route(context.backend().config.public_path)))
    return _answer(Problem(status, "bad_request", error.description or title_of(status)))


def _no_route(public_path: str) -> str:
    if public_path and f"{request.path}/".startswith(f"{public_path}/"):
        return f"There is no route {quote(request.path)}. The proxy in front must strip {public_path}."
    return f"There is no route {quote(request.path)}. See {public_path}/docs."
