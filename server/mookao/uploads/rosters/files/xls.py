"""Reads a workbook of Excel 97 to 2003, in one pass over its records.

calamine allocates the whole rectangle up to the farthest cell, and aborts the process if it can't. xlrd
follows offsets that lead backwards, and then never ends.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from mookao.uploads.rosters.files.decoding import not_a_roster
from mookao.uploads.rosters.files.workbook import Budget, number_text, too_large
from mookao.uploads.rosters.files.xls_records import XlsRecord, records
from mookao.uploads.rosters.sheet import DATE, Sheet, Struck, filled_rows

# The kinds of record, by their names in Microsoft's [MS-XLS].
_BOF, _EOF, _FILE_PASS, _BOUND_SHEET = 0x809, 0x0A, 0x2F, 0x85
_FONT, _FORMAT, _XF, _SST = 0x31, 0x41E, 0xE0, 0xFC
_LABEL_SST, _LABEL, _RSTRING, _NUMBER, _RK, _MUL_RK = 0xFD, 0x204, 0xD6, 0x203, 0x27E, 0xBD
_BOOL_ERR, _FORMULA, _STRING = 0x205, 0x06, 0x207
_CELL_KINDS = (_LABEL_SST, _LABEL, _RSTRING, _NUMBER, _RK, _MUL_RK, _BOOL_ERR, _FORMULA)

_BIFF8 = 0x600
_MAX_STRINGS = 200_000  # more than the largest file has cells for
_STRIKE_OUT = 8
_DATE_FORMATS = (*range(14, 23), 45, 46, 47)
_ERRORS = {0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!"}


@dataclass(frozen=True, slots=True)
class _Text:
    text: str
    starts_in_cell_font: bool = True
    runs_are_struck: bool = True  # every part that has a font of its own


@dataclass
class _Book:
    """What the sheets share."""

    visible: dict[int, str] = field(default_factory=dict)  # titles, by where the sheet begins
    strings: list[_Text] = field(default_factory=list)
    styles: list[tuple[int, ...]] = field(default_factory=list)  # a font and a number format
    struck_fonts: set[int] = field(default_factory=set)
    date_formats: set[int] = field(default_factory=lambda: set(_DATE_FORMATS))

    def cell(self, value: _Text | float, style: int) -> str:
        font, number_format = self.styles[style] if style < len(self.styles) else (0, 0)
        if not isinstance(value, _Text):
            if number_format in self.date_formats:
                return DATE
            value = _Text(number_text(value))
        struck = value.runs_are_struck and (font in self.struck_fonts or not value.starts_in_cell_font)
        return Struck(value.text) if struck else value.text


def read_xls(data: bytes) -> list[Sheet]:
    stream, budget = records(data), Budget()
    first = next(stream)
    if first.kind != _BOF:
        raise ValueError("The workbook has no beginning.")
    if first.numbers("H") != (_BIFF8,):
        raise not_a_roster("a workbook of Excel 95 or older")
    book = _read_book(_until_end(stream), budget)
    sheets = []
    while book.visible:
        record = next(stream)
        if record.kind == _BOF and (title := book.visible.pop(record.position, None)) is not None:
            sheets.append(Sheet(filled_rows(_rows(_until_end(stream), book, budget)), title))
    return sheets


def _until_end(stream: Iterator[XlsRecord]) -> Iterator[XlsRecord]:
    """Yields the rest of a sheet's records, or of the shared ones, without those of the charts inside."""
    depth = 0
    for record in stream:
        depth += (record.kind == _BOF) - (record.kind == _EOF)
        if depth < 0:
            return
        if depth == 0:
            yield record
    raise ValueError("The workbook is cut short.")


