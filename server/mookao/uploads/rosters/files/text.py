"""Reads CSV, TSV, or one name to a line."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from mookao.names import trim
from mookao.uploads.rosters.header_row import find_header
from mookao.uploads.rosters.sheet import HEADER_WITHIN, RosterError, Row, Sheet, filled_rows

_DELIMITERS = "\t;,|"
_SEP_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*[\r\n]*', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")  # round a list copied from a chat
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def read_text(text: str, column: str | None) -> Sheet:
    lines = list(io.StringIO(text, newline=""))  # str.splitlines would also split at U+2028
    lines = ["\n" if _FENCE.fullmatch(line) else line for line in lines]
    if lines and (stated := _SEP_LINE.fullmatch(lines[0])):
        lines[0] = "\n"
        delimiter: str | None = stated[1]
    else:
        delimiter = _delimiter(lines, column)
    return Sheet(filled_rows(_records(lines, delimiter)), delimiter=delimiter)


def _delimiter(lines: Sequence[str], column: str | None) -> str | None:
    """Returns the delimiter that gives a header and rows to match, or None if each line is one name."""
    sample = list(islice(filter(str.strip, lines), 2 * HEADER_WITHIN))
    readings = {d: _sample_rows(sample, d) for d in _DELIMITERS if any(d in line for line in sample)}
    fits = {}
    for delimiter, rows in readings.items():
        header = find_header(rows, column)
        if header and len(header.cells) > 1:
            fits[delimiter] = (sum(len(row.cells) == len(header.cells) for row in rows), len(header.filled))
    if fits:
        return max(fits, key=fits.__getitem__)
    if find_header(_sample_rows(sample, None), column):
        return None
    # With no header, a comma in a few lines belongs to those names.
    split = {d: sum(len(row.filled) > 1 for row in rows) / len(rows) for d, rows in readings.items() if rows}
    return max((d for d in split if split[d] > 0.5), key=split.__getitem__, default=None)


def _sample_rows(sample: Sequence[str], delimiter: str | None) -> list[Row]:
    records = []
    with suppress(RosterError):  # reading the whole file reports it, if this delimiter is the one
        for record in _records(sample, delimiter):
            records.append(record)
    return filled_rows(records)


def _records(lines: Sequence[str], delimiter: str | None) -> Iterator[tuple[int, Sequence[str]]]:
    if delimiter is None:
        yield from _whole_lines(lines)
        return
    # Lenient, for stray spaces round quotes. The added line shows up a quote left open at the end.
    reader = csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True)
    number = read = 0
    try:
        for number, cells in enumerate(reader, 1):
            if reader.line_num > read + 1:  # a stray quote must not swallow the rows after it
                spanned = lines[read : reader.line_num]
                next(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
            read = reader.line_num
            if cells:
                yield number, cells
    except csv.Error as error:
        if "limit" in str(error):
            raise RosterError(
                "open_quote",
                f"Row {number + 1} has a cell of over {csv.field_size_limit():,} characters, "
                "or a quotation mark that is never closed.",
                [number + 1],
            ) from None
        raise _open_quote(number) from None


def _whole_lines(lines: Sequence[str]) -> Iterator[tuple[int, Sequence[str]]]:
    filled = [(number, trim(line)) for number, line in enumerate(lines, 1) if line.strip(" \t\r\n,;")]
    # Separators at the edge of most lines are empty columns or a list's commas, not part of the names.
    padded = 2 * sum(line != line.strip(",;") for _, line in filled) > len(filled)
    for number, line in filled:
        yield number, [_unquoted(number, trim(line.strip(",;")) if padded else line)]


def _unquoted(number: int, name: str) -> str:
    if inside := _QUOTED.fullmatch(name):
        return inside[1].replace('""', '"')
    if name.startswith('"') and name.count('"') == 1:
        raise _open_quote(number)
    return name


def _open_quote(number: int) -> RosterError:
    return RosterError(
        "open_quote", f"Row {number} has a quotation mark that is not closed where it should be.", [number]
    )
