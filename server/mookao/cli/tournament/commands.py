"""`mookao tournament`: the organiser's commands. They use the public API, so the server can be anywhere."""

from pathlib import Path

import click

from mookao.cli.client import DEFAULT_URL, url_option
from mookao.cli.files import delimiter_option, new_file
from mookao.cli.terminal import printable, terminal
from mookao.cli.tournament.client import (
    TournamentClient,
    load_saved,
    saved_tokens_folder,
    token_option,
    with_client,
)
from mookao.cli.tournament.demo import demo
from mookao.cli.tournament.display import hand_over_archive, hint, standings_table, summary, table_of, watch
from mookao.cli.tournament.entry import create, enter
from mookao.competition.csv_out import Delimiter
from mookao.json_values import quote

_FILE = click.Path(dir_okay=False, path_type=Path)

_archive_option = click.option("--archive", type=_FILE, help="Where to save the archive.  [default: ID.json]")


@click.group(commands=[create, enter, demo])
def tournament() -> None:
    """Host a tournament: create it from a roster, start it, follow it and save its archive.

    ID is the tournament's id, as `create` prints it, or a link to it.
    """


@tournament.command()
@with_client
@click.option("--follow", "is_followed", is_flag=True, help="Then follow it to its end.")
@_archive_option
def start(client: TournamentClient, is_followed: bool, archive: Path | None) -> None:
    """Close entry, and pair the first round."""
    started = client.ask("POST", "/start")
    if is_followed or archive:
        _follow(client, archive)
    else:
        click.echo(f"{summary(started)}\nTo follow it: {hint(client, 'follow')}")


@tournament.command()
@with_client
@_archive_option
def follow(client: TournamentClient, archive: Path | None) -> None:
    """Show progress and live standings, then save the archive.

    Ctrl-C stops only the showing: the tournament goes on.
    """
    _follow(client, archive)


@tournament.command()
@with_client
def pause(client: TournamentClient) -> None:
    """Start no new games. Those under way go on."""
    click.echo(summary(client.ask("POST", "/pause")))


@tournament.command()
@with_client
def resume(client: TournamentClient) -> None:
    """Go on after a pause, or start the next round."""
    click.echo(summary(client.ask("POST", "/resume")))


@tournament.command()
@with_client
@click.confirmation_option(prompt="A cancelled tournament can't be resumed. Cancel it?")
def cancel(client: TournamentClient) -> None:
    """End it now, and abort its games."""
    client.send("DELETE", "")
    click.echo(summary(client.ask("GET", "")))


@tournament.command()
@with_client
def entrants(client: TournamentClient) -> None:
    """List the entrants, and when each was last seen."""
    rows = [
        (
            e["name"],
            e["status"],
            "house bot" if e["bot"] else (e["last_seen_at"] or "never")[:16].replace("T", " "),
            e["id"],
        )
        for e in client.items("/entrants")
    ]
    terminal().print(table_of(("Name", "Status", "Last seen (UTC)", "Id"), rows))


@tournament.command()
@with_client
def rounds(client: TournamentClient) -> None:
    """List each round's tables and games."""
    names = {entrant["id"]: entrant["name"] or entrant["id"] for entrant in client.items("/entrants")}
    rows: list[tuple[object, ...]] = []
    for paired in client.items("/rounds"):
        for table in paired["tables"]:
            void = {voided["game_id"] for voided in table["voided"]}
            games = [game_id + " (void)" * (game_id in void) for game_id in table["games"]]
            rows.append((paired["round"], table["table"], [names[e] for e in table["entrants"]], games))
        if paired["sits_out"]:
            rows.append((paired["round"], None, names[paired["sits_out"]], "sits out"))
    terminal().print(table_of(("Round", "Table", "Entrants", "Games played"), rows))


@tournament.command()
@with_client
@click.option("--csv", "path", type=_FILE, help="Save them in this file, for a spreadsheet.")
@delimiter_option
def standings(client: TournamentClient, path: Path | None, delimiter: Delimiter) -> None:
    """Show the standings."""
    click.echo(summary(client.ask("GET", "")))
    if path is None:
        terminal().print(standings_table(client.items("/standings")))
        return
    query = {"format": "csv", "delimiter": "semicolon" if delimiter == ";" else "comma"}
    with new_file(path) as file:
        file.write(client.send("GET", "/standings", params=query).content)
    click.echo(f"Saved the standings in {printable(path)}")


@tournament.command()
@with_client
@click.argument("entrant")
def withdraw(client: TournamentClient, entrant: str) -> None:
    """Seat ENTRANT, a name or an id, in no further game."""
    found = client.entrant(entrant)
    client.send("DELETE", f"/entrants/{found['id']}")
    click.echo(printable(f"{found['name']} is {client.entrant(found['id'])['status']}."))


@tournament.command("new-token")
@with_client
@click.argument("entrant")
def new_token(client: TournamentClient, entrant: str) -> None:
    """Replace the lost token of ENTRANT, a name or an id.

    The old one stops working, and the archive notes it.
    """
    found = client.entrant(entrant)
    if found["player_id"] is None:
        raise click.ClickException(f"{quote(found['name'])} is a house bot, and has no token.")
    token = client.ask("POST", f"/v1/players/{found['player_id']}/token")["token"]
    for line in (f"For {found['name']} alone:", f"Token: {token}", f"Join link: {client.page}#token={token}"):
        click.echo(printable(line))


@tournament.command()
@with_client
@click.argument("game")
@click.option("--reason", required=True, help="It is public, and kept in the archive.")
@click.option("--replay", is_flag=True, help="Its table plays another game in its place.")
def void(client: TournamentClient, game: str, reason: str, replay: bool) -> None:
    """Take GAME, an id from `rounds`, out of the standings."""
    if not game.replace("_", "").isalnum():
        raise click.ClickException(f"{quote(game)} is not a game's id.")
    client.ask("POST", f"/games/{game}/void", json={"reason": reason, "replay": replay})
    click.echo(f"The game is void{', and will be replayed' * replay}.")


@tournament.command()
@with_client
@click.argument("file", type=_FILE, required=False)
def archive(client: TournamentClient, file: Path | None) -> None:
    """Save the whole event in FILE, by default ID.json, for `mookao verify`."""
    hand_over_archive(client, file)


@tournament.command("list")
@url_option
@token_option
def list_tournaments(url: str | None, token: str | None) -> None:
    """List a token's tournaments, or else those that were created here."""
    if token:
        for found in TournamentClient(url or DEFAULT_URL, token).items("/v1/tournaments", mine="true"):
            click.echo(f"{printable(found['id'])}  {summary(found)}")
        return
    kept = sorted(saved_tokens_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime)
    for client in filter(None, (load_saved(path.stem) for path in kept)):
        if url is None or TournamentClient(url).url == client.url:
            try:
                state = summary(client.ask("GET", ""))
            except click.ClickException as error:
                state = error.message
            click.echo(f"{printable(client.id)}  {state}")


def _follow(client: TournamentClient, path: Path | None) -> None:
    watch(client)
    hand_over_archive(client, path)
