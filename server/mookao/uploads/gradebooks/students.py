"""Finds a gradebook's students, and which site wrote it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mookao.csv_out import unguarded
from mookao.names import MAX_NAME_LENGTH
from mookao.rules.errors import InvalidInput
from mookao.uploads.rosters.column_meanings import COUNTER, IDENTIFIER, heading, kind_of, pattern
from mookao.uploads.rosters.extra_rows import extra_rows
from mookao.uploads.rosters.ids import MAX_ID_LENGTH
from mookao.uploads.rosters.layout import find_table
from mookao.uploads.rosters.name_columns import name_columns
from mookao.uploads.rosters.sheet import (
    EMAIL,
    HEADER_WITHIN,
    Columns,
    Row,
    Sheet,
    Unusable,
    listed,
    quoted,
)

# A worksheet is the one that a Moodle assignment gives for grading offline.
Site = Literal["canvas", "moodle", "worksheet", "other"]

# A worksheet's rows have this with a number. With anonymous marking, it is every name in the download.
PARTICIPANT = re.compile(r"(participant|uczestnik)\s*[0-9]*", re.IGNORECASE)

_STUDENT_NUMBER = pattern(
    "(id | student | index | matriculation) (number | no) | (student | sis user) id | album | indeks"
    "| (nr | numer) (albumu | indeksu | id | identyfikacyjny | studenta)"
)
# These count the rows or the site's accounts, so they may equal somebody else's student number.
_NO_STUDENT_NUMBER = pattern("lp | (os | user) id | (nr | numer) w dzienniku")
_UNCLEAR_ID = pattern(f"{COUNTER.pattern} | id | identifier | identyfikator")
_MOODLES_LAST = pattern("last downloaded from this course | ostatni .* z tego kursu")
_CANVAS_NAME = re.compile("student|last ?name|first ?name", re.IGNORECASE)
_UNPRINTABLE = re.compile(r"[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_ID_COLUMNS = 10


class Person(NamedTuple):
    name: str
    external_id: str | None = None  # a student number, as a club's member has
    site_id: str | None = None  # the id in a Moodle or Canvas download


@dataclass(frozen=True)
class Student:
    row: Row
    person: Person
    numbers: list[str]  # whatever a club may know the student by: a number, an address or a login
    sure_numbers: list[str]  # those of them that say who this is even if the name differs
    other_ids: list[str]  # these only ever confirm a name


@dataclass(frozen=True)
class ClassList:
    site: Site
    header: Row
    rows: Sequence[Row]  # all that are under the header
    students: list[Student]
    header_numbers: list[int]  # the header may come again, as on a second page


def heading_of_ids(sheet: Sheet) -> str | None:
    """A list may have no names, for privacy or for anonymous marking. This then shows where its header is."""
    cells = (cell for row in sheet.rows[:HEADER_WITHIN] for cell in row.cells if cell)
    return next(
        (part for cell in cells for part in re.split("[,;\t]", cell, maxsplit=9) if _heads_ids(part)), None
    )


def read_class(sheet: Sheet) -> ClassList:
    table = find_table(sheet, None, heading_of_ids(sheet))
    header, rows = table.header, table.rows
    if header is None:
        raise _no_students_column()
    site, site_column = _site(header, rows)
    ids = [c for c in header.filled if _heads_ids(header[c]) and any(row[c] for row in rows)]
    ids = ids[:_MOST_ID_COLUMNS]
    numbers = [c for c in ids if c != site_column and _may_be_student_numbers(header[c], rows, c)]
    numbers.sort(key=lambda column: not _STUDENT_NUMBER.fullmatch(heading(header[column])))
    # Canvas's assignments can be called anything, such as "Name".
    own_headings = [cell if site != "canvas" or _CANVAS_NAME.fullmatch(cell) else "" for cell in header.cells]
    names = _names(Row(header.number, own_headings), rows)
    names = names or tuple(numbers[:1] if site_column is None else [site_column])
    if not names:
        raise _no_students_column()
    sure = [c for c in numbers if c in names or not _UNCLEAR_ID.fullmatch(heading(header[c]))]

    def student(row: Row) -> Student:
        own = {column: text for column in numbers if (text := _id(row[column]))}
        name = " ".join(filter(None, (_text(row[column], 2 * MAX_NAME_LENGTH) for column in names)))
        if site == "canvas":
            name = " ".join(reversed(name.split(", ", 1)))
        site_id = None if site_column is None else re.sub(r"\D", "", _id(row[site_column])) or None
        number = next((number for number in own.values() if not EMAIL.search(number)), None)
        others = [_id(row[column]) for column in ids if column not in numbers]
        person = Person(name or next(iter(own.values()), ""), number, site_id)
        return Student(row, person, [*own.values()], [own[c] for c in own if c in sure], others)

    extra = extra_rows(header, rows, names)
    students = [student(row) for row in rows if row.number not in extra]
    students = [one for one in students if one.person.name and (site_column is None or one.person.site_id)]
    if not students:
        raise InvalidInput("The gradebook has a header, but no students under it.")
    header_numbers = [row.number for row in sheet.rows if row.cells == header.cells]
    return ClassList(site, header, rows, students, header_numbers)


def points_row(rows: Sequence[Row]) -> Row | None:
    """Returns the row in which Canvas says what each assignment is marked out of."""
    return next((row for row in rows[:HEADER_WITHIN] if "Points Possible" in row.cells), None)


def _site(header: Row, rows: Sequence[Row]) -> tuple[Site, int | None]:
    """Returns the site, and the column of the ids that its downloads have too."""
    headings = [heading(cell) for cell in header.cells]
    # A lecturer's own sheet may have "ID" and "Section" too.
    if {"id", "section"} <= set(headings) and ("sisloginid" in headings or points_row(rows)):
        return "canvas", headings.index("id")
    for column in filter(lambda column: _UNCLEAR_ID.fullmatch(headings[column]), header.filled):
        if any(PARTICIPANT.fullmatch(row[column]) for row in rows[:HEADER_WITHIN]):
            return "worksheet", column
    return "moodle" if any(map(_MOODLES_LAST.fullmatch, headings)) else "other", None


def _names(header: Row, rows: Sequence[Row]) -> Columns:
    options = name_columns(header, rows)
    options = [columns for columns in options if kind_of(header[columns[0]]) != "team"]
    if len(options) > 1:
        # A whole name beside its two parts says the same twice.
        words = [
            [sorted(row.text(columns).replace(",", " ").split()) for row in rows] for columns in options[:3]
        ]
        if len(options) > 2 or words[0] != words[1]:
            found = listed([quoted(header.text(columns)) for columns in options])
            raise InvalidInput(
                f"More than one column of the gradebook could hold the names: {found}. Rename the others."
            )
    return options[0] if options else ()


def _heads_ids(cell: str) -> bool:
    return any(ids.fullmatch(heading(cell)) for ids in (_STUDENT_NUMBER, _UNCLEAR_ID, IDENTIFIER))


def _may_be_student_numbers(title: str, rows: Sequence[Row], column: int) -> bool:
    counts_rows = COUNTER.fullmatch(heading(title)) and all(len(row[column].rstrip(".")) < 4 for row in rows)
    return not (counts_rows or _NO_STUDENT_NUMBER.fullmatch(heading(title)))


def _text(cell: str, longest: int) -> str:
    if isinstance(cell, Unusable) or cell == "-":
        return ""
    return unguarded(" ".join(_UNPRINTABLE.sub(" ", cell[:longest]).split()))


def _id(cell: str) -> str:
    """A program that took the ids for numbers may have saved 101 as 101.0."""
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", _text(cell, MAX_ID_LENGTH))


def _no_students_column() -> InvalidInput:
    return InvalidInput(
        'No heading in the gradebook says who the students are. It needs one such as "Name", '
        '"Imię i nazwisko" or "Nr albumu", in English or Polish.'
    )
