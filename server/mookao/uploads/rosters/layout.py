"""Decides which rows and columns of a sheet hold the people, and refuses to guess."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mookao.names import MAX_NAME_LENGTH, name_key
from mookao.uploads.rosters.choices import by_position, choose_a_column, headings_of, likely_pairs
from mookao.uploads.rosters.column_meanings import COUNTER, STUDENT_NUMBER, heading, is_guardians, kind_of
from mookao.uploads.rosters.extra_rows import extra_rows
from mookao.uploads.rosters.header_row import find_header, find_other_header, is_sure, named_columns
from mookao.uploads.rosters.name_columns import name_columns
from mookao.uploads.rosters.roster import LeftOut
from mookao.uploads.rosters.sheet import (
    Columns,
    Reason,
    RosterError,
    Row,
    Sheet,
    could_be_name,
    filled_columns,
    quoted,
    rows_named,
    shown,
)
from mookao.uploads.rosters.struck_off import struck_off
from mookao.uploads.rosters.titles import check_no_title, check_title

_MOST_COMPARED = 5  # columns that only repeat the names
_TOTAL = re.compile(r"(total|sum|suma|razem|łącznie|ogółem)(:? \d+|:|(?= *\t.*\d))(\t.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    rows: Sequence[Row]  # with those that are left out
    names: Columns
    id_column: int | None
    left_out: list[LeftOut]
    other_columns: dict[str, str]
    student_numbers: int | None  # the column that its heading says has them


@dataclass(frozen=True)
class Table:
    header: Row | None
    rows: Sequence[Row]

    @property
    def top(self) -> Row:
        """Returns the row that shows the organiser what each column is."""
        return self.header or max(self.rows, key=lambda row: len(row.filled))

    def filled(self) -> list[int]:
        return sorted(filled_columns(self.rows))

    def worded(self) -> list[int]:
        words = set(filter(could_be_name, {cell for row in self.rows for cell in row.cells}))
        return sorted({column for row in self.rows for column, cell in enumerate(row.cells) if cell in words})

    def find(self, column: str) -> list[Columns]:
        if self.header and (named := named_columns(self.header, column)):
            return named
        return [columns] if (columns := by_position(column, len(self.top.cells))) else []


def locate(sheet: Sheet, column: str | None, id_column: str | None) -> Layout:
    table = find_table(sheet, column, id_column)
    ids = _id_column(table, id_column, names_chosen=bool(column)) if id_column else None
    options = _chosen(table, column) if column else _likely(table, ids)
    names, *others = options
    left_out = _left_out(table, names)
    gone = {entry.row for entry in left_out}
    kept = [row for row in table.rows if row.number not in gone]
    if table.header and kept and _TOTAL.fullmatch("\t".join(filter(None, kept[-1].cells))):
        number = kept[-1].number
        raise RosterError("ambiguous_row", f"Row {number} looks like a total. Delete it.", [number])
    agree = (_same(row.text(names), row.text(other)) for other in others for row in kept)
    if len(others) > _MOST_COMPARED or not all(agree):
        problem = "More than one column could hold the names."
        raise choose_a_column("ambiguous_column", problem, table.top, options)
    if ids is not None and kept and not any(row[ids] for row in kept):
        raise _bad_id_column(table, f"The column {quoted(id_column or '')} is empty for everyone.", ids)
    rest = [column for column in table.filled() if column not in names]
    numbered = (c for c in rest if table.header and STUDENT_NUMBER.fullmatch(heading(table.header[c])))
    numbers = next((column for column in numbered if any(row[column] for row in kept)), None)
    return Layout(table.rows, names, ids, left_out, headings_of(table.top, [(c,) for c in rest]), numbers)


def find_table(sheet: Sheet, column: str | None, id_column: str | None) -> Table:
    header = find_header(sheet.rows, column)
    header = header or (id_column and find_header(sheet.rows, id_column)) or find_other_header(sheet.rows)
    if header is None:
        check_no_title(sheet.rows)
        return Table(None, sheet.rows)
    check_title(sheet.rows, header)
    rows = _without_filler([row for row in sheet.rows if row.number > header.number], header)
    if sheet.delimiter and (long := [row.number for row in rows if any(row.cells[len(header.cells) :])]):
        raise RosterError(
            "extra_cells",
            f"{rows_named(long)}: more cells than the header in row {header.number} has. "
            f"Put quotation marks round text that contains {sheet.delimiter!r}.",
            long,
        )
    if not rows:
        raise RosterError("empty", "The roster has a header, but no names under it.")
    return Table(header, rows)


def _without_filler(rows: Sequence[Row], header: Row) -> list[Row]:
    """Drops the header where it comes again, as on a second page, and numbered lines that nobody signed."""
    may_repeat = len(header.filled) > 1 or is_sure(header)
    first = heading(header[0])
    counted = len(header.cells) > 1 and (not first or COUNTER.fullmatch(first))

    def is_filler(row: Row) -> bool:
        if row.cells == header.cells:
            return may_repeat
        return bool(counted) and row[0].rstrip(".").isdigit() and not any(row.cells[1:])

    return [row for row in rows if not is_filler(row)]


def _id_column(table: Table, id_column: str, *, names_chosen: bool) -> int:
    found = table.find(id_column)
    if not found:
        raise _bad_id_column(table, f"There is no column {quoted(id_column)} to take the ids from.")
    if len(found) > 1 or len(found[0]) > 1:
        raise _bad_id_column(table, f"{quoted(id_column)} is more than one column, and an id is in one.")
    (ids,) = found[0]
    if table.header and not names_chosen:
        kind = kind_of(table.header[ids])
        others = name_columns(table.header, table.rows, ids)
        if kind in ("first", "last") or (kind == "name" and not others):
            raise _bad_id_column(table, f"The column {quoted(id_column)} holds the names.", ids)
    if not names_chosen and table.filled() == [ids]:
        raise _bad_id_column(
            table, f"The column {quoted(id_column)} is the only one, so it holds the names.", ids
        )
    return ids


def _bad_id_column(table: Table, problem: str, but: int | None = None) -> RosterError:
    options = [(column,) for column in table.filled() if column != but]
    return choose_a_column("bad_id_column", problem, table.top, options)


def _chosen(table: Table, column: str) -> list[Columns]:
    if found := table.find(column):
        return found
    raise _offer(table, "unknown_column", f"There is no column {quoted(column)}.", table.top.filled)


def _likely(table: Table, ids: int | None) -> list[Columns]:
    """Returns the columns that may hold the names, when the organiser has not said."""
    header = table.header
    options = name_columns(header, table.rows, ids) if header else []
    signed = any(row.text(options[0]) for row in table.rows) if options else False
    if header and signed and not is_guardians(header.text(options[0])):
        return options
    filled = [column for column in table.filled() if column != ids]
    worded = [column for column in table.worded() if column != ids]
    if not header:
        for columns in (filled, worded):
            if len(columns) == 1:
                return [tuple(columns)]
        problem = (
            'No header, such as "name" or "Imię i nazwisko", says which column holds the names. '
            "If each whole line is one name, add that header as the first line."
        )
        raise _offer(table, "ambiguous_column", problem, [c for c in table.top.filled if c != ids])
    if not options:
        raise _offer(
            table, "ambiguous_column", "No heading says which column holds the names.", worded or filled
        )
    if set(worded) <= set(options[0]):
        return options
    cause = "may not be those who play" if signed else "are all missing"
    problem = f"The names under {quoted(header.text(options[0]))} {cause}."
    raise _offer(table, "ambiguous_column", problem, worded)


def _offer(table: Table, reason: Reason, problem: str, columns: Sequence[int]) -> RosterError:
    known = name_columns(table.header, table.rows) if table.header else []
    pairs = [option for option in known if len(option) > 1] or likely_pairs(table.rows, columns)
    return choose_a_column(reason, problem, table.top, [*((column,) for column in columns), *pairs])


def _left_out(table: Table, names: Columns) -> list[LeftOut]:
    extra = extra_rows(table.header, table.rows, names) if table.header else {}
    struck = struck_off(table.header, [row for row in table.rows if row.number not in extra], names)
    left_out = []
    for row in table.rows:
        if detail := extra.get(row.number) or struck.get(row.number):
            text = shown(row.text(names) or row.text(row.filled[:3] if row.number in extra else ()))
            left_out.append(
                LeftOut(row.number, text, "not_a_person" if row.number in extra else "struck_off", detail)
            )
    return left_out


def _same(a: str, b: str) -> bool:
    return a == b or (max(len(a), len(b)) <= MAX_NAME_LENGTH and name_key(a) == name_key(b))
