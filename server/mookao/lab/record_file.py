"""Reads a saved record, or an export of many."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from mookao.rules.errors import InvalidInput

MAX_MEGABYTES = 64  # 20,000 moves at 32 seats take about 10
MAX_LINE_BYTES = 256 * 2**20  # of an export
NOT_UTF8 = (
    "The file is not UTF-8, or the encoding that you named. Save it as UTF-8, which keeps its digest. "
    "Or, if PowerShell's > wrote it, add --encoding utf-16."
)


def read_record(file: IO[bytes]) -> Any:
    """Returns the file's JSON, which is yet to be checked."""
    data = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(data) > MAX_MEGABYTES * 2**20:
        raise InvalidInput(f"The file is larger than {MAX_MEGABYTES} MB.")
    return parse_record(data)


def parse_record(data: bytes | str) -> Any:
    try:
        return json.loads(data)
    except RecursionError:
        raise InvalidInput("The file is nested too deeply.") from None
    except UnicodeError:
        raise InvalidInput("The file is not UTF-8. Save it as UTF-8, or download it again.") from None
    except ValueError as error:
        raise InvalidInput(f"The file is not JSON: {error}.") from None


def is_export(name: str) -> bool:
    return name.lower().endswith((".ndjson", ".ndjson.gz"))


def export_lines(file: IO[bytes], name: str, encoding: str) -> Iterator[tuple[int, str]]:
    """Yields each line that isn't blank, after its number."""
    text = io.TextIOWrapper(gzip.GzipFile(fileobj=file) if name.lower().endswith(".gz") else file, encoding)
    is_empty = True
    try:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_BYTES), ""), 1):
            if len(line) == MAX_LINE_BYTES:
                raise InvalidInput(f"Line {number} is longer than {MAX_LINE_BYTES >> 20} MB.")
            if not line.isspace():
                is_empty = False
                yield number, line
    except UnicodeError:
        raise InvalidInput(NOT_UTF8) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InvalidInput("The file is cut short or damaged, or is not gzip.") from None
    if is_empty:
        raise InvalidInput("The file is empty.")
