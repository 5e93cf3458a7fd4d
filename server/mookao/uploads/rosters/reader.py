"""Reads a roster: finds the sheet, the header and the columns, and then checks each person."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from mookao.uploads.rosters.choices import LETTERS
from mookao.uploads.rosters.files.formats import read_sheets
from mookao.uploads.rosters.header_row import find_header
from mookao.uploads.rosters.layout import locate
from mookao.uploads.rosters.people import checked_people
from mookao.uploads.rosters.roster import Roster
from mookao.uploads.rosters.sheet import (
    MAX_BYTES,
    MAX_ROWS,
    RosterError,
    Sheet,
    listed,
    quoted,
    too_many_rows,
)


def read_roster(
    data: bytes,
    column: str | None = None,
    *,
    id_column: str | None = None,
    encoding: str | None = None,
) -> Roster:
    """Reads the people in a workbook, CSV, TSV or plain list, in file order. Raises RosterError.

    `column` is a heading, a letter or a number from 1; `+` joins several. `id_column` names the one column to
    keep as each person's id. By default that is the student numbers, if a column has them and all are sound;
    an empty one keeps none. `encoding` is that of a text file which isn't UTF-8.
    """
    if len(data) > MAX_BYTES:
        raise RosterError("too_large", f"A roster is at most {MAX_BYTES >> 20} MB, and this one is larger.")
    keeps_numbers = id_column is None
    column = (column or "").strip() or None
    id_column = (id_column or "").strip() or None
    sheets = read_sheets(data, column or id_column, encoding)
    if not sheets:
        raise RosterError("empty", "The roster is empty.")
    layout = locate(only_sheet(sheets, column), column, id_column)
    if len(layout.rows) == len(layout.left_out):
        rows = [entry.row for entry in layout.left_out]
        first = f"Row {rows[0]}: {layout.left_out[0].detail}"
        raise RosterError("empty", f"Every row is left out, so nobody can be entered. {first}", rows)
    if len(layout.rows) - len(layout.left_out) > MAX_ROWS:
        raise too_many_rows()

    def roster(ids: int | None) -> Roster:
        people = checked_people(replace(layout, id_column=ids), chosen=bool(column))
        letter = None if ids is None else LETTERS[ids]
        return Roster(people, layout.left_out, layout.other_columns, letter, not keeps_numbers)

    if keeps_numbers and layout.student_numbers is not None:
        with suppress(RosterError):  # numbers that nobody asked for are no reason to refuse the names
            return roster(layout.student_numbers)
    return roster(layout.id_column)


def only_sheet(sheets: Sequence[Sheet], column: str | None) -> Sheet:
    headed = [sheet for sheet in sheets if find_header(sheet.rows, column)] or sheets
    if len(headed) > 1:
        raise RosterError(
            "ambiguous_sheet",
            f"More than one sheet could be the roster: {listed([quoted(sheet.title) for sheet in headed])}. "
            "Hide the others, or save the right one as CSV.",
        )
    return headed[0]
