"""Cuts a list into pages, whose cursors are positions in it."""

import re

from mookao.json_values import Json
from mookao.service.problems import Problem, invalid


def offset_of(cursor: str | None) -> int:
    if cursor is not None and not re.fullmatch(r"[0-9]{1,9}", cursor):
        raise foreign_cursor()
    return int(cursor or 0)


def page(items: list[Json], next_offset: int, length: int) -> Json:
    return {"items": items, "next_cursor": str(next_offset) if next_offset < length else None}


def foreign_cursor() -> Problem:
    return invalid("cursor must be a next_cursor from this list.")
