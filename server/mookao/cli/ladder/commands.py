"""`mookao ladder`: an admin's commands. They use the public API, so the server can be anywhere."""

import time
from pathlib import Path
from typing import Any

import click

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import Command, url_option
from mookao.cli.files import csv_option, delimiter_name, delimiter_option, save_file
from mookao.cli.lab.league_tables import print_crosstable
from mookao.cli.ladder.demo import demo
from mookao.cli.ladder.display import ERASED, standings_table, summary, time_allowed, versions_table
from mookao.cli.options import Number, rules_option, ruleset_option
from mookao.cli.organiser.display import save_standings
from mookao.cli.organiser.people import described, find_on_ladder
from mookao.cli.organiser.target import TOKEN_OPTIONS, Target, find, with_club, with_ladder
from mookao.cli.organiser.times import read_deadline
from mookao.cli.program import program
from mookao.cli.terminal import printable, show
from mookao.competition.ladder_seating import LIMITS
from mookao.csv_out import Delimiter, write_csv
from mookao_sdk.retries import FOR_EVER
from mookao_sdk.types import Ladder

_POLL_SECONDS = 0.5
_USUAL_WAIT_SECONDS = 15


@click.group(commands=[demo])
def ladder() -> None:
    """Run a ladder: a club's standing competition, which keeps seating the bots that are online.

    ID is the ladder's id, as `create` prints it, or a link to it. ENTRANT is a name, an external id or a
    player's id. `mookao host` plays the bots that members hand in.
    """


def _changeable(command: Command) -> Command:
    """Adds the flags that `create` and `set` share. The server checks their bounds, and has the defaults."""
    about = 'When it finishes: "2027-01-31 20:00", a date for the end of that day, or never.'
    command = click.option("--ends-at", type=read_deadline, metavar="TIME", help=about)(command)
    about = "Whether to seat only bots that were handed in. A new ladder seats others too."
    command = click.option("--hosted-only/--no-hosted-only", default=None, help=about)(command)
    for name, limit in reversed(LIMITS.items()):
        about = f"{limit.description} A new ladder has {limit.default}."
        command = click.option(f"--{name.replace('_', '-')}", type=int, help=about)(command)
    return command


@ladder.command()
@click.argument("name")
@click.option("--club", metavar="ID", required=True, help="The club whose members may enter.")
@ruleset_option
@rules_option
@click.option("--table-size", default=2, help="Seats in each game.")
@click.option("--turn-seconds", type=Number(0.1, 3600), default=10, help="For each move.")
@click.option(
    "--game-seconds",
    type=Number(0.1, 86400),
    help="For all of a bot's moves in one game.  [default: no limit]",
)
@click.option(
    "--bot",
    "house_bots",
    multiple=True,
    type=click.Choice(list(HOUSE_BOTS)),
    default=["greedy"],
    help="A house bot. May be repeated. The first is always rated 1500.",
)
@_changeable
@url_option
@TOKEN_OPTIONS["ladder"]
def create(club: str, url: str | None, token: str | None, **settings: Any) -> None:
    """Create a ladder in a club. It is running at once."""
    admin = find("club", club, url, token)
    made = admin.client.create_ladder(admin.id, **settings)
    its_club = admin.client.get_club(admin.id)
    target = Target("ladder", made["id"], admin.client)
    lines = (
        f"Created the ladder {target.id}",
        summary(made),
        time_allowed(made),
        f"Its page, for members: {target.page}",
        f"Members hand bots in with: mookao-bot submit bot.py --url {admin.public_url} --token ITS_TOKEN",
        "The club's host is running, and will play them."
        if its_club["host_online"]
        else admin.how_to_host(its_club),
    )
    click.echo("\n".join(map(printable, lines)))
    admin.warn_if_no_host()


@ladder.command("list")
@with_club
def list_ladders(club: Target) -> None:
    """List the ladders of the club with this ID."""
    lines = [f"{printable(one['id'])}  {summary(one)}" for one in club.client.list_ladders(club.id)]
    click.echo("\n".join(lines) or "The club has no ladders.")


