"""Reads a saved record."""

import json
from typing import IO, Any

from mookao.rules.errors import InvalidInput

MAX_MEGABYTES = 64  # 20,000 moves at 32 seats take about 10


def read_record(file: IO[bytes]) -> Any:
    """Returns the file's JSON, which is yet to be checked."""
    data = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(data) > MAX_MEGABYTES * 2**20:
        raise InvalidInput(f"The file is larger than {MAX_MEGABYTES} MB.")
    try:
        return json.loads(data)
    except RecursionError:
        raise InvalidInput("The file is nested too deeply.") from None
    except UnicodeError:
        raise InvalidInput("The file is not UTF-8. Save it as UTF-8, or download it again.") from None
    except ValueError as error:
        raise InvalidInput(f"The file is not JSON: {error}.") from None
