"""Writes a column into an xlsx workbook.

The sheet's XML is spliced, since saving with openpyxl would lose shapes and the results of all formulas.
"""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat
from xml.sax.saxutils import escape

from mookao.rules.errors import InvalidInput
from mookao.uploads.gradebooks.column import Cell, Edit
from mookao.uploads.rosters.choices import LETTERS
from mookao.uploads.rosters.files.formats import refusing_damage
from mookao.uploads.rosters.files.workbook import unpack
from mookao.uploads.rosters.files.xlsx import part_names
from mookao.uploads.rosters.sheet import MAX_COLUMNS

_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")

_Splice = tuple[int, int, bytes]  # from, to, and what stands there instead


@dataclass(slots=True)
class _Element:
    name: str  # without its prefix
    attributes: dict[str, str]
    start: int
    inside: int  # where its opening tag ends
    end: int = 0
    children: list["_Element"] = field(default_factory=list)

    def all(self, *path: str) -> list["_Element"]:
        found = [self]
        for name in path:
            found = [child for parent in found for child in parent.children if child.name == name]
        return found


class XlsxFile:
    def __init__(self, data: bytes, title: str, header_row: int) -> None:
        with refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
            self._parts = dict(unpack(archive, archive.infolist()))
            self._book_name, self._sheet_name = part_names(archive, title)
            self._xml = self._parts[self._sheet_name]
            self._sheet = _parsed(self._xml)
            self._rows = _numbered(self._sheet.all("sheetData", "row"), lambda number: int(float(number)))
            self._cells = {
                number: _numbered(row.all("c"), lambda name: _position(name)[0])
                for number, row in self._rows.items()
            }
            self._free_column = self._first_free_column(header_row)
            self._ranges = [
                (element, _position(element.attributes["ref"].rpartition(":")[2]))
                for element in [*self._sheet.all("dimension"), *self._sheet.all("autoFilter")]
                if ":" in element.attributes.get("ref", "")
            ]

    def edited(self, edit: Edit) -> bytes:
        # Putting a new column among the others would move cells that formulas refer to.
        column = self._free_column if edit.is_new else edit.column + 1
        if column > MAX_COLUMNS:
            raise InvalidInput(f"The gradebook has no free column among its first {MAX_COLUMNS:,}.")
        splices = [
            splice
            for number, cell in edit.cells.items()
            if cell != ""
            for splice in self._put(number, column, cell, self._style(edit, number, column))
        ]
        parts = dict(self._parts)
        if edit.is_new:
            # A filter that left the new column out would sort the students away from their grades.
            for element, (last, row) in self._ranges:
                if last < column:
                    corner = f":{LETTERS[column - 1]}{row}".encode()
                    splices.append(self._retagged(element, rb":\$?[A-Za-z]+\$?[0-9]+", corner))
        else:  # formulas may depend on the cells that were empty
            parts[self._book_name] = re.sub(
                rb"(<(?:\w+:)?calcPr)\b(?![^>]*fullCalcOnLoad)",
                rb'\1 fullCalcOnLoad="1"',
                parts[self._book_name],
            )
        parts[self._sheet_name] = _spliced(self._xml, splices)
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, content in parts.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return out.getvalue()

    def _first_free_column(self, header_row: int) -> int:
        """Returns the first visible column, from 1, that is past every filled or merged cell of the table."""
        used = [
            column
            for number, cells in self._cells.items()
            for column, cell in cells.items()
            if number >= header_row and cell.children
        ]
        for merged in self._sheet.all("mergeCells", "mergeCell"):
            column, row = _position(merged.attributes["ref"].rpartition(":")[2])
            used += [column] * (row >= header_row)
        free = max(used) + 1
        for columns in self._sheet.all("cols", "col"):
            first, last = int(columns.attributes["min"]), int(columns.attributes["max"])
            if columns.attributes.get("hidden") in ("1", "true") and first <= free <= last < MAX_COLUMNS:
                free = last + 1
        return free

    def _style(self, edit: Edit, number: int, column: int) -> str:
        """A new heading looks like the one before it, and a cell of an old column keeps its format."""
        cells = self._cells.get(number, {})
        if not edit.is_new:
            like = cells.get(column)
        elif number == min(edit.cells):
            like = cells.get(max((place for place in cells if place < column), default=0))
        else:
            like = None
        style = like.attributes.get("s", "") if like else ""
        return f' s="{style}"' if style.isdecimal() else ""

    def _put(self, number: int, column: int, value: Cell, style: str) -> list[_Splice]:
        cells, name = self._cells.get(number), f"{LETTERS[column - 1]}{number}"
        if not cells:
            raise InvalidInput(f"Row {number} of this workbook is damaged. Save it again, as .xlsx or CSV.")
        row, old = self._rows[number], cells.get(column)
        if old and old.all("f"):
            raise InvalidInput(f"The gradebook's cell {name} has a formula. To replace it, empty the cell.")
        x = self._xml[row.start + 1 : row.inside].partition(b"row")[0].decode()  # the prefix, if any
        if isinstance(value, str):  # text in a cell of this type is never a formula
            content = f' t="inlineStr"><{x}is><{x}t>{escape(value)}</{x}t></{x}is>'
        else:
            content = f"><{x}v>{value}</{x}v>"
        xml = f'<{x}c r="{name}"{style}{content}</{x}c>'.encode("ascii", "xmlcharrefreplace")
        after = max((cell.end for place, cell in cells.items() if place < column), default=row.inside)
        start, end = (old.start, old.end) if old else (after, after)
        # `spans` is an optional hint at the columns that a row has.
        return [self._retagged(row, rb'\sspans="[^"]*"', b""), (start, end, xml)]

    def _retagged(self, element: _Element, old: bytes, new: bytes) -> _Splice:
        return element.start, element.inside, re.sub(old, new, self._xml[element.start : element.inside])


