"""Reads a JSON file as people really save one: UTF-8, or UTF-16 from PowerShell, with or without a BOM."""

import json
from typing import IO, Any

from mookao.rules.errors import InvalidInput


def read_json(file: IO[bytes], max_megabytes: int) -> Any:
    data = file.read(max_megabytes * 2**20 + 1)
    if len(data) > max_megabytes * 2**20:
        raise InvalidInput(f"The file is larger than {max_megabytes} MB.")
    try:
        return json.loads(data)  # which detects the encoding
    except RecursionError:
        raise InvalidInput("The file is nested too deeply.") from None
    except ValueError as error:
        raise InvalidInput(f"The file is not JSON: {error}.") from None
