"""numpy's numbers, booleans and arrays, without importing numpy."""

from typing import Any


def plain(value: Any) -> Any:
    """As Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def encodable(value: Any) -> Any:
    """For what JSON's encoder doesn't know."""
    if (converted := plain(value)) is value:
        raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
    return converted
