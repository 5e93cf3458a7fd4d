"""The bots that a club's members hand in: listing and saving them, their deadline, and their host's token."""

import re
from collections.abc import Iterable
from pathlib import Path

import click

from mookao.cli.club.client import ClubClient, with_client
from mookao.cli.files import make_room, new_file
from mookao.cli.organiser.client import program
from mookao.cli.organiser.display import show, table_of
from mookao.cli.organiser.times import local_time, read_deadline
from mookao.cli.terminal import printable
from mookao.json_values import Json


@click.command()
@with_client
@click.option("--member", help="Every submission of this member, with the log of its latest check.")
@click.option(
    "--save",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save the active ones, or all of --member's, in this new folder, named after their authors.",
)
def submissions(client: ClubClient, member: str | None, folder: Path | None) -> None:
    """List each member's active submission, or else its latest, and who has handed in none."""
    club = client.as_admin()
    members = [client.member(member)] if member else list(client.items("/members"))
    found = list(
        client.items("/submissions", player_id=members[0]["player_id"]) if member else _one_each(client)
    )
    listed = [(who, one) for who in members for one in found if one["player_id"] == who["player_id"]]
    rows = [
        (who["name"], who["external_id"], one["version"], _status(one), local_time(one["created_at"]))
        for who, one in listed
    ]
    show(table_of(("Name", "External id", "Version", "Status", "Sent"), rows))
    authors = {one["player_id"] for one in found}
    if lacking := [
        who["name"] for who in members if who["player_id"] not in authors and who["role"] != "admin"
    ]:
        click.echo(printable(f"With none ({len(lacking):,}): {', '.join(lacking)}"))
    if member and found:
        click.echo("\n".join(map(printable, found[0]["log"].splitlines())))
    if not club["host_online"]:
        click.echo(f"No host is running: {program()} host --club {client.id}{client.where()}")
    if folder:
        make_room(folder, "submissions", "*.py", "*.zip")
        saved = [(who, one) for who, one in listed if member or one["status"] == "active"]
        for who, one in saved:
            _save(client, who, one, folder)
        click.echo(f"Saved {len(saved):,} in {printable(folder)}")


@click.command()
@with_client
@click.argument("time", type=read_deadline)
def deadline(client: ClubClient, time: str) -> None:
    """Take no submissions after TIME: "2027-01-31 20:00", a date for the end of that day, or never."""
    closes_at = client.ask("PATCH", "", json={"submissions_close_at": time})["submissions_close_at"]
    click.echo(f"Submissions close at {local_time(closes_at)}." if closes_at else "Submissions don't close.")


@click.command("host-token")
@with_client
@click.option(
    "--end", is_flag=True, help="Make no new one. Members then play their own seats in tournaments."
)
def host_token(client: ClubClient, end: bool) -> None:
    """Print a token for `mookao host` on another machine. The one before stops working."""
    if end:
        client.send("DELETE", "/host-token")
        click.echo("The club has no host now.")
    else:
        click.echo(printable(client.ask("POST", "/host-token")["token"]))


def _one_each(client: ClubClient) -> Iterable[Json]:
    chosen: dict[str, Json] = {}
    for status in ("active", "checking", "failed"):
        for one in client.items("/submissions", status=status):
            chosen.setdefault(one["player_id"], one)
    return chosen.values()


def _status(submission: Json) -> str:
    is_idle = submission["status"] == "active" and not submission["ladder_ids"]
    return "active, on no running ladder" if is_idle else str(submission["status"])


def _save(client: ClubClient, author: Json, submission: Json, folder: Path) -> None:
    content = client.send("GET", f"/submissions/{submission['id']}/file").content
    words = (author["external_id"] or "", author["name"], submission["id"][-6:])
    name = "-".join(filter(None, (re.sub(r"\W+", "_", word).strip("_")[:30] for word in words)))
    with new_file(folder / f"{name}.{'zip' if content.startswith(b'PK') else 'py'}") as file:
        file.write(content)


COMMANDS = [submissions, deadline, host_token]
