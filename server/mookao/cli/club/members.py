"""A club's members: listing them, ranking them, and what an admin does to one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from mookao.cli.files import csv_option, delimiter_option, save_file
from mookao.cli.options import ruleset_option
from mookao.cli.organiser.display import last_seen
from mookao.cli.organiser.people import described, find_member
from mookao.cli.organiser.target import Target, with_club
from mookao.cli.terminal import printable, show, table_of
from mookao.csv_out import Delimiter, write_csv
from mookao_sdk.types import Leader

_MEMBER_COLUMNS = (
    "name",
    "external_id",
    "role",
    "suspended",
    "joined_at",
    "last_seen_at",
    "token_replaced_at",
    "player_id",
)
_LEADER_COLUMNS = ("rank", "name", "external_id", "rating", "mu", "sigma", "games", "player_id")


@click.command()
@with_club
@csv_option
@delimiter_option
def members(club: Target, path: Path | None, delimiter: Delimiter) -> None:
    """List the members, and when each was last seen."""
    found = list(club.client.list_members(club.id))
    if path:
        numeric = [{**member, "suspended": int(member["suspended"])} for member in found]
        _save(path, "members", _MEMBER_COLUMNS, numeric, delimiter)
        return
    rows = (
        (
            m["name"],
            m.get("external_id"),
            "suspended" if m["suspended"] else m["role"],
            last_seen(m),
            m["player_id"],
        )
        for m in found
    )
    show(table_of(("Name", "External id", "Role", "Last seen (UTC)", "Id"), rows))


@click.command()
@with_club
@ruleset_option
@csv_option
@delimiter_option
def leaderboard(club: Target, ruleset: str, path: Path | None, delimiter: Delimiter) -> None:
    """Show the club's own ratings, from its matchmaking and its rated tournaments."""
    found = list(club.client.get_leaderboard(ruleset, club_id=club.id))
    show_leaders(found, path, delimiter, is_in_club=True)
    if not found:
        click.echo(f"Nobody is rated in {ruleset} yet. --ruleset chooses the game.")


def show_leaders(found: list[Leader], path: Path | None, delimiter: Delimiter, is_in_club: bool) -> None:
    """Prints a leaderboard, or saves it. Only a club's has external ids."""
    if path:
        columns = [column for column in _LEADER_COLUMNS if is_in_club or column != "external_id"]
        _save(path, "leaderboard", columns, found, delimiter)
    elif found:
        rows = ((r["rank"], r["name"], r.get("external_id"), f"{r['rating']:.1f}", r["games"]) for r in found)
        show(table_of(("Rank", "Name", "External id", "Rating", "Games"), rows))


@click.command()
@with_club
@click.argument("member")
def suspend(club: Target, member: str) -> None:
    """Keep MEMBER out of the club's games.

    It is withdrawn from the club's tournaments. Its rated, tournament and ladder games are aborted.
    """
    changed = _change(club, member, suspended=True)
    click.echo(f"{changed} is suspended, and out of the club's tournaments and games.")


@click.command()
@with_club
@click.argument("member")
def unsuspend(club: Target, member: str) -> None:
    """Let MEMBER play again."""
    changed = _change(club, member, suspended=False)
    click.echo(f"{changed} may play again. `tournament reinstate` returns it to a tournament that it was in.")


@click.command()
@with_club
@click.argument("member")
def promote(club: Target, member: str) -> None:
    """Make MEMBER an admin."""
    click.echo(f"{_change(club, member, role='admin')} is an admin.")


@click.command()
@with_club
@click.argument("member")
def demote(club: Target, member: str) -> None:
    """Make the admin MEMBER an ordinary member."""
    click.echo(f"{_change(club, member, role='member')} is an ordinary member.")


@click.command("set")
@with_club
@click.argument("member")
@click.option("--name", help="In this club and its tournaments alone.")
@click.option("--external-id", help="Your own id for it, such as a student number. '' removes it.")
def set_member(club: Target, member: str, name: str | None, external_id: str | None) -> None:
    """Change the name or the external id of MEMBER."""
    if name is None and external_id is None:
        raise click.UsageError("Give --name or --external-id.")
    click.echo(f"The member is now {_change(club, member, name=name, external_id=external_id)}.")


@click.command()
@with_club
@click.argument("member")
@click.option("--yes", is_flag=True, help="Don't ask first.")
def remove(club: Target, member: str, yes: bool) -> None:
    """Take MEMBER out of the club.

    It is taken out of play as by `suspend`. Its results stay, and the bots that it handed in are deleted.
    """
    found = find_member(club, member)
    if not yes:
        loss = "It leaves the club's tournaments and unfinished ladders, and its bots are deleted for good."
        click.confirm(f"{loss} Remove {described(found)}?", abort=True)
    club.client.remove_member(club.id, found["player_id"])
    click.echo(
        f"{described(found)} is no longer a member. Its player's id is {printable(found['player_id'])}"
    )


@click.command("new-token")
@with_club
@click.argument("member")
def new_token(club: Target, member: str) -> None:
    """Replace the lost token of MEMBER, if it was made for this club.

    The old one stops working, and the member can see when it was replaced.
    """
    found = find_member(club, member)
    club.replace_token_of(described(found), found["player_id"])


def _change(club: Target, wanted: str, **changes: Any) -> str:
    return described(club.client.update_member(club.id, find_member(club, wanted)["player_id"], **changes))


def _save(
    path: Path, what: str, columns: Sequence[str], rows: Sequence[Mapping[str, Any]], delimiter: Delimiter
) -> None:
    save_file(path, write_csv(columns, ([row.get(column) for column in columns] for row in rows), delimiter))
    click.echo(f"Saved the {what} in {printable(path)}")
    if rows and "external_id" in columns and "external_id" not in rows[0]:
        click.echo("Warning: external_id is empty, since only an admin sees it.", err=True)


COMMANDS = [members, leaderboard, suspend, unsuspend, promote, demote, set_member, remove, new_token]
