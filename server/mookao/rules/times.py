"""Milliseconds since 1970, to and from RFC 3339."""

from datetime import UTC, datetime
from functools import lru_cache


def write_time(ms: int) -> str:
    return f"{_whole_seconds(ms // 1000)}.{ms % 1000:03}Z"


def write_optional_time(ms: int | None) -> str | None:
    return None if ms is None else write_time(ms)


def read_time(text: str) -> int:
    return round(datetime.fromisoformat(text).timestamp() * 1000)


@lru_cache(maxsize=1024)
def _whole_seconds(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S")
