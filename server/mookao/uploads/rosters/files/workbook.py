"""What every kind of workbook shares: the bounds on the work that a small file can cause."""

import re
import zipfile
from collections.abc import Iterable, Iterator

from mookao.uploads.rosters.sheet import RosterError, Unusable

MAX_UNPACKED_BYTES = 20 * 1024 * 1024
_MAX_PARTS = 1_000
_MAX_TAGS = 1_000_000  # a cell takes four or more
_MAX_SHEETS = 1_000
_MAX_CELLS = 2_000_000  # with the empty ones before a row's last, and an empty row as one
_MAX_CHARACTERS = 20_000_000  # a text that is stored once can fill every cell
_HUGE_TAG = re.compile(rb"<[^<]{1048576}")

NO_RESULT = Unusable("a formula whose result was not saved")


class Budget:
    """Counts what a workbook may still hold. A reader spends before it allocates."""

    def __init__(self) -> None:
        self._sheets = _MAX_SHEETS
        self._cells = _MAX_CELLS
        self._characters = _MAX_CHARACTERS

    def spend(self, *, sheets: int = 0, cells: int = 0, characters: int = 0) -> None:
        self._sheets -= sheets
        self._cells -= cells
        self._characters -= characters
        if self._sheets < 0:
            raise too_large(f"has more than {_MAX_SHEETS:,} sheets")
        if self._cells < 0:
            raise too_large("has too many cells")
        if self._characters < 0:
            raise too_large("has too much text")


def check_size(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES or len(parts) > _MAX_PARTS:
        raise too_large(f"unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB or {_MAX_PARTS:,} parts")


def unpack(archive: zipfile.ZipFile, parts: Iterable[zipfile.ZipInfo]) -> Iterator[tuple[str, bytes]]:
    """Reads each part's name and content, which is never inflated past the size that it states."""
    tags = 0
    for part in parts:
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("Only deflate can be stopped at a given size.")
        with archive.open(part) as stream:
            content = stream.read(part.file_size)
        tags += content.count(b"<")
        if tags > _MAX_TAGS:
            raise too_large("has too many cells")
        if _HUGE_TAG.search(content):
            raise too_large("has a cell or an XML tag of over 1 MB")
        yield part.filename, content


def number_text(number: float) -> str:
    return str(int(number)) if number.is_integer() else str(number)


def too_large(cause: str) -> RosterError:
    return RosterError(
        "too_large", f"This workbook {cause}. Copy the names to a new one, or save their sheet as CSV."
    )
