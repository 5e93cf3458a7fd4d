"""Tells the kind of file from its content, and hands it to that kind's reader."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from mookao.uploads.rosters.files.decoding import decode, not_a_roster
from mookao.uploads.rosters.files.ods import read_ods
from mookao.uploads.rosters.files.text import read_text
from mookao.uploads.rosters.files.workbook import check_size
from mookao.uploads.rosters.files.xls import read_xls
from mookao.uploads.rosters.files.xlsx import read_xlsx
from mookao.uploads.rosters.sheet import RosterError, Sheet

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_OTHER_ZIPS = {
    "word/document.xml": "a Word document",
    "xl/workbook.bin": "a binary Excel workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers or Pages document",
}


def read_sheets(data: bytes, column: str | None, encoding: str | None) -> list[Sheet]:
    """Returns the visible sheets that hold anything. Only text needs `column` and `encoding`."""
    is_workbook = data.startswith((ZIP, COMPOUND_FILE))
    sheets = _read_workbook(data) if is_workbook else [read_text(decode(data, encoding), column)]
    return [sheet for sheet in sheets if sheet.rows]


def _read_workbook(data: bytes) -> list[Sheet]:
    with refusing_damage():
        return _read_zip(data) if data.startswith(ZIP) else read_xls(data)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except RosterError:
        raise
    except Exception as error:  # the libraries let through whatever zipfile, XML or their own checks raise
        raise RosterError(
            "damaged_file", "This workbook is damaged or cut short. Save it again, as .xlsx or CSV."
        ) from error


def _read_zip(data: bytes) -> list[Sheet]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(archive)
        names = archive.namelist()
        for name, kind in _OTHER_ZIPS.items():
            if name in names:
                raise not_a_roster(kind)
        if "content.xml" in names:
            return read_ods(archive)
        if any(name.startswith("xl/") for name in names):
            return read_xlsx(archive)
    raise not_a_roster("a zip archive, not a workbook")
