"""Reads an OpenDocument spreadsheet.

Libraries expand its repeated rows and cells before anyone can count them, so that 2 KB takes gigabytes.
"""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from xml.parsers import expat

from mookao.uploads.rosters.files.decoding import not_a_roster
from mookao.uploads.rosters.files.workbook import NO_RESULT, Budget, number_text, unpack
from mookao.uploads.rosters.sheet import (
    DATE,
    HEADER_WITHIN,
    MAX_COLUMNS,
    MAX_ROWS,
    Sheet,
    Struck,
    filled_rows,
    too_many_rows,
)

Attributes = Mapping[str, str]

_MAX_DEPTH = 100
_MAX_ANCESTORS = 5  # of a style, whose parents could go round in a circle
_CELLS = ("table:table-cell", "table:covered-table-cell")
_LINE_THROUGH = ("style:text-line-through-style", "style:text-line-through-type")  # either may stand alone
_WHITE_SPACE = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
# Comments, drawings and the like, whose text and tables are no part of the grid.
_ASIDES = ("office:annotation", "draw:", "table:shapes", "table:tracked-changes", "table:dde-links")


def read_ods(archive: zipfile.ZipFile) -> list[Sheet]:
    wanted = ("META-INF/manifest.xml", "styles.xml", "content.xml")
    parts = dict(unpack(archive, (part for part in archive.infolist() if part.filename in wanted)))
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise not_a_roster("a workbook with a password")
    document = _Document()
    if "styles.xml" in parts:
        document.parse(parts["styles.xml"])
    document.parse(parts["content.xml"])
    if not document.is_spreadsheet:
        raise not_a_roster("an OpenDocument file, but not a spreadsheet")
    return document.sheets


@dataclass
class _Style:
    parent: str | None = None
    struck: bool | None = None  # None leaves it to the parent
    hidden: bool = False


@dataclass
class _Table:
    title: str
    records: list[tuple[int, list[str]]] = field(default_factory=list)
    column_styles: list[str | None] = field(default_factory=list)
    rows_passed: int = 0


@dataclass
class _Row:
    times: int
    style: str | None
    cells: list[str] = field(default_factory=list)
    width: int = 0  # with the empty cells after the last of `cells`


@dataclass
class _Cell:
    attributes: Attributes
    struck: list[bool]  # the cell's font, and then that of each open paragraph and span
    pieces: list[str] = field(default_factory=list)
    paragraphs: int = 0
    has_unstruck_text: bool = False


