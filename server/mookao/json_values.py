"""JSON values: their type, their encoder, and how to quote one in a message."""

from typing import Any

import msgspec

Json = dict[str, Any]

encode_json = msgspec.json.Encoder().encode


def quote(value: object) -> str:
    """Writes somebody's value for a message: short, and with its control characters escaped."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 48 else f"{text[:45]}..."
