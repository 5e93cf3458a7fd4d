"""Printing other people's text safely."""

from rich.console import Console

from mookao_sdk.errors import printable

__all__ = ["printable", "terminal"]


def terminal(stderr: bool = False) -> Console:
    """Returns a console that reads nothing as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
