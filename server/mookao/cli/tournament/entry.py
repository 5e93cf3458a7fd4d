"""`mookao tournament create` and `enter`."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import connect, register, url_option
from mookao.cli.organiser.people import described, find_member
from mookao.cli.organiser.rosters import (
    People,
    RosterFile,
    TokenFile,
    dry_run_option,
    external_id_option,
    left_out_lines,
    preview,
    roster_options,
)
from mookao.cli.organiser.target import TOKEN_OPTIONS, Target, find, with_tournament
from mookao.cli.terminal import printable
from mookao.cli.tournament.display import how_it_starts, time_for_a_move
from mookao.cli.tournament.settings import new_settings, settings_options
from mookao_sdk.types import Entered, Member

_bots_option = click.option(
    "--bot", "bots", multiple=True, type=click.Choice(list(HOUSE_BOTS)), help="A house bot. May be repeated."
)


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
@settings_options(is_new=True)
@url_option
@TOKEN_OPTIONS["tournament"]
def create(
    name: str,
    club: str | None,
    members: bool | None,
    roster: RosterFile | None,
    token_file: TokenFile,
    bots: tuple[str, ...],
    url: str | None,
    token: str | None,
    **flags: Any,
) -> None:
    """Create a tournament, and enter everyone on a roster or in a club.

    With no token, it registers you as an organiser, or with --club uses the club's kept token. It keeps that
    token for the other commands.
    """
    if members is not None and club is None:
        raise click.UsageError("--members and --no-members need --club.")
    if members is None:
        members = club is not None and not roster and flags["entry"] != "open"
    if club is None:
        settings = new_settings(flags, client := connect(url, token))  # first, so a mistake registers nobody
        client = client if token else register(url, "Organiser")
    else:
        admin = find("club", club, url, token)
        client, settings = admin.client, new_settings(flags, admin.client) | {"club_id": admin.id}
        click.get_current_context().meta["whose_token"] = "a club admin's"
    made = client.create_tournament(name, **settings)
    cup = Target("tournament", made["id"], client)
    cup.warn(made["warnings"])
    with cup.undone_on_failure(client.cancel_tournament):
        kept_in = None if token else cup.save_token()
        lines = token_file.unused()
        if roster:
            with_ids = bool(roster.how["id_column"])
            lines = _enter_players(cup, lambda: roster.upload(cup), token_file, bool(club), with_ids)
        lines += [_enter_all_members(cup)] if members else []
        lines += [_enter_bots(cup, bots)] if bots else []
    click.echo("\n".join([f"Created the tournament {cup.id}", *lines, time_for_a_move(made)]))
    if kept_in:
        click.echo(f"Your own token and link, as its organiser, are kept in {printable(kept_in)}")
    click.echo(f"Anyone can watch at {printable(cup.page)}")
    click.echo(how_it_starts(cup, made))
    cup.warn_if_no_host()


@click.command()
@with_tournament
@roster_options
@click.option("--name", help="One new player; in a club, the member of that name if there is one.")
@external_id_option
@click.option("--member", "members", multiple=True, help="Of its club: a name or an id. May be repeated.")
@click.option("--all-members", is_flag=True, help="But for admins, and those who are suspended.")
@_bots_option
@dry_run_option
def enter(
    cup: Target,
    roster: RosterFile | None,
    token_file: TokenFile,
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
    if roster and dry_run:
        preview(cup, roster, "enter")
        return
    before = cup.client.get_tournament(cup.id)
    if (members or all_members) and not before["club_id"]:
        raise click.ClickException("This tournament belongs to no club, so it has no members to enter.")
    club = Target("club", before["club_id"] or "", cup.client)
    chosen = [find_member(club, wanted) for wanted in members]  # first, so that a mistyped name enters nobody

    def send() -> People:
        return roster.upload(cup) if roster else [_enter(cup, name=name, external_id=external_id)]

    lines = token_file.unused()
    if roster or name is not None:
        with_ids = bool(roster.how["id_column"] if roster else external_id)
        lines = _enter_players(cup, send, token_file, bool(club.id), with_ids)
    for line in lines:
        click.echo(line)
    if chosen:
        _enter_members(cup, chosen)
    if all_members:
        click.echo(_enter_all_members(cup))
    if bots:
        click.echo(_enter_bots(cup, bots))
    if before["started_at"] and cup.client.get_tournament(cup.id)["entrant_count"] > before["entrant_count"]:
        click.echo("It has started, so they play from the next round.")


def _enter(cup: Target, **who: Any) -> Entered:
    entrant: Entered = cup.client.add_entrant(cup.id, **who)
    cup.warn(entrant["warnings"])
    return entrant


def _enter_players(
    cup: Target, send: Callable[[], People], file: TokenFile, in_club: bool, with_ids: bool
) -> list[str]:
    """Calls `send`, saves the new players' tokens, and returns the lines to print."""
    people, path = file.fill(cup, send, with_ids)
    new = sum(bool(entrant["token"]) for entrant in people)
    known, lines = len(people) - new, []
    if known or not new:
        lines.append(
            f"{'Members' if in_club else 'Players'} entered: {known:,}."
            + " They keep their tokens." * bool(known)
        )
    if path:
        who = "New members" if in_club else "Players"
        lines.append(f"{who} entered: {new:,}. Hand each their own line of {printable(path)}")
    return lines + ([] if path else file.unused()) + left_out_lines(people)


def _enter_members(cup: Target, members: Sequence[Member]) -> None:
    entered = {one["player_id"] for one in cup.client.list_entrants(cup.id) if one["status"] == "active"}
    for member in members:
        player_id = _enter(cup, player_id=member["player_id"])["player_id"]
        click.echo(f"{described(member)} {'was entered already' if player_id in entered else 'is entered'}.")
        entered.add(player_id)


def _enter_all_members(cup: Target) -> str:
    entered = cup.client.add_entrant(cup.id, all_members=True)
    return f"Members entered: {len(entered):,}. Admins and suspended members are left out."


def _enter_bots(cup: Target, bots: Sequence[str]) -> str:
    for bot in bots:
        _enter(cup, bot=bot)
    return f"House bots entered: {len(bots):,}"
