"""The ways into a club: `create`, `add`, `invite` and `join`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import IO

import click

from mookao.cli.client import DEFAULT_URL, url_option
from mookao.cli.club.client import ClubClient, with_client
from mookao.cli.organiser.client import program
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
from mookao.csv_out import Delimiter
from mookao.json_values import Json, quote
from mookao.names import name_key


@click.command()
@click.argument("name")
@roster_options
@url_option
@click.option("--token", envvar="MOOKAO_TOKEN", show_envvar=True, help="Of its first admin.")
def create(
    name: str,
    roster: IO[bytes] | None,
    column: str | None,
    id_column: str | None,
    tokens: Path | None,
    delimiter: Delimiter,
    url: str | None,
    token: str | None,
) -> None:
    """Create a club, and make everyone on a roster a member.

    With no token, it registers you as its admin and keeps your token for the other commands.
    """
    sheet, file = read_sheet(roster, column, id_column), TokenFile(tokens, delimiter)
    client = ClubClient(url or DEFAULT_URL, token)
    if not token:
        client.register("Admin")
    club = client.create({"name": name})
    with client.deleting_on_failure():
        kept_in = None if token else client.save_token()
        lines = _add(client, lambda: sheet.upload(client), file)[1] if sheet else file.unused()
    click.echo("\n".join([f"Created the club {client.id}", *lines]))
    if kept_in:
        click.echo(f"Your own token and link, as its admin, are kept in {printable(kept_in)}")
    click.echo(f"Whoever has this link can join: {printable(club['invite_link'])}")
    if not sheet:
        click.echo(f"To add a class list: {client.hint('add')} --roster FILE --id-column HEADING")
    for purpose, command in (("hold a tournament", "tournament"), ("start a ladder of bots", "ladder")):
        click.echo(
            printable(f"To {purpose}: {program()} {command} create NAME --club {client.id}{client.where()}")
        )


@click.command()
@with_client
@roster_options
@click.option("--name", help="One new player.")
@click.option("--player-id", help="One who was removed, or your own managed player.")
@external_id_option
@dry_run_option
def add(
    client: ClubClient,
    roster: IO[bytes] | None,
    column: str | None,
    id_column: str | None,
    tokens: Path | None,
    delimiter: Delimiter,
    name: str | None,
    player_id: str | None,
    external_id: str | None,
    dry_run: bool,
) -> None:
    """Add one member, or everyone on a roster who isn't one yet.

    A row is a member's if it has its id; or its name, where either has no id.
    """
    if sum(way is not None for way in (roster, name, player_id)) != 1:
        raise click.UsageError("Give one of --roster, --name and --player-id.")
    if roster and external_id is not None:
        raise click.UsageError("--external-id is for one member. A roster takes --id-column.")
    if dry_run and not roster:
        raise click.UsageError("--dry-run needs --roster.")
    sheet, file = read_sheet(roster, column, id_column), TokenFile(tokens, delimiter)
    if player_id is not None:
        member = client.ask("POST", "/members", json={"player_id": player_id, "external_id": external_id})
        click.echo(
            "\n".join([f"{described(member)} is a member, with the token that it had.", *file.unused()])
        )
        return
    known = {name_key(member["name"]) for member in client.items("/members")}
    if name is not None and external_id is None and name_key(name) in known:
        raise click.ClickException(
            f"A member is called {quote(name)} already. To add another, give --external-id."
        )

    def send() -> Json:
        one = {"name": name, "external_id": external_id}
        return sheet.upload(client) if sheet else {"items": [client.ask("POST", "/members", json=one)]}

    if sheet and dry_run:
        new = preview(client, sheet, "add")
    else:
        new, lines = _add(client, send, file)
        click.echo("\n".join(lines))
    if namesakes := sum(name_key(one["name"]) in known for one in new):
        advice = " If they are the same people, --id-column names the wrong column." * bool(sheet)
        click.echo(f"Warning: New, but named like a member with another id: {namesakes:,}.{advice}", err=True)


@click.command()
@with_client
@click.option("--renew", is_flag=True, help="Make a new one. The old one stops working.")
def invite(client: ClubClient, renew: bool) -> None:
    """Show the link and the code with which anybody can join."""
    club = client.ask("PATCH", "", json={"renew_invite_code": True}) if renew else client.as_admin()
    click.echo(f"In a browser: {printable(club['invite_link'])}")
    command = (
        f"{program()} club join {client.id} {club['invite_code']} --url {client.public_url} --token TOKEN"
    )
    click.echo(f"Or as a player who has a token: {printable(command)}")


@click.command()
@click.argument("club", metavar="ID")
@click.argument("code", required=False)
@url_option
@click.option(
    "--token", envvar="MOOKAO_TOKEN", show_envvar=True, required=True, help="Of the player who joins."
)
def join(club: str, code: str | None, url: str | None, token: str) -> None:
    """Join with an invite CODE. An invite link as ID needs none."""
    client = ClubClient.find(club, url, token)
    in_link = re.search(r"#invite=(\w+)", club)
    if not (code := code or (in_link[1] if in_link else None)):
        raise click.UsageError("Give the invite CODE, or the whole invite link as ID.")
    member = client.ask("POST", "/members", json={"invite_code": code})
    state = "a suspended member" if member["suspended"] else "a member"
    click.echo(printable(f"{member['name']} is {state} of {client.ask('GET', '')['name']}."))


def _add(client: ClubClient, send: Callable[[], Json], file: TokenFile) -> tuple[list[Json], list[str]]:
    """The new members, and the lines to print."""
    answer, path = file.fill(client, send, with_ids=True)
    added = f"Members added: {len(answer['items']):,}."
    lines = [f"{added} Hand each their own line of {printable(path)}"] if path else [added, *file.unused()]
    return answer["items"], lines + left_out_lines(answer)
