"""Printing other people's text safely."""

from rich.console import Console


def terminal(stderr: bool = False) -> Console:
    """Returns a console that reads nothing as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: object) -> str:
    """Spells out the control characters in somebody's text, so that it can't drive the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))
