"""Responses that views return."""

import errno
import time
from collections.abc import Iterator

from flask import Response

from mookao.api.http import context
from mookao.json_values import encode_json
from mookao.service.faults import log_store_error
from mookao.service.problems import Problem
from mookao.store.errors import DamagedGame, StoreError

_CHECK_TOKEN_SECONDS = 1


def json_response(body: object, status: int = 200, content_type: str = "application/json") -> Response:
    return Response(encode_json(body), status, content_type=content_type)


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def created(body: object, path: str) -> Response:
    response = json_response(body, 201)
    response.headers["Location"] = context.backend().config.public_path + path
    return response


def streamed(chunks: Iterator[bytes], content_type: str = "application/json") -> Response:
    """Streams a response. If the store fails or the token ends, the connection breaks, to show the loss."""
    state = context.state()

    def send() -> Iterator[bytes]:
        checked_at = time.monotonic()
        try:
            for chunk in chunks:
                if time.monotonic() > checked_at + _CHECK_TOKEN_SECONDS:
                    state.check_token()
                    checked_at = time.monotonic()
                yield chunk
        except (StoreError, DamagedGame, Problem) as error:
            if isinstance(error, StoreError):
                log_store_error(error)
            raise ConnectionResetError(
                errno.ECONNRESET, "The answer was broken off"
            ) from None  # gunicorn hangs up

    return Response(send(), content_type=content_type)
