"""What `mookao tournament` shows and saves: standings, live progress and the archive."""

import os
import shlex
import time
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import click
from rich import box
from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from mookao.cli.client import DEFAULT_URL, ServerUnavailable
from mookao.cli.files import new_file
from mookao.cli.terminal import printable, terminal
from mookao.cli.tournament.client import TournamentClient, load_saved
from mookao.json_values import Json

_POLL_SECONDS = 0.5
_LINES_BESIDE_ROWS = 6
_NUMBERS = frozenset(
    {"Rank", "Score", "95% interval", "Games", "Wins", "Forfeits", "Faults", "Round", "Table"}
)


def hint(client: TournamentClient, action: str) -> str:
    """A command that can be pasted."""
    where = "" if client.url == DEFAULT_URL or load_saved(client.id) else f" --url {shlex.quote(client.url)}"
    return printable(f"{program()} tournament {action} {client.id}{where}")


def program() -> str:
    return os.environ.get("MOOKAO_COMMAND", "mookao")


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


def standings_table(rows: Iterable[Json]) -> Table:
    def cells(row: Json) -> tuple[object, ...]:
        score = None if row["score"] is None else f"{row['score']:.3f}"
        interval = "{:.2f} to {:.2f}".format(*row["interval"])
        status = "" if row["status"] == "active" else row["status"]
        counts = (row.get(count, 0) for count in ("games", "wins", "forfeits", "faults"))
        return row["rank"], row["name"], score, interval, *counts, status

    return table_of(
        ("Rank", "Name", "Score", "95% interval", "Games", "Wins", "Forfeits", "Faults", ""), map(cells, rows)
    )


def summary(tournament: Json) -> str:
    progress, state = tournament["progress"], f"{tournament['name']}: {tournament['status']}"
    if tournament["started_at"] is None:
        return printable(f"{state}, with {tournament['entrant_count']:,} entered")
    games = "{games_finished:,} of {games_planned:,} games".format_map(progress)
    return printable(f"{state}, round {progress['round']} of {progress['rounds_planned']}, {games}")


def watch(client: TournamentClient) -> Json:
    """Shows the tournament until it is over, and returns it. It sits out the server's outages."""
    console, tournament = terminal(), client.ask("GET", "")
    live = Live(console=console, transient=True, auto_refresh=False) if console.is_terminal else None
    told: object = None
    with live or nullcontext():
        while tournament["digest"] is None:
            leaders, trouble = [], ""
            try:
                tournament = client.ask("GET", "")
                if live:
                    most = min(100, max(1, console.height - _LINES_BESIDE_ROWS))
                    leaders = client.ask("GET", "/standings", params={"limit": most})["items"]
            except ServerUnavailable as error:
                trouble = f"{error.message} Still trying."
            progress = tournament["progress"]
            if live:
                bar = ProgressBar(progress["games_planned"] or 1, progress["games_finished"], width=60)
                live.update(
                    Group(trouble or summary(tournament), bar, "", standings_table(leaders)), refresh=True
                )
            elif (news := (trouble, tournament["status"], progress["round"])) != told and not tournament[
                "digest"
            ]:
                click.echo(trouble or summary(tournament))
                told = news
            time.sleep(0 if tournament["digest"] else _POLL_SECONDS)
    click.echo(summary(tournament))
    console.print(standings_table(client.items("/standings")))
    return tournament


def save_archive(client: TournamentClient, path: Path) -> None:
    with (
        new_file(path) as file,
        client.send("GET", "/archive", stream=True) as answer,
        client.network_errors(),
    ):
        file.writelines(answer.iter_content(2**16))


def hand_over_archive(client: TournamentClient, path: Path | None) -> None:
    path = path or Path(f"{client.id}.json")
    save_archive(client, path)
    click.echo(
        f"Saved the archive. Anyone can check it: {program()} verify {printable(shlex.quote(str(path)))}"
    )
    click.echo(f"Digest: {printable(client.ask('GET', '')['digest'])}")
