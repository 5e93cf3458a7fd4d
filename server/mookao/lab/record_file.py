"""Reads a record as people really save one: UTF-8, or UTF-16 from PowerShell, with or without a BOM."""

import json
from typing import IO, Any

from mookao.rules.errors import InvalidInput

MAX_MEGABYTES = 64  # 20,000 moves at 32 seats take about 10


def read_record(file: IO[bytes]) -> Any:
    """Its JSON, which is yet to be checked."""
    data = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(data) > MAX_MEGABYTES * 2**20:
        raise InvalidInput(f"The file is larger than {MAX_MEGABYTES} MB.")
    try:
        return json.loads(data)  # which detects the encoding
    except RecursionError:
        raise InvalidInput("The file is nested too deeply.") from None
    except ValueError as error:
        raise InvalidInput(f"The file is not JSON: {error}.") from None
