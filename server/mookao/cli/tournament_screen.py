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

from mookao.cli.narration import printable, terminal
from mookao.cli.tournament_desk import DEFAULT_URL, Away, Desk, new_file, recall
from mookao.rules.errors import Json

_POLL_SECONDS = 0.5
_LINES_BESIDE_ROWS = 6
_NUMBERS = frozenset({"Rank", "Score", "95% interval", "Games", "Wins", "Forfeits", "Round", "Table"})


def hint(desk: Desk, action: str) -> str:
    """A command that can be pasted."""
    where = "" if desk.url == DEFAULT_URL or recall(desk.id) else f" --url {shlex.quote(desk.url)}"
    return printable(f"{program()} tournament {action} {desk.id}{where}")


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
        return row["rank"], row["name"], score, interval, row["games"], row["wins"], row["forfeits"], status

    return table_of(
        ("Rank", "Name", "Score", "95% interval", "Games", "Wins", "Forfeits", ""), map(cells, rows)
    )


def summary(tournament: Json) -> str:
    progress, state = tournament["progress"], f"{tournament['name']}: {tournament['status']}"
    if tournament["started_at"] is None:
        return printable(f"{state}, with {tournament['entrant_count']:,} entered")
    games = "{games_finished:,} of {games_planned:,} games".format_map(progress)
    return printable(f"{state}, round {progress['round']} of {progress['rounds_planned']}, {games}")


def watch(desk: Desk) -> Json:
    """Shows the tournament until it is over, and returns it. It sits out the server's outages."""
    console, tournament = terminal(), desk.ask("GET", "")
    live = Live(console=console, transient=True, auto_refresh=False) if console.is_terminal else None
    told: object = None
    with live or nullcontext():
        while tournament["digest"] is None:
            leaders, trouble = [], ""
            try:
                tournament = desk.ask("GET", "")
                if live:
                    most = min(100, max(1, console.height - _LINES_BESIDE_ROWS))
                    leaders = desk.ask("GET", "/standings", params={"limit": most})["items"]
            except Away as error:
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
    console.print(standings_table(desk.items("/standings")))
    return tournament


def save_archive(desk: Desk, path: Path) -> None:
    with new_file(path) as file, desk.send("GET", "/archive", stream=True) as answer, desk.reaching():
        file.writelines(answer.iter_content(2**16))


def hand_over_archive(desk: Desk, path: Path | None) -> None:
    path = path or Path(f"{desk.id}.json")
    save_archive(desk, path)
    click.echo(
        f"Saved the archive. Anyone can check it: {program()} verify {printable(shlex.quote(str(path)))}"
    )
    click.echo(f"Digest: {printable(desk.ask('GET', '')['digest'])}")
