"""`mookao tournament create` and `enter`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

import click

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import DEFAULT_URL, url_option
from mookao.cli.club.client import ClubClient
from mookao.cli.options import Number, rules_option, ruleset_option
from mookao.cli.organiser.client import Command
from mookao.cli.organiser.people import described
from mookao.cli.organiser.rosters import (
    TokenFile,
    dry_run_option,
    external_id_option,
    left_out_lines,
    preview,
    read_sheet,
    roster_options,
)
from mookao.cli.terminal import printable
from mookao.cli.tournament.client import TournamentClient, token_option, with_client
from mookao.cli.tournament.display import time_for_a_move
from mookao.competition.options import Options
from mookao.csv_out import Delimiter
from mookao.json_values import Json
from mookao.rules.game import DEFAULT_MAX_TIMEOUTS, DEFAULT_TURN_MS
from mookao.shapes import described_fields

_DEFAULTS = {"table_size": 4, "rounds": 3}  # for what the API requires

_bots_option = click.option(
    "--bot", "bots", multiple=True, type=click.Choice(list(HOUSE_BOTS)), help="A house bot. May be repeated."
)


def _tournament_options(command: Command) -> Command:
    """A flag for each of `Options`. The server checks their bounds."""
    for field in reversed(described_fields(Options)):
        name, default = field.name.replace("_", "-"), _DEFAULTS.get(field.name, field.default)
        flag = f"--{name}/--no-{name}" if default is True else f"--{name}"
        kind = click.Choice(field.choices) if field.choices else field.kind
        option = click.option(
            flag, type=kind, is_flag=kind is bool, default=default, help=field.about.description
        )
        command = option(command)
    return command


@click.command()
@click.argument("name")
@click.option("--club", metavar="ID", help="Hold it in this club, whose members keep their tokens.")
@click.option(
    "--members/--no-members",
    default=None,
    help="Enter all the club's members.  [default: unless there is a --roster, or --entry is open]",
)
@roster_options
@_bots_option
@ruleset_option
@rules_option
@_tournament_options
@click.option(
    "--turn-seconds", type=Number(0.1, 7 * 86400), default=DEFAULT_TURN_MS // 1000, help="For each turn."
)
@click.option("--max-timeouts", default=DEFAULT_MAX_TIMEOUTS, help="So many in a row resign the seat.")
@click.option("--listed", is_flag=True, help="Show it in the server's public list.")
@url_option
@token_option
def create(
    club: str | None,
    members: bool | None,
    roster: IO[bytes] | None,
    column: str | None,
    id_column: str | None,
    bots: tuple[str, ...],
    tokens: Path | None,
    delimiter: Delimiter,
    url: str | None,
    token: str | None,
    **settings: Any,
) -> None:
    """Create a tournament, and enter everyone on a roster or in a club.

    With no token, it registers you as an organiser, or with --club uses the club's kept token. It keeps that
    token for the other commands.
    """
    if members is not None and club is None:
        raise click.UsageError("--members and --no-members need --club.")
    sheet, file = read_sheet(roster, column, id_column), TokenFile(tokens, delimiter)
    if members is None:
        members = club is not None and not sheet and settings["entry"] != "open"
    if not settings["late_entry"]:
        del settings["late_entry"]  # which an older server would refuse
    client = TournamentClient(url or DEFAULT_URL, token)
    if club is not None:
        admin = ClubClient.find(club, url, token)
        client, settings["club_id"] = TournamentClient(admin.url, admin.token), admin.id
        client.whose_token = "a club admin's"
    elif not token:
        client.register("Organiser")
    made = client.create(settings)
    with client.deleting_on_failure():
        kept_in = None if token else client.save_token()
        lines = (
            _enter_players(client, lambda: sheet.upload(client), file, bool(club), bool(id_column))
            if sheet
            else file.unused()
        )
        lines += [_enter_all_members(client)] if members else []
        lines += [_enter_bots(client, bots)] if bots else []
    click.echo("\n".join([f"Created the tournament {client.id}", *lines, time_for_a_move(made)]))
    if kept_in:
        click.echo(f"Your own token and link, as its organiser, are kept in {printable(kept_in)}")
    click.echo(f"Anyone can watch at {printable(client.page)}")
    click.echo(f"When everyone is there: {client.hint('start')} --follow")


@click.command()
@with_client
@roster_options
@click.option("--name", help="One new player; in a club, the member of that name if there is one.")
@external_id_option
@click.option("--member", "members", multiple=True, help="Of its club: a name or an id. May be repeated.")
@click.option("--all-members", is_flag=True, help="But for admins, and those who are suspended.")
@_bots_option
@dry_run_option
def enter(
    client: TournamentClient,
    roster: IO[bytes] | None,
    column: str | None,
    id_column: str | None,
    tokens: Path | None,
    delimiter: Delimiter,
    name: str | None,
    external_id: str | None,
    members: tuple[str, ...],
    all_members: bool,
    bots: tuple[str, ...],
    dry_run: bool,
) -> None:
    """Enter more players, members or house bots.

    After the start, they play from the next round. A knockout refuses then, and so does the last round.
    """
    if (roster and name is not None) or not (roster or name is not None or members or all_members or bots):
        raise click.UsageError("Give --roster or --name, or --member, --all-members or --bot.")
    if external_id is not None and name is None:
        raise click.UsageError("--external-id needs --name. A roster takes --id-column.")
    if dry_run and (not roster or members or all_members or bots):
        raise click.UsageError("--dry-run is for a --roster alone.")
    sheet, file = read_sheet(roster, column, id_column), TokenFile(tokens, delimiter)
    if sheet and dry_run:
        preview(client, sheet, "enter")
        return
    before = client.ask("GET", "")
    if (members or all_members) and not before.get("club_id"):
        raise click.ClickException("This tournament belongs to no club, so it has no members to enter.")
    club = ClubClient(client.url, client.token, before.get("club_id") or "")
    chosen = [club.member(wanted) for wanted in members]  # first, so that a mistyped name enters nobody

    def send() -> Json:
        one = {"name": name} | ({} if external_id is None else {"external_id": external_id})
        return sheet.upload(client) if sheet else {"items": [client.ask("POST", "/entrants", json=one)]}

    lines = file.unused()
    if sheet or name is not None:
        lines = _enter_players(client, send, file, bool(club.id), bool(id_column or external_id))
    for line in lines:
        click.echo(line)
    for member in chosen:
        click.echo(_enter_member(client, member))
    if all_members:
        click.echo(_enter_all_members(client))
    if bots:
        click.echo(_enter_bots(client, bots))
    if before["started_at"] and client.ask("GET", "")["entrant_count"] > before["entrant_count"]:
        click.echo("It has started, so they play from the next round.")


def _enter_players(
    client: TournamentClient, send: Callable[[], Json], file: TokenFile, in_club: bool, with_ids: bool
) -> list[str]:
    """Returns the lines to print."""
    answer, path = file.fill(client, send, with_ids)
    new = sum(bool(entrant["token"]) for entrant in answer["items"])
    known, lines = len(answer["items"]) - new, []
    if known or not new:
        lines.append(f"Members entered: {known:,}." + " They keep their tokens." * bool(known))
    if path:
        who = "New members" if in_club else "Players"
        lines.append(f"{who} entered: {new:,}. Hand each their own line of {printable(path)}")
    return lines + ([] if path else file.unused()) + left_out_lines(answer)


def _enter_member(client: TournamentClient, member: Json) -> str:
    response = client.send("POST", "/entrants", json={"player_id": member["player_id"]})
    client.read(response)
    return f"{described(member)} {'is entered' if response.status_code == 201 else 'was entered already'}."


def _enter_all_members(client: TournamentClient) -> str:
    entered = client.ask("POST", "/entrants", json={"all_members": True})["items"]
    return f"Members entered: {len(entered):,}. Admins and suspended members are left out."


def _enter_bots(client: TournamentClient, bots: Sequence[str]) -> str:
    for bot in bots:
        client.ask("POST", "/entrants", json={"bot": bot})
    return f"House bots entered: {len(bots):,}"