class _Document:
    """Takes expat's events. Tags go by their usual prefixes, as long namespaces are costly to expand."""

    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self.is_spreadsheet = False
        self._budget = Budget()
        self._styles: dict[str | None, _Style] = {}
        self._style = _Style()
        self._table = _Table("")
        self._row = _Row(1, None)
        self._cell: _Cell | None = None
        self._depth = 0
        self._skipped_at = 0

    def parse(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._write
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: Attributes) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise ValueError("The XML is nested too deeply.")
        if self._skipped_at:
            return
        if tag.startswith(_ASIDES) or (self._cell and not tag.startswith("text:")):
            self._skipped_at = self._depth
        elif self._cell:
            self._start_text(self._cell, tag, attributes)
        elif tag in _CELLS:
            self._start_cell(attributes)
        elif tag == "table:table-row":
            times = _count(attributes, "table:number-rows-repeated")
            self._row = _Row(times, attributes.get("table:default-cell-style-name"))
        elif tag == "table:table-column":
            styles = self._table.column_styles
            times = min(_count(attributes, "table:number-columns-repeated"), MAX_COLUMNS - len(styles))
            styles += [attributes.get("table:default-cell-style-name")] * times
        elif tag == "table:table":
            self._start_table(attributes)
        elif tag == "office:spreadsheet":
            self.is_spreadsheet = True
        elif tag.startswith("style:"):
            self._read_style(tag, attributes)

    def _end(self, tag: str) -> None:
        self._depth -= 1
        if self._skipped_at:
            if self._depth < self._skipped_at:
                self._skipped_at = 0
        elif self._cell:
            if tag in _CELLS:
                self._end_cell(self._cell, covered=tag != "table:table-cell")
            else:
                self._cell.struck.pop()
        elif tag == "table:table-row":
            self._end_row()
        elif tag == "table:table":
            self.sheets.append(Sheet(filled_rows(self._table.records), self._table.title))
            self._table = _Table("")

    def _read_style(self, tag: str, attributes: Attributes) -> None:
        if tag == "style:style":
            self._style = _Style(attributes.get("style:parent-style-name"))
            self._styles[attributes.get("style:name", "")] = self._style
        elif tag == "style:table-properties":
            self._style.hidden = attributes.get("table:display") == "false"
        elif tag == "style:text-properties":
            if line := [attributes[name] for name in _LINE_THROUGH if name in attributes]:
                self._style.struck = "none" not in line
        elif tag == "style:default-style":
            self._style = _Style()

    def _is_struck(self, name: str | None, *, otherwise: bool = False) -> bool:
        for _ in range(_MAX_ANCESTORS):
            if not (style := self._styles.get(name)):
                break
            if style.struck is not None:
                return style.struck
            name = style.parent
        return otherwise

    def _start_table(self, attributes: Attributes) -> None:
        self._budget.spend(sheets=1)
        style = self._styles.get(attributes.get("table:style-name"))
        if (style and style.hidden) or not self.is_spreadsheet:
            self._skipped_at = self._depth
        self._table = _Table(attributes.get("table:name", ""))

    def _start_cell(self, attributes: Attributes) -> None:
        style = attributes.get("table:style-name") or self._row.style
        if not style and self._row.width < len(self._table.column_styles):
            style = self._table.column_styles[self._row.width]
        self._cell = _Cell(attributes, [self._is_struck(style)])

    def _start_text(self, cell: _Cell, tag: str, attributes: Attributes) -> None:
        cell.struck.append(self._is_struck(attributes.get("text:style-name"), otherwise=cell.struck[-1]))
        if tag == "text:p":
            self._write("\n" if cell.paragraphs else "")
            cell.paragraphs += 1
        elif tag in _WHITE_SPACE:
            self._write(_WHITE_SPACE[tag], _count(attributes, "text:c"))

    def _write(self, text: str, times: int = 1) -> None:
        cell = self._cell
        if cell and len(cell.struck) > 1 and not self._skipped_at:  # outside a paragraph is only indentation
            self._budget.spend(characters=len(text) * times)
            cell.pieces.append(text * times)
            if text.strip() and not cell.struck[-1]:
                cell.has_unstruck_text = True

    def _end_cell(self, cell: _Cell, *, covered: bool) -> None:
        row, times = self._row, _count(cell.attributes, "table:number-columns-repeated")
        if not covered and (text := _value(cell)):
            empty = row.width - len(row.cells)
            copies = times * row.times - 1
            self._budget.spend(cells=(empty + times) * row.times, characters=len(text) * copies)
            row.cells += [""] * empty + [text] * times
        row.width += times
        self._cell = None

    def _end_row(self) -> None:
        table, row = self._table, self._row
        if row.cells:  # a sheet often ends with a million empty rows, which cost nothing
            if len(table.records) + row.times > MAX_ROWS + HEADER_WITHIN:
                raise too_many_rows()
            table.records += [(table.rows_passed + copy, row.cells) for copy in range(1, row.times + 1)]
        table.rows_passed += row.times
        self._row = _Row(1, None)


def _value(cell: _Cell) -> str:
    attributes, text = cell.attributes, "".join(cell.pieces)
    kind = attributes.get("office:value-type")
    if kind in ("date", "time"):
        return DATE
    if "table:formula" in attributes and not (kind or cell.paragraphs):
        return NO_RESULT
    is_error = attributes.get("calcext:value-type") == "error"
    if kind in ("float", "percentage", "currency") and "office:value" in attributes and not is_error:
        value = number_text(float(attributes["office:value"]))
    elif kind == "boolean":
        value = str(attributes.get("office:boolean-value") == "true")
    else:
        value = text or attributes.get("office:string-value", "")
    struck = not cell.has_unstruck_text if text.strip() else cell.struck[0]
    return Struck(value) if struck else value


def _count(attributes: Attributes, name: str) -> int:
    count = int(attributes.get(name, 1))
    if not 0 < count < 2**32:
        raise ValueError(f"{name} is out of range.")
    return count


def _refuse_doctype(*_: object) -> None:
    raise ValueError("A document type can define entities that expand without end.")