@ladder.command()
@with_ladder
@csv_option
@delimiter_option
def standings(target: Target, path: Path | None, delimiter: Delimiter) -> None:
    """Show each entrant's current version. The CSV has every member, and for an admin their external ids."""
    found = target.client.get_ladder(target.id)
    click.echo(f"{summary(found)}\n{time_allowed(found)}")
    rows = list(target.client.list_ladder_standings(target.id))
    if path:
        sheet = target.client.get_ladder_standings_csv(target.id, delimiter=delimiter_name(delimiter))
        save_standings(sheet, path, is_in_club=True)
    else:
        show(standings_table(rows, found["status"] == "finished"))
    if unranked := sum(row["rank"] is None for row in rows if row["player_id"]):
        click.echo(f"With no rank, for lack of {found['games_per_version']:,} games: {unranked:,}.")
    if path and not found["final"]:
        click.echo(f"They may still change. For final ones, first run: {program()} ladder finish {target.id}")


@ladder.command()
@with_ladder
@csv_option
@delimiter_option
def crosstable(target: Target, path: Path | None, delimiter: Delimiter) -> None:
    """Show each entrant's score against each other."""
    rows = list(target.client.list_crosstable(target.id))
    against = [{one["player_id"] or one["bot"]: one["score"] for one in row["opponents"]} for row in rows]
    scores = [[own.get(row["player_id"] or row["bot"]) for row in rows] for own in against]
    names = [row["name"] or ERASED for row in rows]
    if path:
        save_file(
            path, write_csv(["", *names], ([n, *s] for n, s in zip(names, scores, strict=True)), delimiter)
        )
        click.echo(f"Saved the cross-table in {printable(path)}")
    elif not print_crosstable({"names": names, "scores": scores}):
        click.echo("--csv FILE saves all of it.")


@ladder.command()
@with_ladder
@click.argument("entrant")
def versions(target: Target, entrant: str) -> None:
    """Show every version of ENTRANT."""
    player_id = str(find_on_ladder(target, entrant)["player_id"])
    show(versions_table(target.client.list_versions(target.id, player_id)))


@ladder.command()
@with_ladder
@click.argument("entrant")
def withdraw(target: Target, entrant: str) -> None:
    """Take ENTRANT off the ladder, until it enters again or hands in another bot."""
    found = find_on_ladder(target, entrant)
    target.client.leave_ladder(target.id, str(found["player_id"]))
    click.echo(f"{described(found)} is off the ladder.")


@ladder.command("set")
@with_ladder
@click.option("--name")
@_changeable
def set_ladder(target: Target, **changes: Any) -> None:
    """Change its name, its end or its limits."""
    if all(value is None for value in changes.values()):
        raise click.UsageError("Give something to change.")
    _change(target, **changes)


@ladder.command()
@with_ladder
def pause(target: Target) -> None:
    """Start no new games. Those under way go on."""
    _change(target, status="paused")


@ladder.command()
@with_ladder
def resume(target: Target) -> None:
    """Go on after a pause, or after `finish`."""
    _change(target, status="running")


@ladder.command()
@with_ladder
def finish(target: Target) -> None:
    """Take no new versions, start no new games, and wait until the standings are final.

    The games under way are played out and counted first. The standings and games are kept.
    """
    found = target.client.update_ladder(target.id, status="finished")
    click.echo(f"{summary(found)}\n" * (not found["final"]), nl=False)
    target.warn_if_no_host()
    target.client.retry_seconds = FOR_EVER
    explain_at = time.monotonic() + _USUAL_WAIT_SECONDS
    while found["status"] == "finished" and not found["final"]:
        if time.monotonic() > explain_at:
            click.echo(f"Still waiting for {_what_is_left(found)}. Ctrl-C stops only the waiting.", err=True)
            target.warn_if_no_host()
            explain_at = time.monotonic() + _USUAL_WAIT_SECONDS
        time.sleep(_POLL_SECONDS)
        found = target.client.get_ladder(target.id)
    if not found["final"]:
        raise click.ClickException(f"Somebody has set the ladder {printable(found['status'])} again.")
    click.echo(summary(found))


@ladder.command()
@with_ladder
@click.confirmation_option(
    prompt="Its games and ratings go with it, for good. `finish` keeps them. Delete it?"
)
def delete(target: Target) -> None:
    """Delete the ladder, with its games and ratings."""
    target.client.delete_ladder(target.id)
    click.echo("The ladder is deleted.")


def _what_is_left(found: Ladder) -> str:
    if found["games_playing"]:
        return f"the games under way ({found['games_playing']:,})"
    return "the last games to be counted, which needs the server's worker and its database"


def _change(target: Target, **changes: Any) -> None:
    click.echo(summary(target.client.update_ladder(target.id, **changes)))
