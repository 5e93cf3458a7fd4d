"""The ways into a club: `create`, `add`, `invite` and `join`."""

import re
from collections.abc import Callable

import click

from mookao.cli.client import connect, register, token_option, url_option
from mookao.cli.organiser.people import as_admin, described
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
from mookao.cli.organiser.target import Target, find, with_club
from mookao.cli.program import program
from mookao.cli.terminal import printable
from mookao.json_values import quote
from mookao.names import name_key


@click.command()
@click.argument("name")
@roster_options
@url_option
@token_option("a player's", "Of its first admin.")
def create(
    name: str, roster: RosterFile | None, token_file: TokenFile, url: str | None, token: str | None
) -> None:
    """Create a club, and make everyone on a roster a member.

    With no token, it registers you as its admin and keeps your token for the other commands.
    """
    client = connect(url, token) if token else register(url, "Admin")
    made = client.create_club(name)
    club = Target("club", made["id"], client)
    with club.undone_on_failure(client.delete_club):
        kept_in = None if token else club.save_token()
        lines = _add(club, lambda: roster.upload(club), token_file)[1] if roster else token_file.unused()
    click.echo("\n".join([f"Created the club {club.id}", *lines]))
    if kept_in:
        click.echo(f"Your own token and link, as its admin, are kept in {printable(kept_in)}")
    click.echo(f"Whoever has this link can join: {printable(made['invite_link'])}")
    if not roster:
        click.echo(f"To add a class list: {club.hint('add')} --roster FILE --id-column HEADING")
    for purpose, command in (("hold a tournament", "tournament"), ("start a ladder of bots", "ladder")):
        click.echo(
            printable(f"To {purpose}: {program()} {command} create NAME --club {club.id}{club.url_flag}")
        )


@click.command()
@with_club
@roster_options
@click.option("--name", help="One new player.")
@click.option("--player-id", help="One who was removed, or your own managed player.")
@external_id_option
@dry_run_option
def add(
    club: Target,
    roster: RosterFile | None,
    token_file: TokenFile,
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
    if player_id is not None:
        member = club.client.add_member(club.id, player_id=player_id, external_id=external_id)
        click.echo(
            "\n".join([f"{described(member)} is a member, with the token that it had.", *token_file.unused()])
        )
        return
    known = {name_key(member["name"]) for member in club.client.list_members(club.id)}
    if name is not None and external_id is None and name_key(name) in known:
        raise click.ClickException(
            f"A member is called {quote(name)} already. To add another, give --external-id."
        )

    def send() -> People:
        return (
            roster.upload(club)
            if roster
            else [club.client.add_member(club.id, name=name, external_id=external_id)]
        )

    if roster and dry_run:
        new = preview(club, roster, "add")
    else:
        new, lines = _add(club, send, token_file)
        click.echo("\n".join(lines))
    if namesakes := sum(name_key(one["name"]) in known for one in new):
        advice = " If they are the same people, --id-column names the wrong column." * bool(roster)
        click.echo(f"Warning: New, but named like a member with another id: {namesakes:,}.{advice}", err=True)


@click.command()
@with_club
@click.option("--renew", is_flag=True, help="Make a new one. The old one stops working.")
def invite(club: Target, renew: bool) -> None:
    """Show the link and the code with which anybody can join."""
    found = club.client.update_club(club.id, renew_invite_code=True) if renew else as_admin(club)
    click.echo(f"In a browser: {printable(found['invite_link'])}")
    command = f"{program()} club join {club.id} {found['invite_code']} --url {club.public_url} --token TOKEN"
    click.echo(f"Or as a player who has a token: {printable(command)}")


@click.command()
@click.argument("id_or_link", metavar="ID")
@click.argument("code", required=False)
@url_option
@click.option(
    "--token", envvar="MOOKAO_TOKEN", show_envvar=True, required=True, help="Of the player who joins."
)
def join(id_or_link: str, code: str | None, url: str | None, token: str) -> None:
    """Join with an invite CODE. An invite link as ID needs none."""
    club = find("club", id_or_link, url, token)
    in_link = re.search(r"#invite=(\w+)", id_or_link)
    if not (code := code or (in_link[1] if in_link else None)):
        raise click.UsageError("Give the invite CODE, or the whole invite link as ID.")
    member = club.client.add_member(club.id, invite_code=code)
    state = "a suspended member" if member["suspended"] else "a member"
    click.echo(printable(f"{member['name']} is {state} of {club.client.get_club(club.id)['name']}."))


def _add(club: Target, send: Callable[[], People], file: TokenFile) -> tuple[People, list[str]]:
    """Returns the new members, and the lines to print."""
    new, path = file.fill(club, send, with_ids=True)
    added = f"Members added: {len(new):,}."
    lines = [f"{added} Hand each their own line of {printable(path)}"] if path else [added, *file.unused()]
    return new, lines + left_out_lines(new)
