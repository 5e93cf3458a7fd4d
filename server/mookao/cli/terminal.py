"""Printing other people's text safely, by itself or in a table."""

from collections.abc import Iterable, Sequence

import click
from rich import box
from rich.console import Console, RenderableType
from rich.table import Table

from mookao_sdk.errors import printable

__all__ = ["counted", "printable", "show", "table_of", "terminal", "warn"]

# The headings of columns of text. The others head figures.
_WRAPPED = {"Bot", "Name", "External id", "Role", "Status", "Last seen (UTC)", "Version", "Sent", "Entrants"}
_KEPT_WHOLE = {"Id", "Games played", "Habit"}


def terminal(stderr: bool = False) -> Console:
    """Returns a console that reads nothing as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def warn(text: str) -> None:
    """Prints one line on standard error, so that JSON and CSV stay clean."""
    click.echo(printable(text), err=True)


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def table_of(headings: Sequence[str], rows: Iterable[Sequence[object]], is_narrow: bool = True) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=is_narrow)
    for heading in headings:
        is_text = heading in _WRAPPED | _KEPT_WHOLE
        table.add_column(
            heading, justify="left" if is_text else "right", overflow="fold", no_wrap=heading not in _WRAPPED
        )
    for row in rows:
        cells = (cell if isinstance(cell, list) else ["-" if cell is None else cell] for cell in row)
        table.add_row(*("\n".join(map(printable, lines)) for lines in cells))
    return table


def show(table: RenderableType) -> None:
    """Prints a table. In a pipe, each row stays on one line."""
    console = terminal()
    if not console.is_terminal:
        console.width = 1000
    console.print(table)
