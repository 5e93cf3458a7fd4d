"""Queries a row that could be either a title or a name."""

import re
from collections.abc import Sequence

from mookao.uploads.rosters.header_row import is_sure
from mookao.uploads.rosters.sheet import NUMBER, RosterError, Row, could_be_name, quoted, rows_named


def check_no_title(rows: Sequence[Row]) -> None:
    """With no header, nothing tells a title from a name, so a top row that stands apart is queried."""
    gaps = [index for index in range(1, len(rows)) if rows[index].number > rows[index - 1].number + 1]
    apart = len(gaps) == 1 and gaps[0] <= 2 and len(rows) > gaps[0] + 1
    top = rows[0].text(rows[0].filled)
    heads_numbers = len(rows) > 2 and all(NUMBER.fullmatch("".join(row.cells)) for row in rows[1:])
    marked = top.endswith(":") or top.startswith("# ")
    if (apart and _reads_like_title(top)) or marked or (heads_numbers and could_be_name(top)):
        raise RosterError(
            "ambiguous_row",
            f"Row {rows[0].number}, {quoted(top)}, could be a title or a name. "
            'Put a header, such as "name", right above the first name.',
            [rows[0].number],
        )


def check_title(rows: Sequence[Row], header: Row) -> None:
    """Refuses if rows above the header may be names: an entrant called "Team" looks like a header."""
    above = [row for row in rows if row.number < header.number]
    if not above or above[-1].number < header.number - 1 or (is_sure(header) and len(above) <= 3):
        return
    alike = [row for row in above if row.filled == header.filled]
    if doubtful := [row.number for row in alike if not _reads_like_title(row.text(row.filled))]:
        raise RosterError(
            "ambiguous_row",
            f"{rows_named(doubtful)} could hold names, but row {header.number} below looks like the header. "
            'Put a header, such as "name", in the first row, or leave an empty row under the title.',
            [*doubtful, header.number],
        )


def _reads_like_title(text: str) -> bool:
    words = r"turniej|tournament|lista?\b|zapisy|sign.?up|roster|klasa|\bcup\b|liga\b|league|\d{4}|:"
    return len(text.split()) > 2 or bool(re.search(words, text, re.IGNORECASE))
