"""Decides where the grades go, and how each is written so that the site takes it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from mookao.csv_out import unguarded
from mookao.names import clean_name, name_key
from mookao.rules.errors import InvalidInput
from mookao.uploads.gradebooks.students import ClassList, points_row
from mookao.uploads.rosters.column_meanings import heading, pattern
from mookao.uploads.rosters.sheet import listed, quoted, rows_named

Grade = str | float
Cell = str | Decimal

_NUMBER = re.compile(r"[0-9]{1,9}([.,][0-9]{1,9})?")
_FRACTION = re.compile(r"-?[0-9]+([.,])[0-9]+ ?%?")
_NO_GRADE = ("", "-")
# From lib/gradebook_importer.rb, which passes over any column with these words in its heading.
_CANVAS_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
_CANVAS_ID = re.compile(r" \([0-9]+\)$")
# From mod/assign/gradingtable.php.
_GRADE = pattern("grade | ocena | stopien")
_MAXIMUM = pattern("maximum grade | maksymalna ocena | ocena maksymalna")
_SCALE = pattern("scale | skala")


@dataclass(frozen=True)
class Edit:
    """The cells of one column, by row number. A new column has its heading among them."""

    column: int
    is_new: bool
    cells: Mapping[int, Cell]


class Column:
    """The column for the grades: the one with that heading, or a worksheet's own, or else a new one."""

    def __init__(self, class_list: ClassList, title: str) -> None:
        self._class = class_list
        self._site, header = class_list.site, class_list.header
        self.title = _clean(title, "The grades' heading")
        if self._site == "canvas" and _CANVAS_TOTAL.search(self.title):
            raise InvalidInput(f"Canvas would take a column called {quoted(title)} for one of its totals.")
        found = [column for column in header.filled if self._is_ours(header[column])]
        if len(found) > 1:
            headings = listed([quoted(header[column]) for column in found])
            raise InvalidInput(f"The gradebook has several columns for the grades: {headings}. Keep one.")
        if self._site == "worksheet" and not found:
            raise InvalidInput('This Moodle worksheet has no column "Grade" or "Ocena". Download it again.')
        self._is_new = not found
        self._place = found[0] if found else self._free_place()
        self.title = header[self._place] if found else self.title
        self._points_row = points_row(class_list.rows)
        self._scale = self._in_worksheet(_SCALE).splitlines()
        self._most = _number(self._in_worksheet(_MAXIMUM))
        if self._site == "canvas" and found and self._points_row:
            self._most = _number(self._points_row[self._place])

    def edit(self, grades: Mapping[int, Grade]) -> Edit:
        students = self._class.students
        if strays := grades.keys() - range(len(students)):
            raise IndexError(f"The gradebook has no student {min(strays)}.")
        given = {index: self.cell(grade) for index, grade in sorted(grades.items()) if grade != ""}
        if not self._is_new:
            return Edit(self._place, False, self._for_empty_cells(given))
        cells: dict[int, Cell] = dict.fromkeys(self._class.header_numbers, self.title)
        cells |= {student.row.number: given.get(index, "") for index, student in enumerate(students)}
        # For bands, Canvas asks for the points possible as it imports them.
        if (
            self._site == "canvas"
            and self._points_row
            and not any(isinstance(g, str) for g in grades.values())
        ):
            cells[self._points_row.number] = Decimal("100.00")
        return Edit(self._place, True, cells)

    def cell(self, grade: Grade) -> Cell:
        if isinstance(grade, str):
            return self._band(_clean(grade, "A band's name"))
        if not 0 <= grade <= 100:
            raise InvalidInput(f"A score is from 0 to 100 percent, not {grade}.")
        if self._scale:
            raise InvalidInput(f"This assignment takes no score. {self._name_the_scale()}")
        return round(Decimal(abs(grade)) * (self._most or 100) / 100, 2)

    def _band(self, name: str) -> Cell:
        value = _value(name)
        if self._scale:
            # Moodle passes over a grade in silence unless it is spelt as in the scale.
            if spelt := next((step for step in self._scale if _value(step) == value), None):
                return spelt
            raise InvalidInput(f"Moodle would not import the band {quoted(name)}. {self._name_the_scale()}")
        number = _number(name)
        if self._site == "worksheet" and (number is None or (self._most and number > self._most)):
            raise InvalidInput(
                f"Moodle would not import the band {quoted(name)}: this assignment takes a number"
                f"{f' up to {self._most}' if self._most else ''}. "
                "Name the bands by numbers, or give the assignment a scale and download its worksheet again."
            )
        if self._site == "canvas" and self._is_new and number is None:
            raise InvalidInput(
                f"Canvas would not import the band {quoted(name)}: a new assignment takes a number. Name the "
                f"bands by numbers, or make an assignment {quoted(self.title)} with a grading scheme and "
                "export the gradebook again."
            )
        return name if number is None else number

    def _for_empty_cells(self, given: Mapping[int, Cell]) -> dict[int, Cell]:
        """A grade that is already there may be the lecturer's own decision, so it is never replaced."""
        rows = [(self._class.students[index].row, cell) for index, cell in given.items()]
        taken = [(row, cell) for row, cell in rows if row[self._place] not in _NO_GRADE]
        if differ := [row.number for row, cell in taken if _value(row[self._place]) != _value(str(cell))]:
            raise InvalidInput(
                f"{rows_named(differ)} of the gradebook: the column {quoted(self.title)} already has another "
                "grade. To replace a grade, empty its cell."
            )
        return {row.number: cell for row, cell in rows if row[self._place] in _NO_GRADE}

    def _is_ours(self, cell: str) -> bool:
        if self._site == "worksheet":  # Moodle imports no other column
            return bool(_GRADE.fullmatch(heading(cell)))
        titles = {cell, _CANVAS_ID.sub("", cell) if self._site == "canvas" else cell}
        return name_key(self.title) in {name_key(unguarded(title[:200])) for title in titles}

    def _free_place(self) -> int:
        """Canvas's assignments stand before its totals. Anywhere else, a new column comes last."""
        header = self._class.header
        place = len(header.cells)
        while self._site == "canvas" and _CANVAS_TOTAL.search(header[place - 1]):
            place -= 1
        return place

    def _in_worksheet(self, title: re.Pattern[str]) -> str:
        header, first = self._class.header, self._class.students[0].row
        found = (first[column] for column in header.filled if title.fullmatch(heading(header[column])))
        return next(found, "") if self._site == "worksheet" else ""

    def _name_the_scale(self) -> str:
        return f"Name the bands as in its scale: {listed([quoted(step) for step in self._scale])}."


def decimal_mark(class_list: ClassList, delimiter: str | None) -> str:
    """Returns the mark of the file's own numbers. If it has none, a semicolon goes with a decimal comma."""
    if class_list.site == "moodle":  # in every language, it exports a point, and a new item takes no other
        return "."
    found = (_FRACTION.fullmatch(cell) for row in class_list.rows for cell in row.cells if cell)
    marks = Counter(fraction[1] for fraction in found if fraction)
    return max(marks, key=marks.__getitem__, default="," if delimiter == ";" else ".")


def _clean(text: str, what: str) -> str:
    try:
        name = clean_name(text)
    except ValueError as error:
        raise InvalidInput(f"{what} can't be {quoted(text)}. {error}") from None
    if re.search("[\ufffe\uffff]", name):  # which XML has no way to write
        raise InvalidInput(f"{what} can't be {quoted(text)}. It has a character that doesn't exist.")
    return name


def _number(text: str) -> Decimal | None:
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def _value(text: str) -> Cell:
    """Returns one value for the ways to write a grade, such as 4,5 and 4.50."""
    number = _number(text.strip())
    return name_key(unguarded(text[:200])) if number is None else number
