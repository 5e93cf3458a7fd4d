"""`mookao ladder`: an admin's commands. They use the public API, so the server can be anywhere."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import ServerUnavailable, url_option
from mookao.cli.club.client import ClubClient
from mookao.cli.files import csv_option, delimiter_option, new_file
from mookao.cli.lab.league_tables import print_crosstable
from mookao.cli.ladder.client import LadderClient, with_client
from mookao.cli.ladder.demo import demo
from mookao.cli.ladder.display import ERASED, standings_table, summary, versions_table
from mookao.cli.options import Number, rules_option, ruleset_option
from mookao.cli.organiser.client import Command, program
from mookao.cli.organiser.display import show
from mookao.cli.organiser.people import described
from mookao.cli.organiser.times import read_deadline
from mookao.cli.terminal import printable
from mookao.competition.ladder_seating import LIMITS
from mookao.csv_out import Delimiter, write_csv
from mookao.json_values import Json

_POLL_SECONDS = 0.5
_USUAL_WAIT_SECONDS = 15


@click.group(commands=[demo])
def ladder() -> None:
    """Run a ladder: a club's standing competition, which keeps seating the bots that are online.

    ID is the ladder's id, as `create` prints it, or a link to it. ENTRANT is a name, an external id or a
    player's id. `mookao host` plays the bots that members hand in.
    """


def _changeable(command: Command) -> Command:
    """The server checks their bounds, and has their defaults."""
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
    "--bot",
    "house_bots",
    multiple=True,
    type=click.Choice(list(HOUSE_BOTS)),
    default=["greedy"],
    help="A house bot. May be repeated. The first is always rated 1500.",
)
@_changeable
@url_option
@LadderClient.token_option
def create(club: str, url: str | None, token: str | None, **settings: Any) -> None:
    """Create a ladder in a club. It is running at once."""
    admin = ClubClient.find(club, url, token)
    client = LadderClient(admin.url, admin.token)
    made = client.create(settings | {"club_id": admin.id})
    lines = (
        f"Created the ladder {client.id}",
        summary(made),
        f"Its page, for members: {client.page}",
        f"To play the bots that are handed in: {program()} host --club {admin.id}{admin.where()}",
        f"A member hands one in with: mookao-bot submit bot.py --url {admin.public_url} --token ITS_TOKEN",
    )
    click.echo("\n".join(map(printable, lines)))


@ladder.command("list")
@ClubClient.passed_to
def list_ladders(client: ClubClient) -> None:
    """List the ladders of the club with this ID."""
    lines = [
        f"{printable(one['id'])}  {summary(one)}" for one in client.items("/v1/ladders", club_id=client.id)
    ]
    click.echo("\n".join(lines) or "The club has no ladders.")


@ladder.command()
@with_client
@csv_option
@delimiter_option
def standings(client: LadderClient, path: Path | None, delimiter: Delimiter) -> None:
    """Show each entrant's current version. The CSV has every member, and for an admin their external ids."""
    found = client.ask("GET", "")
    click.echo(summary(found))
    rows = list(client.items("/standings"))
    if path:
        client.save_standings(path, delimiter, is_in_club=True)
    else:
        show(standings_table(rows, found["status"] == "finished"))
    if unranked := sum(row["rank"] is None for row in rows if row["player_id"]):
        click.echo(f"With no rank, for lack of {found['games_per_version']:,} games: {unranked:,}.")
    if path and not found["final"]:
        click.echo(f"They may still change. For final ones, first run: {program()} ladder finish {client.id}")


@ladder.command()
@with_client
@csv_option
@delimiter_option
def crosstable(client: LadderClient, path: Path | None, delimiter: Delimiter) -> None:
    """Show each entrant's score against each other."""
    rows = list(client.items("/crosstable"))
    against = [{one["player_id"] or one["bot"]: one["score"] for one in row["opponents"]} for row in rows]
    scores = [[own.get(row["player_id"] or row["bot"]) for row in rows] for own in against]
    names = [row["name"] or ERASED for row in rows]
    if path:
        with new_file(path) as file:
            file.write(
                write_csv(["", *names], ([n, *s] for n, s in zip(names, scores, strict=True)), delimiter)
            )
        click.echo(f"Saved the cross-table in {printable(path)}")
    elif not print_crosstable({"names": names, "scores": scores}):
        click.echo("--csv FILE saves all of it.")


@ladder.command()
@with_client
@click.argument("entrant")
def versions(client: LadderClient, entrant: str) -> None:
    """Show every version of ENTRANT."""
    show(versions_table(client.items(f"/entrants/{client.entrant(entrant)['player_id']}/versions")))


@ladder.command()
@with_client
@click.argument("entrant")
def withdraw(client: LadderClient, entrant: str) -> None:
    """Take ENTRANT off the ladder, until it enters again or hands in another bot."""
    found = client.entrant(entrant)
    client.send("DELETE", f"/entrants/{found['player_id']}")
    click.echo(f"{described(found)} is off the ladder.")


@ladder.command("set")
@with_client
@click.option("--name")
@_changeable
def set_ladder(client: LadderClient, **changes: Any) -> None:
    """Change its name, its end or its limits."""
    if all(value is None for value in changes.values()):
        raise click.UsageError("Give something to change.")
    _change(client, **changes)


@ladder.command()
@with_client
def pause(client: LadderClient) -> None:
    """Start no new games. Those under way go on."""
    _change(client, status="paused")


@ladder.command()
@with_client
def resume(client: LadderClient) -> None:
    """Go on after a pause, or after `finish`."""
    _change(client, status="running")


@ladder.command()
@with_client
def finish(client: LadderClient) -> None:
    """Take no new versions, start no new games, and wait until the standings are final.

    The games under way are played out and counted first. The standings and games are kept.
    """
    found = client.ask("PATCH", "", json={"status": "finished"})
    click.echo(f"{summary(found)}\n" * (not found["final"]), nl=False)
    explain_at = time.monotonic() + _USUAL_WAIT_SECONDS
    while found["status"] == "finished" and not found["final"]:
        if time.monotonic() > explain_at:
            click.echo(f"Still waiting for {_what_is_left(found)}. Ctrl-C stops only the waiting.", err=True)
            explain_at = time.monotonic() + _USUAL_WAIT_SECONDS
        time.sleep(_POLL_SECONDS)
        with suppress(ServerUnavailable):
            found = client.ask("GET", "")
    if not found["final"]:
        raise click.ClickException(f"Somebody has set the ladder {printable(found['status'])} again.")
    click.echo(summary(found))


@ladder.command()
@with_client
@click.confirmation_option(
    prompt="Its games and ratings go with it, for good. `finish` keeps them. Delete it?"
)
def delete(client: LadderClient) -> None:
    """Delete the ladder, with its games and ratings."""
    client.send("DELETE", "")
    click.echo("The ladder is deleted.")


def _what_is_left(found: Json) -> str:
    if found["games_playing"]:
        return f"the games under way ({found['games_playing']:,})"
    return "the last games to be counted, which needs the server's worker and its database"


def _change(client: LadderClient, **changes: object) -> None:
    click.echo(summary(client.ask("PATCH", "", json=changes)))
