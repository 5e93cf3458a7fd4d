"""Tables, and a tournament in one line."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from rich import box
from rich.console import RenderableType
from rich.table import Table

from mookao.cli.files import new_file
from mookao.cli.terminal import printable, terminal
from mookao_sdk.types import Entrant, Member, Tournament

_NUMBERS = frozenset(
    {
        "Rank",
        "Score",
        "95% interval",
        "Rating",
        "Games",
        "Wins",
        "Forfeits",
        "Faults",
        "Timeouts",
        "Resigned",
        "Round",
        "Table",
        "Number",
    }
)


def table_of(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for heading in headings:
        is_number = heading in _NUMBERS
        keep_whole = is_number or heading in ("Id", "Games played")
        table.add_column(
            heading, justify="right" if is_number else "left", overflow="fold", no_wrap=keep_whole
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


def summary(tournament: Tournament) -> str:
    progress, state = tournament["progress"], f"{tournament['name']}: {tournament['status']}"
    if tournament["started_at"] is None:
        return printable(f"{state}, with {tournament['entrant_count']:,} entered")
    games = "{games_finished:,} of {games_planned:,} games".format_map(progress)
    state += " with the clocks stopped" * tournament["clock_stopped"]
    return printable(f"{state}, round {progress['round']} of {progress['rounds_planned']}, {games}")


def save_standings(sheet: bytes, path: Path, is_in_club: bool) -> None:
    with new_file(path) as file:
        file.write(sheet)
    click.echo(f"Saved the standings in {printable(path)}")
    if is_in_club and b"external_id" not in sheet.partition(b"\n")[0]:
        click.echo("Warning: They have no external_id: that needs an admin's --token.", err=True)


def last_seen(person: Entrant | Member) -> str:
    return str(person["last_seen_at"] or "never")[:16].replace("T", " ")
