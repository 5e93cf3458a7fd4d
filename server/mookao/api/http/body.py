"""Reading request bodies, within limits."""

import codecs
from collections.abc import Iterator
from itertools import islice
from typing import Any, NoReturn

import marshmallow as ma
import msgspec
from flask import Request, request
from gunicorn.http.errors import ParseException
from webargs.flaskparser import FlaskParser

from mookao.api.http import context
from mookao.json_values import quote
from mookao.pacing import paced
from mookao.service.problems import Problem

MAX_BODY_BYTES = 256 * 1024
MAX_UPLOAD_BYTES = 300 << 20  # of all files that one web process is taking
_PIECE_BYTES = 65_536
_MOST_ERRORS = 10
_BODY = "mookao.body"


def read_body(req: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    """The raw body. It is read once, so the first caller's limit is the one that counts."""
    environ = req.environ
    if _BODY not in environ:
        length = int(environ.get("CONTENT_LENGTH") or 0)  # the HTTP server has checked it
        try:
            take = _read_upload if limit > MAX_BODY_BYTES else environ["wsgi.input"].read
            body = b"" if length > limit else take(length or limit + 1)
        except TimeoutError:
            raise Problem(408, "request_timeout", "The body didn't arrive in time.") from None
        except (OSError, ParseException):
            raise Problem(400, "bad_request", "The body was cut short, or is wrongly framed.") from None
        if len(body) < length <= limit:
            raise Problem(400, "bad_request", "The body is shorter than its Content-Length.")
        if max(length, len(body)) > limit:
            most = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
            raise Problem(413, "body_too_large", f"The body may be at most {most}.")
        environ[_BODY] = body
    read: bytes = environ[_BODY]
    return read


def _read_upload(most: int) -> bytes:
    """In pieces, so that other requests go on, and the uploads that are under way can't fill the memory."""
    state, pieces = context.state(), []
    for start in paced(range(0, most, _PIECE_BYTES)):
        if state.backend.upload_bytes > MAX_UPLOAD_BYTES:
            raise Problem(503, "overloaded", "Too many files are being sent to this server.", retry_after=5)
        pieces.append(piece := request.environ["wsgi.input"].read(min(_PIECE_BYTES, most - start)))
        state.upload_bytes += len(piece)
        state.backend.upload_bytes += len(piece)
        if len(piece) < _PIECE_BYTES:
            break
    return b"".join(pieces)


def read_file(req: Request, limit: int) -> bytes:
    if req.mimetype.startswith("multipart/"):
        raise Problem(
            415, "unsupported_media_type", "Send the file itself as the body, as `curl --data-binary` does."
        )
    return read_body(req, limit)


def parse_json(body: bytes) -> Any:
    """Refuses NaN, lone surrogates and numbers out of range, all of which Python's own reader lets in."""
    try:
        if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            body = body.decode("utf-16").encode()
        return msgspec.json.decode(body.removeprefix(codecs.BOM_UTF8))
    except UnicodeError:
        raise Problem(400, "malformed_json", "The body is not UTF-8.") from None
    except RecursionError:
        raise Problem(400, "malformed_json", "The body is nested too deeply.") from None
    except msgspec.DecodeError as error:
        raise Problem(400, "malformed_json", f"The body can't be read: {error}.") from None


class Parser(FlaskParser):
    """webargs' own reads JSON under another Content-Type as an empty body."""

    DEFAULT_UNKNOWN_BY_LOCATION = dict.fromkeys(("json", "query"), ma.RAISE)

    def get_default_request(self) -> Request:
        """The request itself, since each use of Flask's proxy looks it up again."""
        found: Request = request._get_current_object()  # type: ignore[attr-defined]
        return found

    def load_json(self, req: Request, schema: ma.Schema) -> Any:
        body = read_body(req)
        if not body:
            return {}
        if not req.is_json:
            sent = quote(req.mimetype) if req.mimetype else "none"
            raise Problem(415, "unsupported_media_type", f"Send Content-Type: application/json, not {sent}.")
        return parse_json(body)

    def load_querystring(self, req: Request, schema: ma.Schema) -> Any:
        """Most requests have none, and parsing an empty one takes 5 µs. The schema still runs."""
        return super().load_querystring(req, schema) if req.query_string else {}

    def handle_error(self, error: ma.ValidationError, *_: Any, **__: Any) -> NoReturn:
        assert isinstance(error.messages, dict)
        [messages] = error.messages.values()  # under the location's name
        raise problem_from(messages)


def problem_from(messages: Any) -> Problem:
    """marshmallow's messages, each with the path of its field."""
    found = list(islice(_flatten(messages, ""), _MOST_ERRORS))
    detail = " ".join(f"{field or 'The request'}: {message}" for field, message in found)
    errors = [{"field": field, "detail": message} for field, message in found]
    return Problem(422, "invalid_request", detail, errors=errors)


def _flatten(messages: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(messages, dict):
        for key, inner in messages.items():
            step = f"[{key}]" if isinstance(key, int) else "" if key == "_schema" else f".{key[:64]}"
            yield from _flatten(inner, (path + step).removeprefix("."))
    elif isinstance(messages, list):
        for inner in messages:
            yield from _flatten(inner, path)
    else:
        yield path, str(messages)
