"""What the commands for tournaments, clubs and ladders all print."""

from pathlib import Path

import click

from mookao.cli.files import save_file
from mookao.cli.terminal import printable
from mookao_sdk.types import Entrant, Member, Tournament


def summary(tournament: Tournament) -> str:
    progress, state = tournament["progress"], f"{tournament['name']}: {tournament['status']}"
    if tournament["started_at"] is None:
        return printable(f"{state}, with {tournament['entrant_count']:,} entered")
    games = "{games_finished:,} of {games_planned:,} games".format_map(progress)
    state += " with the clocks stopped" * tournament["clock_stopped"]
    return printable(f"{state}, round {progress['round']} of {progress['rounds_planned']}, {games}")


def save_standings(sheet: bytes, path: Path, is_in_club: bool) -> None:
    save_file(path, sheet)
    click.echo(f"Saved the standings in {printable(path)}")
    if is_in_club and b"external_id" not in sheet.partition(b"\n")[0]:
        click.echo("Warning: They have no external_id: that needs an admin's --token.", err=True)


def last_seen(person: Entrant | Member) -> str:
    return str(person["last_seen_at"] or "never")[:16].replace("T", " ")
