"""Turns numpy's numbers, booleans and arrays into Python's own, without importing numpy."""

from typing import Any


def plain(value: Any) -> Any:
    """Returns a numpy value as Python's own, and any other value as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def encodable(value: Any) -> Any:
    """Converts a value that JSON's encoder doesn't know. It is the encoder's `default`."""
    if (converted := plain(value)) is value:
        raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
    return converted
