"""Printing other people's text safely."""

from rich.console import Console


def terminal(stderr: bool = False) -> Console:
    """Nothing that is printed on it is read as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: object) -> str:
    """Somebody's text with its control characters spelt out, so that it can't drive the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))
