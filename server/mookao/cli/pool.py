"""`mookao pool`: a club admin's or the operator's commands, through the public API."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import Command, connect, token_option, url_option
from mookao.cli.club.members import show_leaders
from mookao.cli.files import csv_option, delimiter_option
from mookao.cli.options import TURN_SECONDS, rules_option, ruleset_option
from mookao.cli.organiser.target import find, saved_club_of
from mookao.cli.organiser.times import local_time, read_deadline, read_start
from mookao.cli.terminal import printable
from mookao.csv_out import Delimiter
from mookao_sdk import Client
from mookao_sdk.types import Pool

_token_option = token_option("a club admin's, a member's or the operator's")
_club_option = click.option("--club", metavar="ID", help="The club.  [default: none, for the public pools]")


@click.group()
def pool() -> None:
    """Run a pool: a standing queue for rated games, with its own rules and leaderboard.

    A season is a pool with an end. ID is the pool's id, as `create` and `list` print it.
    """


def _with_pool(command: Callable[..., None]) -> Command:
    """Gives a command ID, --url and --token. A club's pool uses the token that was kept for the club."""

    @click.argument("pool_id", metavar="ID")
    @url_option
    @_token_option
    @wraps(command)
    def run(pool_id: str, url: str | None, token: str | None, **more: Any) -> None:
        club = None if token else saved_club_of(lambda at: at.get_pool(pool_id)["club_id"], url)
        command(club.client if club else connect(url, token), pool_id, **more)

    return run


def _read_start(given: str) -> str:
    """A date alone is the start of that day."""
    text = given.strip()
    return read_start(f"{text} 00:00" if len(text) == len("2027-01-31") else text, None)


def _changeable(command: Command) -> Command:
    """Adds the flags that `create` and `set` share. The server checks their bounds, and has the defaults."""
    flags = (
        rules_option,
        click.option("--table-size", type=int, help="The only size of its tables. Otherwise players choose."),
        click.option("--turn-seconds", type=TURN_SECONDS, help="For each move. A new pool has 120."),
        click.option(
            "--stand-in",
            type=click.Choice([*HOUSE_BOTS, "none"]),
            help="The house bot that moves for a player whose clock has run out.",
        ),
        click.option("--players", type=click.Choice(["anyone", "humans", "bots"]), help="Who may queue."),
        click.option("--starts-at", type=_read_start, metavar="TIME", help='"2027-01-01 18:00", or a date.'),
        click.option("--ends-at", type=read_deadline, metavar="TIME", help="Likewise, or never."),
    )
    for flag in reversed(flags):
        command = flag(command)
    return command


@pool.command()
@click.argument("name")
@_club_option
@ruleset_option
@_changeable
@url_option
@_token_option
def create(club: str | None, url: str | None, token: str | None, **flags: Any) -> None:
    """Create a pool. A club's admins make its pools, and the operator the public ones."""
    client, club_id = _reach(club, url, token)
    whose = "a club admin's" if club else "--club, or for a public pool the operator's"
    click.get_current_context().meta["whose_token"] = whose
    flags["stand_in"] = None if flags["stand_in"] == "none" else flags["stand_in"]
    made = client.create_pool(club_id=club_id, **flags)
    click.echo(f"Created the pool {printable(made['id'])}\n{_summary(made)}")


@pool.command("list")
@_club_option
@url_option
@_token_option
def list_pools(club: str | None, url: str | None, token: str | None) -> None:
    """List the public pools, or a club's."""
    client, club_id = _reach(club, url, token)
    for found in client.list_pools(club_id=club_id):
        click.echo(f"{printable(found['id'])}  {_summary(found)}")


@pool.command()
@_with_pool
@csv_option
@delimiter_option
def leaderboard(client: Client, pool_id: str, path: Path | None, delimiter: Delimiter) -> None:
    """Show the pool's ratings."""
    found = client.get_pool(pool_id)  # first, so that the rows of one that says it is final are so
    click.echo(_summary(found))
    leaders = list(client.get_pool_leaderboard(pool_id))
    show_leaders(leaders, path, delimiter, is_in_club=bool(found["club_id"]))
    if not leaders:
        click.echo("Nobody is rated in it yet.")


@pool.command("set")
@_with_pool
@click.option("--name")
@_changeable
def set_pool(client: Client, pool_id: str, **flags: Any) -> None:
    """Change the pool. --rules replaces all its rules."""
    flags["stand_in"] = "" if flags["stand_in"] == "none" else flags["stand_in"]
    flags["rules"] = flags["rules"] or None
    if all(value is None for value in flags.values()):
        raise click.UsageError("Say what to change.")
    click.echo(_summary(client.update_pool(pool_id, **flags)))


@pool.command()
@_with_pool
@click.confirmation_option(prompt="It can't be opened again. End it?")
def end(client: Client, pool_id: str) -> None:
    """End the season now. Its games under way still count."""
    click.echo(_summary(client.update_pool(pool_id, ends_at="now")))


@pool.command()
@_with_pool
@click.confirmation_option(prompt="Its ratings go with it, for good. `end` keeps them. Delete it?")
def delete(client: Client, pool_id: str) -> None:
    """Delete the pool, with its ratings."""
    client.get_pool(pool_id)  # the SDK takes a pool that isn't there for deleted, even if its id is mistyped
    client.delete_pool(pool_id)
    click.echo("The pool is deleted.")


def _reach(club: str | None, url: str | None, token: str | None) -> tuple[Client, str | None]:
    if club is None:
        return connect(url, token), None
    target = find("club", club, url, token)
    return target.client, target.id


def _summary(found: Pool) -> str:
    starts_at, ends_at = found["starts_at"], found["ends_at"]
    if found["status"] == "ended":
        state = (
            "ended, and final" if found["final"] else "ended, but not final until its last games are rated"
        )
    elif found["status"] == "upcoming" and starts_at:
        state = f"opens at {local_time(starts_at)}"
    else:
        state = f"open until {local_time(ends_at)}" if ends_at else "open"
    terms = f"{found['ruleset']}, {found['turn_seconds']:g} s a move, for {found['players']}"
    return printable(
        f"{found['name']}: {terms}; {state}; {found['waiting']:,} waiting, {found['playing']:,} playing"
    )
