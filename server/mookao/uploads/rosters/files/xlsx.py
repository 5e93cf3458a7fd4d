"""Reads an xlsx workbook, with openpyxl."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from typing import Any

from mookao.uploads.rosters.files.workbook import NO_RESULT, Budget, number_text, unpack
from mookao.uploads.rosters.sheet import DATE, Sheet, Struck, filled_rows

_MAX_SIDE_PART_BYTES = 512 * 1024

warnings.filterwarnings("ignore", module="openpyxl")  # it remarks on every feature that it skips


class _Unstruck(str):
    """Text of which a part has a font of its own with no line through it, whatever the cell's font has."""


def read_xlsx(archive: zipfile.ZipFile) -> list[Sheet]:
    data = _uncompressed(archive)
    budget = Budget()
    computed = None

    def records(sheet: Any) -> Iterator[tuple[int, Sequence[str]]]:
        nonlocal computed
        results = None
        for number, cells in enumerate(_rows(sheet), 1):
            budget.spend(cells=len(cells) or 1)
            values = [cell.value for cell in cells]
            if any(map(_may_be_formula, values)):
                # A second reading gives the results, but alone it would show a missing one as empty.
                computed = computed or _open(data, results=True)
                results = results or enumerate(_rows(computed[sheet.title]), 1)
                saved = next(saved for row, saved in results if row == number)
                values = [_result(value, cell) for value, cell in zip(values, saved, strict=True)]
            budget.spend(characters=sum(len(value) for value in values if isinstance(value, str)))
            if values:
                yield number, list(map(_text, values, cells))

    visible = [sheet for sheet in _open(data, results=False).worksheets if sheet.sheet_state == "visible"]
    return [Sheet(filled_rows(records(sheet)), sheet.title) for sheet in visible]


def _uncompressed(archive: zipfile.ZipFile) -> bytes:
    """Returns the same zip uncompressed, so that openpyxl never inflates a part that lies about its size."""
    wanted = [
        part
        for part in archive.infolist()
        if part.file_size <= _MAX_SIDE_PART_BYTES  # pictures or bloated styles are slow, and no use here
        or part.filename.lower().startswith(("xl/worksheets/", "xl/sharedstrings"))
    ]
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as copy:
        for name, content in unpack(archive, wanted):
            copy.writestr(name, content)
    return out.getvalue()


def part_names(archive: zipfile.ZipFile, title: str) -> tuple[str, str]:
    """Returns the names in the zip of the workbook's own part, and of the sheet with that title."""
    parser = _reader(_uncompressed(archive), results=False).parser
    targets = {sheet.name: relation.target for sheet, relation in parser.find_sheets()}
    return parser.workbook_part_name, targets[title]


def _reader(data: bytes, *, results: bool) -> Any:
    from openpyxl.reader.excel import ExcelReader  # it takes up to 25 MB, and most servers never need it

    reader: Any = ExcelReader(
        io.BytesIO(data), read_only=True, data_only=results, keep_links=False, rich_text=True
    )
    reader.read_manifest()
    reader.read_workbook()
    return reader


def _open(data: bytes, *, results: bool) -> Any:
    reader = _reader(data, results=results)
    targets = [relation.target for _, relation in reader.parser.find_sheets()]
    if len(set(targets)) < len(targets):
        raise ValueError("Several sheets name one part, which would be read over and over.")
    reader.read()
    reader.shared_strings[:] = map(_joined, reader.shared_strings)  # in place, as the sheets hold this list
    return reader.wb


def _joined(runs: Any) -> str:
    if isinstance(runs, str):
        return runs
    text = "".join(map(str, runs))
    written = [run for run in runs if str(run).strip()]
    struck = [run.font.strike for run in written if not isinstance(run, str)]
    if not all(struck):
        return _Unstruck(text)
    return Struck(text) if len(struck) == len(written) else text


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs state a wrong size, and rows past it would be lost
    return sheet.iter_rows()


def _may_be_formula(value: object) -> bool:
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _result(value: object, cell: Any) -> object:
    if _may_be_formula(value) and cell.value is None and cell.data_type == "n":
        return NO_RESULT
    return cell.value


def _text(value: object, cell: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, date | time | timedelta):
        return DATE
    if isinstance(value, str) and type(value) is not str:
        return value  # already marked
    text = number_text(value) if isinstance(value, float) else str(value)
    return Struck(text) if _is_struck(cell) else text


def _is_struck(cell: Any) -> bool:
    try:
        return bool(cell.font.strike)
    except IndexError:  # the styles were too large to read, or are missing
        return False
