"""What the commands for tournaments, clubs and ladders all print."""

from pathlib import Path

import click

from mookao.cli.files import save_file
from mookao.cli.organiser.times import local_time
from mookao.cli.terminal import printable
from mookao_sdk.types import Entrant, Member, Tournament

_WHY_CANCELLED = {"too_few_entrants": " for too few entrants", "idle": " after lying idle"}


def summary(tournament: Tournament) -> str:
    progress, state = tournament["progress"], f"{tournament['name']}: {tournament['status']}"
    state += _WHY_CANCELLED.get(tournament["cancel_reason"] or "", "")
    if tournament["started_at"] is None:
        state += f", with {tournament['entrant_count']:,} entered"
    else:
        games = "{games_finished:,} of {games_planned:,} games".format_map(progress)
        state += " with the clocks stopped" * tournament["clock_stopped"]
        state += f", round {progress['round']} of {progress['rounds_planned']}, {games}"
    if tournament["status"] == "registering" and tournament["starts_at"]:
        state += f". It {timetable(tournament)}"
    elif tournament["next_id"]:
        state += f". The next is {tournament['next_id']}"
    return printable(state)


def timetable(tournament: Tournament) -> str:
    """Says when a tournament with a `starts_at` starts, in the time zone of its series if it has one."""
    zone = (tournament["repeat"] or {}).get("time_zone")
    when = local_time(tournament["starts_at"] or "", zone)
    if tournament["expires_at"]:  # which only one that waits for its organiser has
        return f"was to start at {when}, when the server was away"
    words = f"starts at {when}" + ", and every week" * bool(zone)
    if tournament["check_in_open"]:
        return f"{words}. Check-in is open"
    opens_at = tournament["check_in_opens_at"]
    return f"{words}. Check-in opens at {local_time(opens_at, zone)}" if opens_at else words


def save_standings(sheet: bytes, path: Path, is_in_club: bool) -> None:
    save_file(path, sheet)
    click.echo(f"Saved the standings in {printable(path)}")
    if is_in_club and b"external_id" not in sheet.partition(b"\n")[0]:
        click.echo("Warning: They have no external_id: that needs an admin's --token.", err=True)


def last_seen(person: Entrant | Member) -> str:
    return str(person["last_seen_at"] or "never")[:16].replace("T", " ")
