"""Writes a column into CSV. The text is spliced, since the csv module would quote every other cell anew."""

import codecs
import re
from collections.abc import Iterator, Sequence

from mookao.csv_out import guarded
from mookao.rules.errors import InvalidInput
from mookao.uploads.gradebooks.column import Cell, Edit
from mookao.uploads.rosters.files.decoding import decode
from mookao.uploads.rosters.sheet import Row, Sheet, quoted


class CsvFile:
    def __init__(self, data: bytes, encoding: str | None, sheet: Sheet, decimal_mark: str) -> None:
        self._text = decode(data, encoding)
        self._codec = _keeping_the_mark(data, encoding or "utf-8")
        whole = data.decode(self._codec)
        if whole.encode(self._codec, "replace") != data:
            raise InvalidInput(f'A file in {self._codec} would not stay as it is. Save it as "CSV UTF-8".')
        self._before, _, self._after = whole.partition(self._text)
        # A list of one column has no delimiter yet.
        self._delimiter = sheet.delimiter or next((mark for mark in ",;\t" if mark not in self._text), "")
        if not (self._delimiter and self._splits_into(sheet.rows)):
            raise InvalidInput("The gradebook's cells can't be told apart. Save it again, as .xlsx or CSV.")
        self._decimal_mark = decimal_mark

    def edited(self, edit: Edit) -> bytes:
        top = min(edit.cells, default=0)
        lines = [self._before]
        for number, (fields, line_end) in enumerate(self._records(), 1):
            if number in edit.cells:
                fields += [""] * (edit.column + (not edit.is_new) - len(fields))
                fields[edit.column : edit.column + (not edit.is_new)] = [self._field(edit.cells[number])]
            elif edit.is_new and number > top and len(fields) >= edit.column and fields != [""]:
                fields.insert(edit.column, "")
            lines += [self._delimiter.join(fields), line_end]
        try:
            return "".join([*lines, self._after]).encode(self._codec)
        except UnicodeEncodeError as error:
            letters = quoted(error.object[error.start : error.end])
            raise InvalidInput(
                f'The gradebook is in {self._codec}, which has no {letters}. Save it as "CSV UTF-8".'
            ) from None

    def _splits_into(self, rows: Sequence[Row]) -> bool:
        """The reader forgives some stray quotation marks, which here would put grades in other rows."""
        written = {number: _letters(fields) for number, (fields, _) in enumerate(self._records(), 1)}
        return all(written.get(row.number) == _letters(row.cells) for row in rows)

    def _records(self) -> Iterator[tuple[list[str], str]]:
        """Yields each row's fields as they are written, split where the roster's reader splits them."""
        mark = re.escape(self._delimiter)
        token = re.compile(rf'( *(?:"(?:[^"]|"")*+")?[^{mark}\r\n]*)({mark}|\r\n?|\n|\Z)')
        fields = []
        for match in token.finditer(self._text):
            fields.append(match[1])
            if match[2] != self._delimiter:
                yield fields, match[2]
                fields = []

    def _field(self, cell: Cell) -> str:
        text = guarded(cell) if isinstance(cell, str) else str(cell).replace(".", self._decimal_mark)
        needs_quotes = self._delimiter in text or '"' in text
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _letters(cells: Sequence[str]) -> str:
    return re.sub(r"\W", "", "".join(cells))


def _keeping_the_mark(data: bytes, encoding: str) -> str:
    """Returns the codec that reads a byte-order mark as a character, and so writes it back as it was."""
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data.startswith("\ufeff".encode(f"{name}-be")) else f"{name}-le"
    return name
