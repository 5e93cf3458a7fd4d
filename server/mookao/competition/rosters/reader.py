"""From a file's bytes to its checked names."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from mookao.competition.csv_out import unguarded
from mookao.competition.names import clean_name, name_key
from mookao.competition.rosters.decoding import decode
from mookao.competition.rosters.headers import Columns, find_header
from mookao.competition.rosters.layout import locate, text_of
from mookao.competition.rosters.roster import Person, Roster
from mookao.competition.rosters.sheet import (
    EMAIL,
    MAX_BYTES,
    MAX_ROWS,
    Reason,
    RosterError,
    Row,
    Sheet,
    Unusable,
    listed,
    quoted,
    rows_named,
    too_many_rows,
)
from mookao.competition.rosters.text import read_text
from mookao.competition.rosters.workbook import read_workbook

_PROBLEMS_SHOWN = 10
_SPREADSHEET_ERROR = re.compile(r"#(N/A|N/D!?|(REF|ADR|VALUE|ARG|NUM|DIV/0|DZIEL/0)!|(NAME|NAZWA)\?)")


def read_roster(
    data: bytes, column: str | None = None, *, id_column: str | None = None, taken: Collection[str] = ()
) -> Roster:
    """The names in a CSV, TSV, xlsx or plain list, in file order. Raises RosterError.

    `column` is a heading, a letter or a number from 1; `+` joins several. `taken` are names already entered.
    """
    if len(data) > MAX_BYTES:
        raise RosterError("too_large", f"A roster is at most {MAX_BYTES >> 20} MB, and this one is larger.")
    column = (column or "").strip() or None
    sheets = read_workbook(data) if data.startswith(b"PK\x03\x04") else [read_text(decode(data), column)]
    if not any(sheet.rows for sheet in sheets):
        raise RosterError("empty", "The roster is empty.")
    rows, columns = locate(_only_sheet(sheets, column), column)
    if not rows:
        raise RosterError("empty", "The roster has a header, but no names under it.")
    if len(rows) > MAX_ROWS:
        raise too_many_rows()
    names = _checked_names(rows, columns, {name_key(name) for name in taken}, chosen=bool(column))
    return Roster([Person(name, row.number) for name, row in zip(names, rows, strict=True)], [])


def _only_sheet(sheets: Sequence[Sheet], column: str | None) -> Sheet:
    headed = [sheet for sheet in sheets if find_header(sheet.rows, column)] or sheets
    if len(headed) > 1:
        raise RosterError(
            "ambiguous_sheet",
            f"More than one sheet could be the roster: {listed([quoted(sheet.title) for sheet in headed])}. "
            "Hide the others, or save the right one as CSV.",
        )
    return headed[0]


def _checked_names(
    rows: Sequence[Row], columns: Columns, taken: Collection[str], *, chosen: bool
) -> list[str]:
    names = []
    problems: defaultdict[str, list[int]] = defaultdict(list)
    holders: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for row, text in zip(rows, _without_list_marks([text_of(row, columns) for row in rows]), strict=True):
        try:
            _check_cells(row, columns)
            if not chosen and EMAIL.search(text):
                raise ValueError("The name has an e-mail address in it, and names are public.")
            name = clean_name(unguarded(re.sub("[ \xa0]+", " ", text)))
        except ValueError as error:
            problems[str(error)].append(row.number)
        else:
            names.append(name)
            holders[name_key(name)].append((row.number, name))
    for key, same in holders.items():
        if key in taken or len(same) > 1:
            cause = "is already entered" if key in taken else "is there more than once"
            problems[f"The name {quoted(same[0][1])} {cause}."] = [number for number, _ in same]
    if problems:
        found = sorted(problems.items(), key=lambda problem: problem[1])
        sentences = [f"{rows_named(numbers)}: {cause}" for cause, numbers in found[:_PROBLEMS_SHOWN]]
        if len(found) > _PROBLEMS_SHOWN:
            sentences.append(f"And {len(found) - _PROBLEMS_SHOWN:,} more.")
        reason: Reason = "bad_name" if len(names) < len(rows) else "duplicate_name"
        raise RosterError(reason, " ".join(sentences), (number for _, numbers in found for number in numbers))
    return names


def _check_cells(row: Row, columns: Columns) -> None:
    for cell in (row[column] for column in columns):
        if isinstance(cell, Unusable):
            raise ValueError(f"The name's cell holds {cell}, not text.")
        if _SPREADSHEET_ERROR.fullmatch(cell):
            raise ValueError(f"The name's cell holds the error {cell}.")
        if "\ufffd" in cell:
            raise ValueError("The name lost a letter (U+FFFD) when the file was saved in a wrong encoding.")


def _without_list_marks(texts: list[str]) -> list[str]:
    """Drops "1. ", "2. ", … or bullets, if every name has them."""
    marks = [re.match(rf"({number}[.)]|[-*•–])\s+", text) for number, text in enumerate(texts, 1)]
    stripped = [text[mark.end() :] for text, mark in zip(texts, marks, strict=True) if mark]
    return stripped if len(stripped) == len(texts) > 1 else texts
