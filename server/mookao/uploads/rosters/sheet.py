"""A roster's rows, whatever file they came from, and its limits and errors."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from mookao.names import trim

MAX_BYTES = 2 * 1024 * 1024
MAX_ROWS = 10_000
MAX_COLUMNS = 1_000
HEADER_WITHIN = 50  # rows that aren't empty

EMAIL = re.compile(r"[^\s@]@[\w.-]+\.[a-zA-Z]{2}")
NUMBER = re.compile(r"[\d\s.,:/+()-]+")  # or a date, or a telephone number
_LISTED = 10

Columns = tuple[int, ...]
"""One column, or several whose cells are joined, such as first name and surname."""

Reason = Literal[
    "too_large",
    "unsupported_file",
    "damaged_file",
    "bad_encoding",
    "open_quote",
    "empty",
    "extra_cells",
    "ambiguous_sheet",
    "ambiguous_column",
    "ambiguous_row",
    "unknown_column",
    "bad_name",
    "duplicate_name",
    "bad_id_column",
    "bad_id",
    "duplicate_id",
]


class RosterError(ValueError):
    """Says what is wrong and how to mend it.

    `rows` are numbered as a spreadsheet shows them. When the organiser has to choose a column, `columns`
    holds the choices: what the file says there, by the value to send as `column`. Where a column of ids
    could mend it, `other_columns` holds those choices.
    """

    def __init__(
        self,
        reason: Reason,
        message: str,
        rows: Iterable[int] = (),
        columns: Mapping[str, str] | None = None,
        other_columns: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.rows = sorted(set(rows))
        self.columns = dict(columns or {})
        self.other_columns = dict(other_columns or {})


class Unusable(str):
    """Stands for a cell that holds no text, and says what it holds."""


DATE = Unusable("a date or a time")


class Struck(str):
    """A cell's text, all of which is struck through."""


@dataclass(frozen=True)
class Row:
    number: int
    cells: Sequence[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]

    def text(self, columns: Iterable[int]) -> str:
        return " ".join([cell for column in columns if (cell := self[column])])


@dataclass(frozen=True)
class Sheet:
    rows: Sequence[Row]  # trimmed, and none of them empty
    title: str = ""
    delimiter: str | None = None


def filled_rows(records: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    rows = []
    for number, record in records:
        if any(record[MAX_COLUMNS:]):
            raise RosterError("too_large", f"Row {number} has more than {MAX_COLUMNS:,} columns.", [number])
        cells = [cell and type(cell)(trim(cell)) for cell in record[:MAX_COLUMNS]]
        if any(cells):
            rows.append(Row(number, cells))
            if len(rows) > MAX_ROWS + HEADER_WITHIN:
                raise too_many_rows()
    return rows


def filled_columns(rows: Iterable[Row]) -> set[int]:
    return {column for row in rows for column in row.filled}


def could_be_name(cell: str) -> bool:
    return bool(cell) and not (isinstance(cell, Unusable) or NUMBER.fullmatch(cell) or EMAIL.search(cell))


def too_many_rows() -> RosterError:
    return RosterError(
        "too_large", f"A roster has at most {MAX_ROWS:,} rows of names, and this one has more."
    )


def shown(text: str) -> str:
    """Makes the file's own text short and safe to print."""
    return "".join(c if c.isprintable() else " " for c in text[:64]) + "…" * (len(text) > 64)


def quoted(text: str) -> str:
    return f'"{shown(text)}"'


def listed(items: Sequence[object]) -> str:
    words = [str(item) for item in items[:_LISTED]]
    if len(items) > _LISTED:
        words.append(f"{len(items) - _LISTED:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def rows_named(numbers: Sequence[int]) -> str:
    return f"{'Rows' if len(numbers) > 1 else 'Row'} {listed(numbers)}"
