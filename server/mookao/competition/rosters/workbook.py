"""Reads an xlsx workbook, with a bound on the work that a small file can cause."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from typing import Any

from mookao.competition.rosters.decoding import not_a_roster
from mookao.competition.rosters.sheet import RosterError, Sheet, Unusable, filled_rows

MAX_UNPACKED_BYTES = 20 * 1024 * 1024
_MAX_PARTS = 1_000
_MAX_TAGS = 1_000_000  # a cell takes four or more
_MAX_CELLS = 2_000_000  # with the empty ones before a row's last, and an empty row as one
_MAX_SIDE_PART_BYTES = 512 * 1024

_OTHER_ZIPS = {
    "content.xml": "an OpenDocument file (.ods or .odt)",
    "word/document.xml": "a Word document",
    "xl/workbook.bin": "a binary Excel workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers or Pages document",
}

warnings.filterwarnings("ignore", module="openpyxl")  # it remarks on every feature that it skips


def read_workbook(data: bytes) -> list[Sheet]:
    """The visible sheets that hold anything."""
    try:
        return _sheets(_unpacked(data))
    except RosterError:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile, XML or its own checks raise
        raise RosterError(
            "damaged_file", "This workbook is damaged or cut short. Save it again, as .xlsx or CSV."
        ) from error


def _unpacked(data: bytes) -> bytes:
    """The same zip uncompressed, so that openpyxl never inflates a part that lies about its size."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as copy:
        parts = source.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES or len(parts) > _MAX_PARTS:
            raise _too_large(f"unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB or {_MAX_PARTS:,} parts")
        names = source.namelist()
        for name, kind in _OTHER_ZIPS.items():
            if name in names:
                raise not_a_roster(kind)
        if not any(name.startswith("xl/") for name in names):
            raise not_a_roster("a zip archive, not a workbook")
        tags = 0
        for part in parts:
            holds_cells = part.filename.lower().startswith(("xl/worksheets/", "xl/sharedstrings"))
            if part.file_size > _MAX_SIDE_PART_BYTES and not holds_cells:
                continue  # pictures or bloated styles: slow, and no use here
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("Only deflate can be stopped at a given size.")
            with source.open(part) as stream:
                content = stream.read(part.file_size)
            tags += content.count(b"<")
            if tags > _MAX_TAGS:
                raise _too_large("has too many cells")
            copy.writestr(part.filename, content)
    return out.getvalue()


def _sheets(data: bytes) -> list[Sheet]:
    budget = _MAX_CELLS
    computed = None

    def records(sheet: Any) -> Iterator[tuple[int, Sequence[str]]]:
        nonlocal budget, computed
        results = None
        for number, values in enumerate(_rows(sheet, values_only=True), 1):
            budget -= len(values) or 1
            if budget < 0:
                raise _too_large("has too many cells")
            if any(map(_may_be_formula, values)):
                # A second reading gives the results, but alone it would show a missing one as empty.
                computed = computed or _open(data, results=True)
                results = results or enumerate(_rows(computed[sheet.title], values_only=False), 1)
                cells = next(cells for row, cells in results if row == number)
                values = [_result(value, cell) for value, cell in zip(values, cells, strict=True)]
            if values:
                yield number, [_text(value) for value in values]

    visible = [sheet for sheet in _open(data, results=False).worksheets if sheet.sheet_state == "visible"]
    sheets = [Sheet(filled_rows(records(sheet)), sheet.title) for sheet in visible]
    return [sheet for sheet in sheets if sheet.rows]


def _open(data: bytes, *, results: bool) -> Any:
    from openpyxl.reader.excel import ExcelReader  # it takes up to 25 MB, and most servers never need it

    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    targets = [relation.target for _, relation in reader.parser.find_sheets()]
    if len(set(targets)) < len(targets):
        raise ValueError("Several sheets name one part, which would be read over and over.")
    reader.read()
    return reader.wb


def _rows(sheet: Any, *, values_only: bool) -> Any:
    sheet.reset_dimensions()  # some programs state a wrong size, and rows past it would be lost
    return sheet.iter_rows(values_only=values_only)


def _may_be_formula(value: object) -> bool:
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _result(value: object, cell: Any) -> object:
    if _may_be_formula(value) and cell.value is None and cell.data_type == "n":
        return Unusable("a formula whose result was not saved")
    return cell.value


def _text(value: object) -> str:
    if isinstance(value, date | time | timedelta):
        return Unusable("a date or a time")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else "" if value is None else str(value)


def _too_large(cause: str) -> RosterError:
    return RosterError(
        "too_large", f"This workbook {cause}. Copy the names to a new one, or save their sheet as CSV."
    )
