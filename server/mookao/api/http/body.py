"""Reading request bodies, within limits."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any, ClassVar, NoReturn

import marshmallow as ma
import msgspec
from flask import Request, request
from gunicorn.http.errors import ParseException
from webargs.flaskparser import FlaskParser

from mookao.api.http import context, fields
from mookao.json_values import Json, quote
from mookao.pacing import paced
from mookao.service.problems import Problem

MAX_BODY_BYTES = 256 * 1024
PIECE_BYTES = 65_536
_MOST_ERRORS = 10
_PROMPT_SECONDS = 0.1


def read_body() -> bytes:
    state = context.state()
    if state.body is None:
        state.body = b"".join(body_pieces(MAX_BODY_BYTES))
    return state.body


def body_pieces(limit: int) -> Iterator[bytes]:
    """Yields the body as it arrives. A caller who was slow to send it has its token checked again."""
    environ, began, size = request.environ, time.monotonic(), 0
    length = int(environ.get("CONTENT_LENGTH") or 0)  # the HTTP server has checked it
    for start in paced(range(0, 0 if length > limit else length or limit + 1, PIECE_BYTES)):
        try:
            piece = environ["wsgi.input"].read(min(PIECE_BYTES, (length or limit + 1) - start))
        except TimeoutError:
            raise Problem(408, "request_timeout", "The body didn't arrive in time.") from None
        except (OSError, ParseException):
            raise Problem(400, "bad_request", "The body was cut short, or is wrongly framed.") from None
        size += len(piece)
        yield piece
        if len(piece) < PIECE_BYTES:
            break
    if max(length, size) > limit:
        most = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
        raise Problem(413, "body_too_large", f"The body may be at most {most}.")
    if size < length:
        raise Problem(400, "bad_request", "The body is shorter than its Content-Length.")
    if time.monotonic() > began + _PROMPT_SECONDS:
        context.state().check_token()


def parse_json(body: bytes) -> Any:
    """Refuses NaN, lone surrogates and numbers out of range, all of which Python's own reader lets in."""
    try:
        return msgspec.json.decode(body.decode("utf-8-sig"))
    except UnicodeError:
        raise Problem(400, "malformed_json", "The body is not UTF-8. Encode or save it as UTF-8.") from None
    except RecursionError:
        raise Problem(400, "malformed_json", "The body is nested too deeply.") from None
    except msgspec.DecodeError as error:
        raise Problem(400, "malformed_json", f"The body can't be read: {error}.") from None


class Parser(FlaskParser):
    """Refuses JSON under another Content-Type, which webargs' own parser would read as an empty body."""

    DEFAULT_UNKNOWN_BY_LOCATION = dict.fromkeys(("json", "query"), ma.RAISE)
    _defaults: ClassVar[dict[ma.Schema, Json]] = {}

    def get_default_request(self) -> Request:
        """Returns the request itself, since each use of Flask's proxy looks it up again."""
        found: Request = request._get_current_object()  # type: ignore[attr-defined]
        return found

    def parse(self, argmap: Any, req: Any = None, **options: Any) -> Any:
        """Reads an empty query only once for each schema, since a move nearly always has one."""
        req = req or self.get_default_request()
        if options.get("location") != "query" or req.query_string:
            return super().parse(argmap, req, **options)
        if argmap not in self._defaults:
            self._defaults[argmap] = super().parse(argmap, req, **options)
        return dict(self._defaults[argmap])

    def refuse_the_rest(self) -> None:
        """A route that has no schema for its query or its body takes an empty one, so it ignores nothing."""
        req, state = self.get_default_request(), context.state()
        if req.query_string and not state.takes_query:
            self.parse(fields.Query(), req, location="query")
        if not state.takes_body and req.method not in ("GET", "HEAD"):
            self.parse(fields.Request(), req, location="json")

    def load_json(self, req: Request, schema: ma.Schema) -> Any:
        body, context.state().takes_body = read_body(), True
        if not body:
            return {}
        if not req.is_json:
            sent = quote(req.mimetype) if req.mimetype else "none"
            raise Problem(415, "unsupported_media_type", f"Send Content-Type: application/json, not {sent}.")
        return parse_json(body)

    def load_querystring(self, req: Request, schema: ma.Schema) -> Any:
        """Refuses a parameter that is given twice, since webargs would drop one of the values."""
        context.state().takes_query = True
        if repeated := {name: ["Give it once."] for name, values in req.args.lists() if len(values) > 1}:
            raise problem_from(repeated)
        return super().load_querystring(req, schema)

    def handle_error(self, error: ma.ValidationError, *_: Any, **__: Any) -> NoReturn:
        assert isinstance(error.messages, dict)
        [messages] = error.messages.values()  # under the location's name
        raise problem_from(messages)


def problem_from(messages: Any) -> Problem:
    """Turns marshmallow's messages into one refusal, which names the path of each field at fault."""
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
