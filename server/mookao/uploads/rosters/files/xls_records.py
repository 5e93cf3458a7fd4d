"""The records of an xls file (BIFF8), and the strings in them."""

import io
import struct
from collections.abc import Iterator
from typing import Any

from mookao.uploads.rosters.files.decoding import not_a_roster

_CONTINUE = 0x3C
_WIDE, _PHONETIC, _RICH = 1, 4, 8


class XlsRecord:
    """A record's body, with those that continue it. It is only read forwards, so reading always ends."""

    def __init__(self, kind: int, position: int, bodies: list[bytes]) -> None:
        self.kind = kind
        self.position = position
        self._data = b"".join(bodies)
        self._at = 0
        self._sizes = map(len, bodies)
        self._body_end = next(self._sizes)

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def take(self, size: int) -> bytes:
        if size > self.left:
            raise ValueError("A record is cut short.")
        self._at += size
        return self._data[self._at - size : self._at]

    def numbers(self, layout: str) -> tuple[int, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def string(self, length_layout: str = "H") -> str:
        return self.rich_string(length_layout)[0]

    def rich_string(self, length_layout: str = "H") -> tuple[str, list[tuple[int, int]]]:
        """Reads a text, and its runs: where each begins, and its font."""
        length, flags = self.numbers(length_layout + "B")
        (runs,) = self.numbers("H") if flags & _RICH else (0,)
        (phonetic_size,) = self.numbers("I") if flags & _PHONETIC else (0,)
        text = self._characters(length, flags)
        fonts = list(struct.iter_unpack("<HH", self.take(4 * runs)))
        self.take(phonetic_size)
        return text, fonts

    def _characters(self, length: int, flags: int) -> str:
        while self._body_end < self._at:
            self._body_end += next(self._sizes)
        utf16 = bytearray()
        while True:
            width = 2 if flags & _WIDE else 1
            count = min(length, (self._body_end - self._at) // width)
            piece = self.take(count * width)
            utf16 += piece if width == 2 else piece.decode("latin-1").encode("utf-16-le")
            length -= count
            if not length:
                return utf16.decode("utf-16-le", "replace")
            self._body_end += next(self._sizes)
            (flags,) = self.numbers("B")  # each continuation says anew how wide its characters are


def records(data: bytes) -> Iterator[XlsRecord]:
    stream = _workbook_stream(data)
    at = 0
    while at + 4 <= len(stream):
        position, bodies = at, list[bytes]()
        while not bodies or int.from_bytes(stream[at : at + 2], "little") == _CONTINUE:
            (size,) = struct.unpack_from("<H", stream, at + 2)
            bodies.append(stream[at + 4 : at + 4 + size])
            at += 4 + size
        yield XlsRecord(int.from_bytes(stream[position : position + 2], "little"), position, bodies)


def _workbook_stream(data: bytes) -> bytes:
    import olefile  # most servers never need it

    # olefile trusts these. No file under 6 MB needs more sector tables than its header can list.
    sector_shift, small_sector_shift, small_tables, more_tables = struct.unpack_from("<HH30xI4xI", data, 30)
    if sector_shift not in (9, 12) or small_sector_shift != 6 or more_tables:
        raise ValueError("The compound file's header is wrong.")
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        if file.exists("Workbook"):
            # It also follows a chain of sectors round a circle, for as long as the stated size says.
            root: Any = file.root
            if max(file.get_size("Workbook"), root.size, small_tables << sector_shift) > len(data):
                raise ValueError("A stream is larger than its file.")
            return file.openstream("Workbook").read()
        if file.exists("Book"):
            raise not_a_roster("a workbook of Excel 95 or older")
        if file.exists("EncryptedPackage"):
            raise not_a_roster("a workbook with a password")
    raise not_a_roster("an old Word or other Office file, not a workbook")
