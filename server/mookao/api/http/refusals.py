"""Writes whole HTTP answers for requests that never reach Flask: malformed, too large, or one too many."""

import re
from email.utils import formatdate

from mookao.api.http.errors import EVENT_STREAM, MEDIA_TYPE, problem_document, reconnect_later, title_of
from mookao.api.http.headers import common_headers, request_id_from
from mookao.json_values import encode_json
from mookao.service.backend import Backend
from mookao.service.problems import Problem


def raw_refusal(backend: Backend, head: bytes, status: int, code: str, detail: str) -> bytes:
    """`head` is as much of the request as came. It can't be parsed, so it is only searched."""

    def header(name: str) -> str:
        match = re.search(rb"(?i)\n%b:[ \t]*([ -~]*)\r?\n" % name.encode(), head)
        return match[1].decode().strip() if match else ""

    backend.meter.count("responses", str(status))
    problem = Problem(status, code, detail)
    if status == 503 and EVENT_STREAM in header("Accept"):
        status, media_type, body = 200, EVENT_STREAM, reconnect_later(problem)
    else:
        media_type, body = MEDIA_TYPE, encode_json(problem_document(problem))
    headers = [
        ("Date", formatdate(usegmt=True)),
        ("Content-Type", media_type),
        ("Content-Length", str(len(body))),
        ("Connection", "close"),
        ("Cache-Control", "no-store"),
        *common_headers(
            request_id_from(header("X-Request-Id")), header("Origin"), backend.config.cors_origins
        ),
        *([("Retry-After", "2")] if status == 503 else []),
    ]
    lines = [f"HTTP/1.1 {status} {title_of(status)}", *(f"{name}: {value}" for name, value in headers)]
    return "\r\n".join([*lines, "", ""]).encode() + body
