"""Finds a roster's header, and a column by its heading."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mookao.uploads.rosters.column_meanings import USUAL, Kind, heading, kind_of
from mookao.uploads.rosters.sheet import DATE, EMAIL, HEADER_WITHIN, NUMBER, Columns, Row, could_be_name

_SURE = ("name", "first", "last")  # nobody is called that, and no title is just that
_TITLE_LINES = 3
_POSITION = re.compile(r"([A-Za-z]|[0-9]+)( *\+ *([A-Za-z]|[0-9]+))*")
_TITLE = re.compile(
    r"turniej|tournament|lista?\b|zapisy|sign.?up|roster|\bcup\b|liga\b|league|:$", re.IGNORECASE
)


def is_sure(row: Row) -> bool:
    return any(kind_of(cell) in _SURE for cell in set(row.cells))


def find_header(rows: Sequence[Row], column: str | None = None) -> Row | None:
    """Finds the row with the organiser's `column` in it, or else the first with a heading of names."""
    rows = rows[:HEADER_WITHIN]
    if column and _POSITION.fullmatch(column):
        column = None  # a cell that reads "B" or "2" is a class or a number, not that column's heading
    cells = {cell for row in rows for cell in row.cells if cell}
    known = _rows_naming(rows, cells, column) if column else []
    if not known:
        kinds = {cell: kind for cell in cells if (kind := kind_of(cell))}
        headed = [row for row in rows if not kinds.keys().isdisjoint(row.cells)]
        known = [row for row in headed if not _is_data(row, rows, kinds)]
    if not known:
        return None
    first = known[0]
    # A title can read like a header: "Uczestnicy", or "Nazwa: | Turniej szkolny".
    for later in known[1:]:
        if rows.index(later) - rows.index(first) > _TITLE_LINES:
            break
        wider = len(later.filled) > len(first.filled)
        if (is_sure(later) and (wider or not is_sure(first))) or (wider and len(first.filled) == 1):
            return later
    return first


def find_other_header(rows: Sequence[Row]) -> Row | None:
    """Finds a header that has no known heading of names by its other headings, such as "E-mail"."""
    for row, below in pairwise(rows[: _TITLE_LINES + 2]):
        if len(row.filled) > 1 and all(could_be_name(row[column]) for column in row.filled):
            usual = [column for column in row.filled if USUAL.fullmatch(heading(row[column]))]
            if len(usual) > 1 or any(below[column] and not could_be_name(below[column]) for column in usual):
                return row
    return None


def named_columns(header: Row, column: str) -> list[Columns]:
    """Finds the columns under the heading that the organiser gave. `Imię+Nazwisko` joins two."""

    def matching(wanted: str) -> list[int]:
        exact = [i for i in header.filled if header[i].casefold() == wanted.strip().casefold()]
        key = heading(wanted)
        return exact or [i for i in header.filled if key and heading(header[i]) == key]

    if whole := matching(column):
        return [(index,) for index in whole]
    parts = [matching(part) for part in column.split("+", 3)]
    return [tuple(found[0] for found in parts)] if all(len(found) == 1 for found in parts) else []


def _rows_naming(rows: Sequence[Row], cells: set[str], column: str) -> list[Row]:
    keys = {heading(part) for part in (column, *column.split("+", 3))}
    likely = {cell for cell in cells if heading(cell) in keys}
    return [row for row in rows if not likely.isdisjoint(row.cells) and named_columns(row, column)]


def _is_data(row: Row, rows: Sequence[Row], kinds: dict[str, Kind]) -> bool:
    """Says whether the row's one known word is only a value, as "Player" is when it is a ticket's type."""
    words = kinds.keys() & row.cells
    if len(words) > 1 or len(row.filled) == 1:
        return False
    word = words.pop()
    if kinds[word] in _SURE and heading(word) not in ("first", "last"):
        return False
    if any(EMAIL.search(cell) and " " not in cell for cell in row.cells):
        return True
    at, place = row.cells.index(word), rows.index(row)
    above, below = rows[:place], rows[place + 1 :]
    if below and any(_runs_on(row[column], below[0][column]) for column in range(at)):
        return True
    if any(USUAL.fullmatch(heading(cell)) for cell in set(row.cells)):
        return False
    repeated = any(other[at] == word and other.cells != row.cells for other in [*above, *below])
    return repeated or (_continues_a_table(row, above) and not _heads_its_columns(row, at, below))


def _runs_on(cell: str, below: str) -> bool:
    """Says whether two cells look like data: two dates, or a count that goes up by one."""
    if cell == below == DATE:
        return True
    if not (NUMBER.fullmatch(cell) and NUMBER.fullmatch(below)):
        return False
    return min(len(cell), len(below)) >= 8 or (cell.isdecimal() and below == str(int(cell[:9]) + 1))


def _heads_its_columns(row: Row, at: int, below: Sequence[Row]) -> bool:
    """Says whether the row has words over numbers, or its known word over what look like whole names."""
    if below and any(could_be_name(row[c]) and NUMBER.fullmatch(below[0][c]) for c in row.filled):
        return True
    return 2 * len({other[at] for other in below if " " in other[at]}) > max(len(below), 2)


def _continues_a_table(row: Row, above: Sequence[Row]) -> bool:
    """Says whether the row right above it is no title, and already has all of its columns."""
    if not above or above[-1].number < row.number - 1:
        return False
    previous = above[-1]
    if not all(previous[column] for column in row.filled) or _TITLE.search(previous[previous.filled[0]]):
        return False
    return len(row.filled) > 2 or bool(USUAL.fullmatch(heading(previous[row.filled[-1]])))
