"""`mookao club`: an admin's commands. They use the public API, so the server can be anywhere."""

from collections.abc import Iterable
from itertools import chain, islice

import click

from mookao.cli.client import connect, explain, url_option
from mookao.cli.club import members, submissions
from mookao.cli.club.hosting_here import host_here
from mookao.cli.club.joining import add, create, invite, join
from mookao.cli.organiser.display import summary
from mookao.cli.organiser.people import as_admin
from mookao.cli.organiser.target import TOKEN_OPTIONS, Target, all_saved, with_club
from mookao.cli.terminal import counted, printable
from mookao_sdk import MookaoError, NotFound
from mookao_sdk.types import Club

_MOST_COUNTED = 1000


@click.group(commands=[create, add, invite, join, host_here, *members.COMMANDS, *submissions.COMMANDS])
def club() -> None:
    """Run a club: a class or a league whose members keep one token from event to event.

    ID is the club's id, as `create` prints it, or a link to it. MEMBER is a name, an external id or a
    player's id. `mookao tournament create --club ID` holds a tournament in it, and `mookao ladder create`
    a ladder.
    """


@club.command("list")
@url_option
@TOKEN_OPTIONS["club"]
def list_clubs(url: str | None, token: str | None) -> None:
    """List a token's clubs, or else those that were created here."""
    if token:
        client = connect(url, token)
        found = list(client.list_clubs())
        lines = list(map(_line, found))
        targets = [Target("club", one["id"], client) for one in found if one.get("needs_host")]
    else:
        targets = all_saved("club", url)
        lines = list(filter(None, map(_saved_line, targets)))
    click.echo(
        "\n".join(lines) or ("This player is in no club." if token else "No club's token is kept here.")
    )
    for target in targets:
        target.warn_if_no_host()


@club.command()
@with_club
def show(target: Target) -> None:
    """Show the club and its tournaments."""
    shown = target.client.get_club(target.id)
    click.echo(f"{_line(shown)}\nIts page: {printable(target.page)}")
    if shown.get("host_here"):
        click.echo("The server itself hosts its bots.")
    found = target.client.list_tournaments(club_id=target.id)
    lines = [f"  {printable(one['id'])}  {summary(one)}" for one in found]
    click.echo("\n".join(["Its tournaments:", *lines]) if lines else "It has no tournaments.")


@club.command()
@with_club
@click.argument("name")
def rename(target: Target, name: str) -> None:
    """Give the club another NAME."""
    click.echo(_line(target.client.update_club(target.id, name=name)))


@club.command()
@with_club
@click.option("--yes", is_flag=True, help="Don't ask first.")
def delete(target: Target, yes: bool) -> None:
    """Delete the club, with its games, tournaments, ratings and the players made for it."""
    client, found = target.client, as_admin(target)
    tournaments = list(target.client.list_tournaments(club_id=target.id))
    unfinished = sum(one["status"] not in ("finished", "cancelled") for one in tournaments)
    live = (client.list_games(club_id=target.id, status=status) for status in ("waiting", "playing"))
    made = sum(member["made_for_club"] for member in client.list_members(target.id))
    click.echo(
        f"Deleting {printable(found['name'])} can't be undone. With it go:\n"
        f"  Tournaments, with their standings and archives: {len(tournaments):,} ({unfinished:,} not over)\n"
        f"  Games under way or waiting, which are aborted: {_count(chain(*live))}\n"
        f"  Ended games: {_count(client.list_history(club_id=target.id, page_size=100))}\n"
        "  Its pools and leaderboards, its ladders, and the bots that were handed in\n"
        f"  Memberships, with their external ids: {found['member_count']:,}\n"
        f"  Players that were made for the club, with their tokens: {made:,}\n"
        "Such a player stays if it is in another club, or a game or tournament elsewhere needs it."
    )
    if not yes:
        click.confirm("Delete it?", abort=True)
    client.delete_club(target.id)
    click.echo("The club is deleted.")


def _line(found: Club) -> str:
    you = "suspended" if found["suspended"] else found["role"] or "operator"
    size = counted(found["member_count"], "member")
    return printable(f"{found['id']}  {found['name']}: {size} (you: {you})")


def _saved_line(target: Target) -> str | None:
    try:
        return _line(target.client.get_club(target.id))
    except NotFound:  # deleted, but its admin's token may still serve elsewhere, so the file stays
        return None
    except MookaoError as error:
        return f"{printable(target.id)}  {explain(error)}"


def _count(items: Iterable[object]) -> str:
    count = sum(1 for _ in islice(items, _MOST_COUNTED + 1))
    return f"over {_MOST_COUNTED:,}" if count > _MOST_COUNTED else f"{count:,}"
