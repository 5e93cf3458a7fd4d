"""The headers that every answer has, whether Flask or the HTTP server below it writes it."""

import os
import re
from functools import cache

Headers = list[tuple[str, str]]

_REQUEST_ID = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)
_ALWAYS = (
    ("X-Content-Type-Options", "nosniff"),
    (
        "Access-Control-Expose-Headers",
        "Retry-After, Location, X-Request-Id, Idempotent-Replayed, Content-Disposition",
    ),
)


def request_id_from(sent: str) -> str:
    """Returns the client's request id if it is fit for a header and a log, or else a new one."""
    return sent if _REQUEST_ID.fullmatch(sent) else os.urandom(8).hex()


def common_headers(request_id: str, origin: str | None, cors_origins: str) -> Headers:
    headers, allowed = [("X-Request-Id", request_id), *_ALWAYS], _origins(cors_origins)
    # Tokens travel in a header, never in a cookie, so any origin is safe by default.
    if "*" in allowed:
        return [*headers, ("Access-Control-Allow-Origin", "*")]
    if origin and origin in allowed:
        headers.append(("Access-Control-Allow-Origin", origin))
    return [*headers, ("Vary", "Origin")]


def is_allowed_origin(origin: str, cors_origins: str) -> bool:
    return not _origins(cors_origins).isdisjoint(("*", origin))


@cache
def _origins(setting: str) -> frozenset[str]:
    return frozenset(origin.strip().rstrip("/") for origin in setting.split(","))
