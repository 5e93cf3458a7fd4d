"""Reads a gradebook with the roster's reader, and gives it back with the grades."""

import io
import zipfile
from collections.abc import Mapping, Sequence

from mookao.rules.errors import InvalidInput
from mookao.uploads.gradebooks.column import Column, Edit, decimal_mark
from mookao.uploads.gradebooks.csv_file import CsvFile
from mookao.uploads.gradebooks.matching import match
from mookao.uploads.gradebooks.students import ClassList, Person, heading_of_ids, read_class
from mookao.uploads.gradebooks.xlsx_file import XlsxFile
from mookao.uploads.rosters.files.formats import COMPOUND_FILE, ZIP, read_sheets, refusing_damage
from mookao.uploads.rosters.reader import only_sheet
from mookao.uploads.rosters.sheet import MAX_BYTES, RosterError

_SAVE = "Export or save it as .xlsx or CSV."


class Gradebook:
    def __init__(self, class_list: ClassList, file: CsvFile | XlsxFile) -> None:
        self._class, self._file = class_list, file
        self.people = [student.person for student in class_list.students]

    def match(self, people: Sequence[Person]) -> list[int | None]:
        """Returns each person's index in `self.people`, or None if they have no row. Raises InvalidInput."""
        return match(self._class, people)

    def check(self, heading: str, bands: Sequence[str] = ()) -> str:
        """Raises InvalidInput, before any game is played, if these bands, or else scores, can't go in.

        Returns the heading of the column that they will go in.
        """
        column = Column(self._class, heading)
        edit = column.edit({})
        grades: Sequence[str | float] = bands or (100.0,)
        for grade in grades:
            trial = {self._class.students[0].row.number: column.cell(grade)}
            self._file.edited(Edit(edit.column, edit.is_new, {**edit.cells, **trial}))
        return column.title

    def filled(self, heading: str, grades: Mapping[int, str | float]) -> bytes:
        """Returns the file with the grades, each a band's name or a score in percent, by index in `people`.

        They go in a new column, unless one has that heading or the file is a Moodle worksheet. A grade that
        is already there is never replaced. Leave out whoever has no grade. Raises InvalidInput.
        """
        return self._file.edited(Column(self._class, heading).edit(grades))


def read_gradebook(data: bytes, encoding: str | None = None) -> Gradebook:
    """Reads CSV, which is UTF-8 unless `encoding` names another, or .xlsx. Raises InvalidInput."""
    if len(data) > MAX_BYTES:
        raise InvalidInput(f"A gradebook is at most {MAX_BYTES >> 20} MB, and this one is larger.")
    try:
        _check_writable(data)
        sheets = read_sheets(data, None, encoding)
        if not sheets:
            raise InvalidInput("The gradebook is empty.")
        sheet = only_sheet(sheets, None)
        if not (sheet.delimiter or data.startswith(ZIP)):  # with no heading of names, none was found
            (sheet,) = read_sheets(data, heading_of_ids(sheet), encoding) or [sheet]
        class_list = read_class(sheet)
        if data.startswith(ZIP):
            return Gradebook(class_list, XlsxFile(data, sheet.title, class_list.header.number))
        mark = decimal_mark(class_list, sheet.delimiter)
        return Gradebook(class_list, CsvFile(data, encoding, sheet, mark))
    except RosterError as error:
        raise InvalidInput(str(error).replace("roster", "gradebook")) from None


def _check_writable(data: bytes) -> None:
    if data.startswith(COMPOUND_FILE):
        raise InvalidInput(
            f"The gradebook is an .xls workbook or has a password, so grades can't be added. {_SAVE}"
        )
    if data.startswith(ZIP):
        with refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
            is_ods = "content.xml" in archive.namelist()
        if is_ods:
            raise InvalidInput(f"The gradebook is an .ods workbook, so grades can't be added. {_SAVE}")
