"""Every error becomes a problem document (RFC 9457)."""

import logging
import traceback
from http import HTTPStatus

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from mookao.api.context import json_response
from mookao.rules.errors import Json, quote
from mookao.service.problems import Problem, unavailable
from mookao.store.errors import StoreAway

MEDIA_TYPE = "application/problem+json"
# Python's own phrases for these differ between versions.
_TITLES = {413: "Content Too Large", 414: "URI Too Long", 422: "Unprocessable Content"}

log = logging.getLogger(__name__)


def title_of(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase


def problem_document(problem: Problem) -> Json:
    return {"type": "about:blank", "title": title_of(problem.status), **problem.as_json()}


def handle_errors(app: Flask) -> None:
    app.register_error_handler(Problem, _answer)
    app.register_error_handler(StoreAway, lambda error: _answer(unavailable(error)))
    app.register_error_handler(HTTPException, _answer_http_error)
    app.register_error_handler(Exception, _answer_fault)


def _answer(problem: Problem) -> Response:
    response = json_response(problem_document(problem), problem.status, MEDIA_TYPE)
    if problem.retry_after is not None:
        response.headers["Retry-After"] = str(problem.retry_after)
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _answer_http_error(error: HTTPException) -> Response:
    status = error.code or 500
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = _answer(Problem(405, "method_not_allowed", f"This route takes {allowed}."))
        response.headers["Allow"] = allowed
        return response
    if status == 404:
        return _answer(Problem(404, "not_found", f"There is no route {quote(request.path)}. See /docs."))
    return _answer(Problem(status, "bad_request", error.description or title_of(status)))


def _answer_fault(error: Exception) -> Response:
    # The frames, but not the error's text, which may name cards.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed", extra={"error": type(error).__name__, "traceback": frames})
    return _answer(Problem(500, "internal_error", "The server failed. Its log has this X-Request-Id."))
