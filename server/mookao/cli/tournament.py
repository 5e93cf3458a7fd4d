"""`mookao tournament`: the organiser's commands. They use the public API, so the server can be anywhere."""

from pathlib import Path

import click

from mookao.cli.narration import printable, terminal
from mookao.cli.tournament_demo import demo
from mookao.cli.tournament_desk import (
    DEFAULT_URL,
    Desk,
    at_desk,
    memory_folder,
    new_file,
    recall,
    token_option,
    url_option,
)
from mookao.cli.tournament_entry import create, delimiter_option, enter
from mookao.cli.tournament_screen import hand_over_archive, hint, standings_table, summary, table_of, watch
from mookao.competition.csv_out import Delimiter
from mookao.rules.errors import quote

_FILE = click.Path(dir_okay=False, path_type=Path)

_archive_option = click.option("--archive", type=_FILE, help="Where to save the archive.  [default: ID.json]")


@click.group(commands=[create, enter, demo])
def tournament() -> None:
    """Host a tournament: create it from a roster, start it, follow it and save its archive.

    ID is the tournament's id, as `create` prints it, or a link to it.
    """


@tournament.command()
@at_desk
@click.option("--follow", "is_followed", is_flag=True, help="Then follow it to its end.")
@_archive_option
def start(desk: Desk, is_followed: bool, archive: Path | None) -> None:
    """Close entry, and pair the first round."""
    started = desk.ask("POST", "/start")
    if is_followed or archive:
        _follow(desk, archive)
    else:
        click.echo(f"{summary(started)}\nTo follow it: {hint(desk, 'follow')}")


@tournament.command()
@at_desk
@_archive_option
def follow(desk: Desk, archive: Path | None) -> None:
    """Show progress and live standings, then save the archive.

    Ctrl-C stops only the showing: the tournament goes on.
    """
    _follow(desk, archive)


@tournament.command()
@at_desk
def pause(desk: Desk) -> None:
    """Start no new games. Those under way go on."""
    click.echo(summary(desk.ask("POST", "/pause")))


@tournament.command()
@at_desk
def resume(desk: Desk) -> None:
    """Go on after a pause, or start the next round."""
    click.echo(summary(desk.ask("POST", "/resume")))


@tournament.command()
@at_desk
@click.confirmation_option(prompt="A cancelled tournament can't be resumed. Cancel it?")
def cancel(desk: Desk) -> None:
    """End it now, and abort its games."""
    desk.send("DELETE", "")
    click.echo(summary(desk.ask("GET", "")))


@tournament.command()
@at_desk
def entrants(desk: Desk) -> None:
    """List the entrants, and when each was last seen."""
    rows = [
        (
            e["name"],
            e["status"],
            "house bot" if e["bot"] else (e["last_seen_at"] or "never")[:16].replace("T", " "),
            e["id"],
        )
        for e in desk.items("/entrants")
    ]
    terminal().print(table_of(("Name", "Status", "Last seen (UTC)", "Id"), rows))


@tournament.command()
@at_desk
def rounds(desk: Desk) -> None:
    """List each round's tables and games."""
    names = {entrant["id"]: entrant["name"] or entrant["id"] for entrant in desk.items("/entrants")}
    rows: list[tuple[object, ...]] = []
    for paired in desk.items("/rounds"):
        for table in paired["tables"]:
            void = {voided["game_id"] for voided in table["voided"]}
            games = [game_id + " (void)" * (game_id in void) for game_id in table["games"]]
            rows.append((paired["round"], table["table"], [names[e] for e in table["entrants"]], games))
        if paired["sits_out"]:
            rows.append((paired["round"], None, names[paired["sits_out"]], "sits out"))
    terminal().print(table_of(("Round", "Table", "Entrants", "Games played"), rows))


@tournament.command()
@at_desk
@click.option("--csv", "path", type=_FILE, help="Save them in this file, for a spreadsheet.")
@delimiter_option
def standings(desk: Desk, path: Path | None, delimiter: Delimiter) -> None:
    """Show the standings."""
    click.echo(summary(desk.ask("GET", "")))
    if path is None:
        terminal().print(standings_table(desk.items("/standings")))
        return
    query = {"format": "csv", "delimiter": "semicolon" if delimiter == ";" else "comma"}
    with new_file(path) as file:
        file.write(desk.send("GET", "/standings", params=query).content)
    click.echo(f"Saved the standings in {printable(path)}")


@tournament.command()
@at_desk
@click.argument("entrant")
def withdraw(desk: Desk, entrant: str) -> None:
    """Seat ENTRANT, a name or an id, in no further game."""
    found = desk.entrant(entrant)
    desk.send("DELETE", f"/entrants/{found['id']}")
    click.echo(printable(f"{found['name']} is {desk.entrant(found['id'])['status']}."))


@tournament.command("new-token")
@at_desk
@click.argument("entrant")
def new_token(desk: Desk, entrant: str) -> None:
    """Replace the lost token of ENTRANT, a name or an id.

    The old one stops working, and the archive notes it.
    """
    found = desk.entrant(entrant)
    if found["player_id"] is None:
        raise click.ClickException(f"{quote(found['name'])} is a house bot, and has no token.")
    token = desk.ask("POST", f"/v1/players/{found['player_id']}/token")["token"]
    for line in (f"For {found['name']} alone:", f"Token: {token}", f"Join link: {desk.page}#token={token}"):
        click.echo(printable(line))


@tournament.command()
@at_desk
@click.argument("game")
@click.option("--reason", required=True, help="It is public, and kept in the archive.")
@click.option("--replay", is_flag=True, help="Its table plays another game in its place.")
def void(desk: Desk, game: str, reason: str, replay: bool) -> None:
    """Take GAME, an id from `rounds`, out of the standings."""
    if not game.replace("_", "").isalnum():
        raise click.ClickException(f"{quote(game)} is not a game's id.")
    desk.ask("POST", f"/games/{game}/void", json={"reason": reason, "replay": replay})
    click.echo(f"The game is void{', and will be replayed' * replay}.")


@tournament.command()
@at_desk
@click.argument("file", type=_FILE, required=False)
def archive(desk: Desk, file: Path | None) -> None:
    """Save the whole event in FILE, by default ID.json, for `mookao verify`."""
    hand_over_archive(desk, file)


@tournament.command("list")
@url_option
@token_option
def list_tournaments(url: str | None, token: str | None) -> None:
    """List a token's tournaments, or else those that were created here."""
    if token:
        for found in Desk(url or DEFAULT_URL, token).items("/v1/tournaments", mine="true"):
            click.echo(f"{printable(found['id'])}  {summary(found)}")
        return
    kept = sorted(memory_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime)
    for desk in filter(None, (recall(path.stem) for path in kept)):
        if url is None or Desk(url).url == desk.url:
            try:
                state = summary(desk.ask("GET", ""))
            except click.ClickException as error:
                state = error.message
            click.echo(f"{printable(desk.id)}  {state}")


def _follow(desk: Desk, path: Path | None) -> None:
    watch(desk)
    hand_over_archive(desk, path)
