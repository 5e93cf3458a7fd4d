"""`mookao tournament`: the organiser's commands. They use the public API, so the server can be anywhere."""

from pathlib import Path

import click

from mookao.cli.client import DEFAULT_URL, Refused, url_option
from mookao.cli.files import FILE, csv_option, delimiter_option
from mookao.cli.organiser.display import last_seen, show, summary, table_of
from mookao.cli.organiser.people import described
from mookao.cli.terminal import printable
from mookao.cli.tournament.client import TournamentClient, token_option, with_client
from mookao.cli.tournament.demo import demo
from mookao.cli.tournament.display import hand_over_archive, standings_table, watch
from mookao.cli.tournament.entry import create, enter
from mookao.csv_out import Delimiter
from mookao.json_values import quote

_archive_option = click.option("--archive", type=FILE, help="Where to save the archive.  [default: ID.json]")


@click.group(commands=[create, enter, demo])
def tournament() -> None:
    """Host a tournament: create it from a roster, start it, follow it and save its archive.

    ID is the tournament's id, as `create` prints it, or a link to it. ENTRANT is a name, an id, or an
    external id.
    """


@tournament.command()
@with_client
@click.option("--follow", "is_followed", is_flag=True, help="Then follow it to its end.")
@_archive_option
def start(client: TournamentClient, is_followed: bool, archive: Path | None) -> None:
    """Pair the first round. Whoever is entered later plays from the next."""
    started = client.ask("POST", "/start")
    if is_followed or archive:
        _follow(client, archive)
    else:
        click.echo(f"{summary(started)}\nTo follow it: {client.hint('follow')}")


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
@click.option("--stop-clocks", is_flag=True, help="No turn times out until `resume`, as for lunch.")
def pause(client: TournamentClient, stop_clocks: bool) -> None:
    """Start no new games. Those under way go on, unless their clocks are stopped."""
    paused = client.ask("POST", "/pause", json={"stop_clocks": True} if stop_clocks else None)
    click.echo(summary(paused))
    if stop_clocks and "clock_stopped" not in paused:
        raise click.ClickException("The clocks are still running: this server is too old to stop them.")
    if paused["progress"]["games_playing"] and not paused.get("clock_stopped", True):
        click.echo(f"Turns can still time out. For a break: {client.hint('pause')} --stop-clocks")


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
        (e["name"], e["status"], "house bot" if e["bot"] else last_seen(e), e["id"])
        for e in client.items("/entrants")
    ]
    show(table_of(("Name", "Status", "Last seen (UTC)", "Id"), rows))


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
    show(table_of(("Round", "Table", "Entrants", "Games played"), rows))


@tournament.command()
@with_client
@csv_option
@delimiter_option
def standings(client: TournamentClient, path: Path | None, delimiter: Delimiter) -> None:
    """Show the standings. With the organiser's token, the CSV has each one's external id."""
    found = client.ask("GET", "")
    click.echo(summary(found))
    if path is None:
        show(standings_table(client.items("/standings")))
    else:
        client.save_standings(path, delimiter, bool(found.get("club_id")))


@tournament.command()
@with_client
@click.argument("entrant")
def withdraw(client: TournamentClient, entrant: str) -> None:
    """Seat ENTRANT in no further game."""
    found = client.entrant(entrant)
    client.send("DELETE", f"/entrants/{found['entrant_id']}")
    click.echo(f"{described(found)} is {printable(client.entrant(found['entrant_id'])['status'])}.")


@tournament.command()
@with_client
@click.argument("entrant")
def reinstate(client: TournamentClient, entrant: str) -> None:
    """Let ENTRANT, who was dropped or withdrawn, play again from the next round, or in the last.

    Its forfeits still count, and it has lost the games that its table played without it.
    """
    found = client.entrant(entrant)
    client.ask("POST", f"/entrants/{found['entrant_id']}/reinstate")
    now = client.ask("GET", "")
    when = (
        "in what is left of the last round"
        if now["progress"]["round"] == now["rounds"]
        else "from the next round"
    )
    outcome = "is active already" if found["status"] == "active" else f"plays again {when}"
    click.echo(f"{described(found)} {outcome}.")


@tournament.command()
@with_client
@click.argument("entrant")
@click.argument("name")
def rename(client: TournamentClient, entrant: str, name: str) -> None:
    """Give ENTRANT another NAME, in this tournament alone."""
    found = client.entrant(entrant)
    renamed = client.ask("PATCH", f"/entrants/{found['entrant_id']}", json={"name": name})
    click.echo(f"{described(found)} is now {printable(renamed['name'])}.")


@tournament.command("new-token")
@with_client
@click.argument("entrant")
def new_token(client: TournamentClient, entrant: str) -> None:
    """Replace the lost token of ENTRANT, if it was made for this tournament or its club.

    The old one stops working, and the archive notes it.
    """
    found = client.entrant(entrant)
    if found["player_id"] is None:
        raise click.ClickException(f"{quote(found['name'])} is a house bot, and has no token.")
    client.replace_token_of(described(found), found["player_id"])


@tournament.command()
@with_client
@click.argument("game")
@click.option("--reason", required=True, help="It is public, and kept in the archive.")
@click.option("--replay", is_flag=True, help="Its table plays another game in its place.")
@click.option("--draw-lots", is_flag=True, help="In a knockout: if its table is then undecided, lots decide.")
def void(client: TournamentClient, game: str, reason: str, replay: bool, draw_lots: bool) -> None:
    """Take GAME, an id from `rounds`, out of the standings."""
    if not game.replace("_", "").isalnum():
        raise click.ClickException(f"{quote(game)} is not a game's id.")
    how = {"reason": reason, "replay": replay, "draw_lots": draw_lots}
    try:
        voided = client.ask("POST", f"/games/{game}/void", json=how)
    except Refused as refusal:
        if refusal.code != "needs_replay_or_lots":
            raise
        raise click.ClickException(f"{refusal.message} Add --replay or --draw-lots.") from None
    click.echo(f"The game is void{', and will be replayed' * voided['replay']}.")


@tournament.command()
@with_client
@click.argument("file", type=FILE, required=False)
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
    for client in TournamentClient.all_saved(url):
        try:
            state = summary(client.ask("GET", ""))
        except click.ClickException as error:
            state = error.message
        click.echo(f"{printable(client.id)}  {state}")


def _follow(client: TournamentClient, path: Path | None) -> None:
    watch(client)
    hand_over_archive(client, path)
