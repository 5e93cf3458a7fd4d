"""Decides which rows and columns of a sheet hold the names, and refuses to guess."""

import re
from collections.abc import Sequence
from itertools import islice, product
from string import ascii_uppercase

from mookao.competition.names import MAX_NAME_LENGTH, name_key
from mookao.competition.rosters.headers import (
    Columns,
    find_header,
    heading,
    is_sure,
    name_columns,
    named_columns,
)
from mookao.competition.rosters.sheet import (
    EMAIL,
    MAX_COLUMNS,
    Reason,
    RosterError,
    Row,
    Sheet,
    Unusable,
    listed,
    quoted,
    rows_named,
    shown,
)

# Columns as a spreadsheet names them: A to Z, AA to ZZ, and on to the last that is read.
_NAMES = ("".join(name) for size in (1, 2, 3) for name in product(ascii_uppercase, repeat=size))
_LETTERS = list(islice(_NAMES, MAX_COLUMNS))
_NUMBER = re.compile(r"[\d\s.,:/+()-]+")
_COUNTER_HEADINGS = ("", "lp", "nr", "no", "numer", "number")
_TOTAL = re.compile(r"(total|sum|suma|razem|łącznie|ogółem)(:? \d+|:|(?= *\t.*\d))(\t.*)?", re.IGNORECASE)


def locate(sheet: Sheet, column: str | None) -> tuple[Sequence[Row], Columns]:
    """The entrants' rows, and where their names are."""
    header = find_header(sheet.rows, column)
    chosen = named_columns(header, column) if header and column else []
    if column and not chosen:
        chosen = [_by_position(column, header or _widest(sheet.rows))]
    if header is None:
        _check_no_title(sheet.rows)
        return sheet.rows, chosen[0] if chosen else _only_column(sheet.rows)

    _check_title(sheet.rows, header)
    rows = [row for row in sheet.rows if row.number > header.number and not _is_filler(row, header)]
    if sheet.delimiter and (long := [row.number for row in rows if any(row.cells[len(header.cells) :])]):
        raise RosterError(
            "extra_cells",
            f"{rows_named(long)}: more cells than the header in row {header.number} has. "
            f"Put quotation marks round text that contains {sheet.delimiter!r}.",
            long,
        )
    if rows and _TOTAL.fullmatch("\t".join(filter(None, rows[-1].cells))):
        raise RosterError(
            "ambiguous_row", f"Row {rows[-1].number} looks like a total. Delete it.", [rows[-1].number]
        )
    first, *others = options = chosen or name_columns(header, rows)
    if not all(_same(text_of(row, first), text_of(row, other)) for other in others for row in rows):
        raise _choose_a_column(
            "ambiguous_column", "More than one column could hold the names.", header, options
        )
    return rows, first


def text_of(row: Row, columns: Columns) -> str:
    return " ".join(filter(None, (row[column] for column in columns)))


def _same(a: str, b: str) -> bool:
    return a == b or (max(len(a), len(b)) <= MAX_NAME_LENGTH and name_key(a) == name_key(b))


def _by_position(column: str, header: Row) -> Columns:
    parts = [part.strip() for part in column.split("+", 3)]
    if all(re.fullmatch(r"[A-Za-z]{1,2}|[1-9][0-9]{0,2}", part) for part in parts):
        columns = tuple(int(p) - 1 if p.isdigit() else _LETTERS.index(p.upper()) for p in parts)
        if max(columns) < len(header.cells):
            return columns
    raise _choose_a_column("unknown_column", f"There is no column {quoted(column)}.", header)


def _only_column(rows: Sequence[Row]) -> Columns:
    """With no header: the one column that is filled, or the one that isn't numbers or e-mail addresses."""
    filled = {column for row in rows for column in row.filled}
    worded = {column for row in rows for column in row.filled if _could_be_name(row[column])}
    for columns in (filled, worded):
        if len(columns) == 1:
            return tuple(columns)
    problem = (
        'No header, such as "name" or "Imię i nazwisko", says which column holds the names. '
        "If each whole line is one name, add that header as the first line."
    )
    raise _choose_a_column("ambiguous_column", problem, _widest(rows))


def _could_be_name(cell: str) -> bool:
    return not (isinstance(cell, Unusable) or _NUMBER.fullmatch(cell) or EMAIL.search(cell))


def _check_no_title(rows: Sequence[Row]) -> None:
    """With no header, nothing tells a title from a name, so a top row that stands apart is queried."""
    gaps = [index for index in range(1, len(rows)) if rows[index].number > rows[index - 1].number + 1]
    apart = len(gaps) == 1 and gaps[0] <= 2 and len(rows) > gaps[0] + 1
    top = text_of(rows[0], tuple(rows[0].filled))
    heads_numbers = len(rows) > 2 and all(_NUMBER.fullmatch("".join(row.cells)) for row in rows[1:])
    marked = top.endswith(":") or top.startswith("# ")
    if (apart and _reads_like_title(top)) or marked or (heads_numbers and _could_be_name(top)):
        raise RosterError(
            "ambiguous_row",
            f"Row {rows[0].number}, {quoted(top)}, could be a title or a name. "
            'Put a header, such as "name", right above the first name.',
            [rows[0].number],
        )


def _check_title(rows: Sequence[Row], header: Row) -> None:
    """An entrant called "Team" must not turn those above it into a title."""
    above = [row for row in rows if row.number < header.number]
    if not above or above[-1].number < header.number - 1 or (is_sure(header) and len(above) <= 3):
        return
    alike = [row for row in above if row.filled == header.filled]
    if doubtful := [row.number for row in alike if not _reads_like_title(text_of(row, tuple(row.filled)))]:
        raise RosterError(
            "ambiguous_row",
            f"{rows_named(doubtful)} could hold names, but row {header.number} below looks like the header. "
            'Put a header, such as "name", in the first row, or leave an empty row under the title.',
            [*doubtful, header.number],
        )


def _reads_like_title(text: str) -> bool:
    words = r"turniej|tournament|lista?\b|zapisy|sign.?up|roster|klasa|\bcup\b|liga\b|league|\d{4}|:"
    return len(text.split()) > 2 or bool(re.search(words, text, re.IGNORECASE))


def _is_filler(row: Row, header: Row) -> bool:
    """The header again, as on a second page, or a numbered line that nobody signed."""
    if row.cells == header.cells:
        return len(header.filled) > 1 or is_sure(header)
    first, *others = row.filled
    counter = first == 0 and len(header.cells) > 1 and heading(header[0]) in _COUNTER_HEADINGS
    return counter and not others and row[0].rstrip(".").isdigit()


def _widest(rows: Sequence[Row]) -> Row:
    return max(rows, key=lambda row: len(row.filled))


def _choose_a_column(reason: Reason, problem: str, row: Row, options: Sequence[Columns] = ()) -> RosterError:
    choices = {
        "+".join(_LETTERS[c] for c in columns): shown("+".join(row[c] for c in columns))
        for columns in options or [(column,) for column in row.filled]
    }
    found = listed([f'"{text}" ({letters})' for letters, text in choices.items()])
    message = f"{problem} Row {row.number} has {found}. Choose one with `column`."
    return RosterError(reason, message, [row.number], choices)
