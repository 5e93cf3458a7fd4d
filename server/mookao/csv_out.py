"""CSV that Excel opens with a double click, and that programs can read too."""

import codecs
import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Literal

Delimiter = Literal[",", ";"]
Value = str | int | float | Fraction | None

_FORMULA_START = "[=+\\-@＝＋－＠]"
# Also after a separator inside the text: an Excel set to split on that one would start a cell there.
_FORMULA = re.compile(rf'(^|[,;\t\r\n])(?=[ "]*{_FORMULA_START})')
_GUARD = re.compile(rf"""(^|[,;])'(?=[ "]*{_FORMULA_START})""")

_DECIMAL_COMMA = re.compile(
    r"(?!es[-_](mx|us))"
    r"(be|bg|ca|cs|da|de|el|es|et|fi|fr|hr|hu|it|lt|lv|nb|nl|nn|no|pl|pt|ro|ru|sk|sl|sr|sv|tr|uk)(?![a-z])"
)


def delimiter_for(language: str | None) -> Delimiter:
    """Returns what Excel expects, given a tag, a locale such as `pl_PL.UTF-8`, or an Accept-Language."""
    return ";" if _DECIMAL_COMMA.match((language or "").strip().lower()) else ","


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Value]], delimiter: Delimiter = ",") -> bytes:
    return b"".join(csv_lines(header, rows, delimiter))


def csv_lines(
    header: Sequence[str], rows: Iterable[Sequence[Value]], delimiter: Delimiter
) -> Iterator[bytes]:
    """Yields UTF-8 with a byte-order mark. With `;`, numbers have a decimal comma, as a Polish Excel needs.

    Text that a spreadsheet would run as a formula gets an apostrophe before it. There is no `sep=` line,
    since it makes Excel ignore the mark and garble Polish letters.
    """

    def cell(value: Value) -> str | int | None:
        if isinstance(value, str):
            return guarded(value)
        if isinstance(value, float | Fraction):
            return f"{float(value):.6f}".replace(".", "," if delimiter == ";" else ".")
        return value

    # `writerow` returns whatever its file's `write` does, which here is the line as bytes.
    writer = csv.writer(SimpleNamespace(write=str.encode), delimiter=delimiter)
    yield codecs.BOM_UTF8
    for row in itertools.chain([header], rows):
        yield writer.writerow(map(cell, row))


def guarded(text: str) -> str:
    """Returns the text with an apostrophe wherever a spreadsheet would start a formula."""
    return _FORMULA.sub(r"\1'", text)


def unguarded(text: str) -> str:
    """Returns the text as it was before `guarded` kept it from being a formula."""
    return _GUARD.sub(r"\1", text)