def _parsed(xml: bytes) -> _Element:
    """Returns the root, with the place of each element among the bytes."""
    if b"\0" in xml or b"<!DOCTYPE" in xml:
        raise ValueError("No spreadsheet writes a sheet in UTF-16, or with entities of its own.")
    parser = expat.ParserCreate()
    path = [_Element("", {}, 0, 0)]

    def tag_end() -> int:
        tag = _TAG.match(xml, parser.CurrentByteIndex)
        assert tag
        return tag.end()

    def start(name: str, attributes: dict[str, str]) -> None:
        element = _Element(name.rpartition(":")[2], attributes, parser.CurrentByteIndex, tag_end())
        path[-1].children.append(element)
        path.append(element)

    def end(name: str) -> None:
        element = path.pop()
        element.end = element.inside if xml.endswith(b"/>", 0, element.inside) else tag_end()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(xml, True)
    return path[0].children[0]


def _numbered(elements: list[_Element], number_in: Callable[[str], int]) -> dict[int, _Element]:
    """A row or a cell that doesn't say where it is follows the one before it."""
    numbered, last = {}, 0
    for element in elements:
        number = number_in(element.attributes["r"]) if "r" in element.attributes else last + 1
        if number <= last:
            raise ValueError("Programs differ on which of two rows or cells in one place they show.")
        numbered[last := number] = element
    return numbered


def _position(reference: str) -> tuple[int, int]:
    """Returns the column and the row of a cell such as B7, both from 1."""
    from openpyxl.utils.cell import coordinate_to_tuple  # it is large, so it is loaded only for a workbook

    row, column = coordinate_to_tuple(reference.replace("$", ""))
    return column, row


def _spliced(xml: bytes, splices: list[_Splice]) -> bytes:
    pieces, done = [], 0
    for start, end, new in sorted(splices):
        pieces += [xml[done:start], new]
        done = end
    return b"".join([*pieces, xml[done:]])
