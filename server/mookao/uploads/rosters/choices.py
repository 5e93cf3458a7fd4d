"""Columns as the organiser writes them, and the choices that a refusal offers."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise, product
from string import ascii_uppercase

from mookao.uploads.rosters.sheet import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    Columns,
    Reason,
    RosterError,
    Row,
    could_be_name,
    listed,
    shown,
)

# Columns as a spreadsheet names them: A to Z, AA to ZZ, and on to the last that is read.
_NAMES = ("".join(name) for size in (1, 2, 3) for name in product(ascii_uppercase, repeat=size))
LETTERS = list(islice(_NAMES, MAX_COLUMNS))
_MOST_PAIRS = 2


def by_position(column: str, width: int) -> Columns | None:
    parts = [part.strip() for part in column.split("+", 3)]
    if not all(re.fullmatch(r"[A-Za-z]{1,2}|[1-9][0-9]{0,2}", part) for part in parts):
        return None
    columns = tuple(int(p) - 1 if p.isdigit() else LETTERS.index(p.upper()) for p in parts)
    return columns if max(columns) < width else None


def likely_pairs(rows: Sequence[Row], columns: Sequence[int]) -> list[Columns]:
    """Finds neighbouring columns of single words, joined both ways round: either may be the surname."""

    def has_single_words(column: int) -> bool:
        cells = [row[column] for row in rows[:HEADER_WITHIN]]
        return 2 * sum(could_be_name(cell) and cell.replace("-", "").isalpha() for cell in cells) > len(cells)

    pairs = [(a, b) for a, b in pairwise(filter(has_single_words, columns)) if b == a + 1]
    return [pair for a, b in pairs[:_MOST_PAIRS] for pair in ((a, b), (b, a))]


def headings_of(row: Row, options: Sequence[Columns]) -> dict[str, str]:
    """Returns the row's text in each option's columns, keyed by their letters."""
    return {
        "+".join(LETTERS[c] for c in columns): shown("+".join(row[c] for c in columns)) for columns in options
    }


def choose_a_column(reason: Reason, problem: str, row: Row, options: Sequence[Columns]) -> RosterError:
    choices, message = headings_of(row, options), problem
    if choices:
        found = listed([f'"{text}" ({letters})' for letters, text in choices.items()])
        parameter = "id_column" if reason == "bad_id_column" else "column"
        message += f" Row {row.number} has {found}. Choose one with `{parameter}`."
    return RosterError(reason, message, [row.number], choices)