def _read_book(shared: Iterator[XlsRecord], budget: Budget) -> _Book:
    from openpyxl.styles.numbers import is_date_format  # it takes up to 25 MB

    book, fonts = _Book(), 0
    for record in shared:
        if record.kind == _FILE_PASS:
            raise not_a_roster("a workbook with a password")
        if record.kind == _BOUND_SHEET:
            budget.spend(sheets=1)
            position, hidden, sheet_type = record.numbers("IBB")
            if not (hidden & 3 or sheet_type):
                book.visible[position] = record.string("B")
        elif record.kind == _FONT:
            if record.numbers("2xH")[0] & _STRIKE_OUT:
                book.struck_fonts.add(fonts + (fonts >= 4))  # no font has the number 4
            fonts += 1
        elif record.kind == _FORMAT:
            (number,) = record.numbers("H")
            book.date_formats.discard(number)
            if is_date_format(record.string()[:255]):
                book.date_formats.add(number)
        elif record.kind == _XF:
            book.styles.append(record.numbers("HH"))
        elif record.kind == _SST:
            (count,) = record.numbers("4xI")
            if count > _MAX_STRINGS:
                raise too_large("has too many cells")
            while record.left and len(book.strings) < count:
                book.strings.append(_shared_text(record, book))
    return book


def _shared_text(record: XlsRecord, book: _Book) -> _Text:
    text, runs = record.rich_string()
    if not runs:
        return _Text(text)
    runs.sort()
    written = [
        font for (start, font), (end, _) in pairwise([*runs, (len(text), 0)]) if text[start:end].strip()
    ]
    return _Text(text, bool(text[: runs[0][0]].strip()), book.struck_fonts.issuperset(written))


def _rows(sheet: Iterator[XlsRecord], book: _Book, budget: Budget) -> list[tuple[int, Sequence[str]]]:
    rows: dict[int, list[str]] = {}
    for record in sheet:
        if record.kind not in _CELL_KINDS:
            continue
        row, first = record.numbers("HH")
        for column, (style, value) in enumerate(_values(record, sheet, book), first):
            cells = rows.setdefault(row + 1, [])
            missing = max(0, column + 1 - len(cells))
            budget.spend(cells=missing, characters=len(value.text) if isinstance(value, _Text) else 0)
            cells += [""] * missing
            cells[column] = book.cell(value, style)
    return sorted(rows.items())


def _values(
    record: XlsRecord, sheet: Iterator[XlsRecord], book: _Book
) -> Iterator[tuple[int, _Text | float]]:
    """Yields the style and the value of each cell in the record."""
    if record.kind in (_RK, _MUL_RK):
        while record.left >= 6:
            style, packed = record.numbers("Hi")
            yield style, _unpacked_number(packed)
        return
    (style,) = record.numbers("H")
    if record.kind == _LABEL_SST:
        yield style, book.strings[record.numbers("I")[0]]
    elif record.kind == _NUMBER:
        yield style, struct.unpack("<d", record.take(8))[0]
    elif record.kind == _BOOL_ERR:
        yield style, _truth_or_error(*record.numbers("BB"))
    elif record.kind == _FORMULA:
        yield style, _result(record.take(8), sheet)
    else:
        yield style, _Text(record.string())


def _result(saved: bytes, sheet: Iterator[XlsRecord]) -> _Text | float:
    if saved[6:] != b"\xff\xff":
        return float(struct.unpack("<d", saved)[0])
    if saved[0] in (1, 2):
        return _truth_or_error(saved[2], saved[0] == 2)
    if saved[0] == 3:
        return _Text("")
    for record in sheet:  # text comes in a record of its own
        if record.kind == _STRING:
            return _Text(record.string())
        if record.kind in _CELL_KINDS:
            break
    raise ValueError("A formula's text is missing.")


def _truth_or_error(value: int, is_error: int) -> _Text:
    return _Text(_ERRORS.get(value, "#N/A") if is_error else str(bool(value)))


def _unpacked_number(packed: int) -> float:
    """Unpacks an RK number: 30 bits of an integer or a double, a bit for which, and one for hundredths."""
    number: float = packed >> 2 if packed & 2 else struct.unpack("<d", struct.pack("<4xi", packed & ~3))[0]
    return number / 100 if packed & 1 else float(number)
