"""`mookao tournament`: the organiser's commands. They use the public API, so the server can be anywhere."""

from itertools import islice
from pathlib import Path

import click

from mookao.cli.client import connect, explain, url_option
from mookao.cli.files import FILE, csv_option, delimiter_name, delimiter_option
from mookao.cli.organiser.display import last_seen, save_standings, summary
from mookao.cli.organiser.people import described, find_in_tournament
from mookao.cli.organiser.target import TOKEN_OPTIONS, Target, all_saved, with_tournament
from mookao.cli.terminal import printable, show, table_of
from mookao.cli.tournament.demo import demo
from mookao.cli.tournament.display import hand_over_archive, standings_table, watch
from mookao.cli.tournament.entry import create, enter
from mookao.cli.tournament.settings import change, copy
from mookao.csv_out import Delimiter
from mookao.json_values import quote
from mookao_sdk import ApiError, MookaoError
from mookao_sdk.types import Tournament

_archive_option = click.option("--archive", type=FILE, help="Where to save the archive.  [default: ID.json]")


@click.group(commands=[create, copy, change, enter, demo])
def tournament() -> None:
    """Host a tournament: create it from a roster, start it, follow it and save its archive.

    ID is the tournament's id, as `create` prints it, or a link to it. ENTRANT is a name, an id, or an
    external id.
    """


@tournament.command()
@with_tournament
@click.option("--follow", "is_followed", is_flag=True, help="Then follow it to its end.")
@_archive_option
def start(cup: Target, is_followed: bool, archive: Path | None) -> None:
    """Pair the first round. Whoever is entered later plays from the next.

    If check-in is open, only those who have checked in play.
    """
    started = cup.client.start_tournament(cup.id)
    cup.warn(started["warnings"])
    if is_followed or archive:
        _follow(cup, archive)
    else:
        click.echo(f"{summary(started)}\nTo follow it: {cup.hint('follow')}")


@tournament.command()
@with_tournament
@_archive_option
def follow(cup: Target, archive: Path | None) -> None:
    """Show progress and live standings, then save the archive.

    Ctrl-C stops only the showing: the tournament goes on.
    """
    _follow(cup, archive)


@tournament.command()
@with_tournament
@click.option("--stop-clocks", is_flag=True, help="No turn times out until `resume`, as for lunch.")
def pause(cup: Target, stop_clocks: bool) -> None:
    """Start no new games. Those under way go on, unless their clocks are stopped."""
    paused = cup.client.pause_tournament(cup.id, stop_clocks=stop_clocks)
    cup.warn(paused["warnings"])
    click.echo(summary(paused))
    if paused["progress"]["games_playing"] and not paused["clock_stopped"]:
        click.echo(f"Turns can still time out. For a break: {cup.hint('pause')} --stop-clocks")


@tournament.command()
@with_tournament
def resume(cup: Target) -> None:
    """Go on after a pause, or start the next round."""
    resumed = cup.client.resume_tournament(cup.id)
    cup.warn(resumed["warnings"])
    click.echo(summary(resumed))


@tournament.command()
@with_tournament
@click.option("--keep-repeating", is_flag=True, help="Of a weekly one, skip this week alone.")
@click.confirmation_option(prompt="A cancelled tournament can't be resumed. Cancel it?")
def cancel(cup: Target, keep_repeating: bool) -> None:
    """End it now, and abort its games. If it is weekly and hasn't started, that ends its series."""
    cup.client.cancel_tournament(cup.id, keep_repeating=keep_repeating)
    cancelled = cup.client.get_tournament(cup.id)
    cup.warn(one for one in cancelled["warnings"] if one["code"] == "series_ended")
    click.echo(summary(cancelled))
    if cancelled["repeat"] and not (cancelled["started_at"] or cancelled["next_id"] or keep_repeating):
        click.echo(f"Its series has ended. To begin another: {cup.hint('copy')} --help")


@tournament.command("check-in")
@with_tournament
@click.argument("entrant", required=False)
def check_in(cup: Target, entrant: str | None) -> None:
    """Say that ENTRANT is there; or with an entrant's own token, that you are."""
    entrant_id = "me" if entrant is None else find_in_tournament(cup, entrant)["entrant_id"]
    click.echo(f"{described(cup.client.check_in_entrant(cup.id, entrant_id))} has checked in.")


@tournament.command()
@with_tournament
def entrants(cup: Target) -> None:
    """List the entrants, and when each was last seen."""
    has_check_in = bool(cup.client.get_tournament(cup.id)["check_in_opens_at"])
    rows = [
        (
            e["name"],
            "checked in" if has_check_in and e["checked_in"] and e["status"] == "active" else e["status"],
            "house bot" if e["bot"] else last_seen(e),
            e["id"],
        )
        for e in cup.client.list_entrants(cup.id)
    ]
    show(table_of(("Name", "Status", "Last seen (UTC)", "Id"), rows))


@tournament.command()
@with_tournament
def rounds(cup: Target) -> None:
    """List each round's tables and games."""
    names = {entrant["id"]: entrant["name"] or entrant["id"] for entrant in cup.client.list_entrants(cup.id)}
    rows: list[tuple[object, ...]] = []
    for paired in cup.client.list_rounds(cup.id):
        for table in paired["tables"]:
            void = {voided["game_id"] for voided in table["voided"]}
            games = [game_id + " (void)" * (game_id in void) for game_id in table["games"]]
            rows.append((paired["round"], table["table"], [names[e] for e in table["entrants"]], games))
        if paired["sits_out"]:
            rows.append((paired["round"], None, names[paired["sits_out"]], "sits out"))
    show(table_of(("Round", "Table", "Entrants", "Games played"), rows))


@tournament.command()
@with_tournament
@csv_option
@delimiter_option
def standings(cup: Target, path: Path | None, delimiter: Delimiter) -> None:
    """Show the standings. With the organiser's token, the CSV has each one's external id."""
    found = cup.client.get_tournament(cup.id)
    click.echo(summary(found))
    if path is None:
        show(standings_table(cup.client.list_standings(cup.id)))
    else:
        sheet = cup.client.get_standings_csv(cup.id, delimiter=delimiter_name(delimiter))
        save_standings(sheet, path, bool(found["club_id"]))


@tournament.command()
@with_tournament
@click.argument("entrant")
def withdraw(cup: Target, entrant: str) -> None:
    """Seat ENTRANT in no further game."""
    found = find_in_tournament(cup, entrant)
    cup.client.withdraw_entrant(cup.id, found["entrant_id"])
    click.echo(f"{described(found)} is {printable(find_in_tournament(cup, found['entrant_id'])['status'])}.")


@tournament.command()
@with_tournament
@click.argument("entrant")
def reinstate(cup: Target, entrant: str) -> None:
    """Let ENTRANT, who was dropped or withdrawn, play again from the next round, or in the last.

    Its forfeits still count, and it has lost the games that its table played without it.
    """
    found = find_in_tournament(cup, entrant)
    cup.client.reinstate_entrant(cup.id, found["entrant_id"])
    now = cup.client.get_tournament(cup.id)
    when = (
        "in what is left of the last round"
        if now["progress"]["round"] == now["rounds"]
        else "from the next round"
    )
    outcome = "is active already" if found["status"] == "active" else f"plays again {when}"
    click.echo(f"{described(found)} {outcome}.")


@tournament.command()
@with_tournament
@click.argument("entrant")
@click.argument("name")
def rename(cup: Target, entrant: str, name: str) -> None:
    """Give ENTRANT another NAME, in this tournament alone."""
    found = find_in_tournament(cup, entrant)
    renamed = cup.client.update_entrant(cup.id, found["entrant_id"], name=name)
    click.echo(f"{described(found)} is now {printable(renamed['name'])}.")


@tournament.command("new-token")
@with_tournament
@click.argument("entrant")
def new_token(cup: Target, entrant: str) -> None:
    """Replace the lost token of ENTRANT, if it was made for this tournament or its club.

    The old one stops working, and the archive notes it.
    """
    found = find_in_tournament(cup, entrant)
    if found["player_id"] is None:
        raise click.ClickException(f"{quote(found['name'])} is a house bot, and has no token.")
    cup.replace_token_of(described(found), found["player_id"])


@tournament.command()
@with_tournament
@click.argument("game")
@click.option("--reason", required=True, help="It is public, and kept in the archive.")
@click.option("--replay", is_flag=True, help="Its table plays another game in its place.")
@click.option("--draw-lots", is_flag=True, help="In a knockout: if its table is then undecided, lots decide.")
def void(cup: Target, game: str, reason: str, replay: bool, draw_lots: bool) -> None:
    """Take GAME, an id from `rounds`, out of the standings."""
    if not game.replace("_", "").isalnum():
        raise click.ClickException(f"{quote(game)} is not a game's id.")
    try:
        voided = cup.client.void_game(cup.id, game, reason, replay=replay, draw_lots=draw_lots)
    except ApiError as refusal:
        if refusal.code != "needs_replay_or_lots":
            raise
        raise click.ClickException(f"{explain(refusal)} Add --replay or --draw-lots.") from None
    cup.warn(voided.get("warnings", ()))
    click.echo(f"The game is void{', and will be replayed' * voided['replay']}.")


@tournament.command()
@with_tournament
@click.argument("file", type=FILE, required=False)
def archive(cup: Target, file: Path | None) -> None:
    """Save the whole event in FILE, by default ID.json, for `mookao verify`."""
    hand_over_archive(cup, file)


@tournament.command("list")
@url_option
@TOKEN_OPTIONS["tournament"]
def list_tournaments(url: str | None, token: str | None) -> None:
    """List a token's tournaments, or else those that were created here, or the latest of their series."""
    if token:
        client = connect(url, token)
        for found in client.list_tournaments(mine=True):
            click.echo(f"{printable(found['id'])}  {summary(found)}")
            if found["club_id"] and not found["ended_at"]:
                Target("tournament", found["id"], client).warn_if_no_host()
        return
    for cup in all_saved("tournament", url):
        try:
            states = {found["id"]: summary(found) for found in _latest_of_series(cup)}
        except MookaoError as error:
            states = {cup.id: explain(error)}
        for its_id, state in states.items():
            click.echo(f"{printable(its_id)}  {state}")
        cup.warn_if_no_host()


def _latest_of_series(cup: Target) -> list[Tournament]:
    """Returns the last two of the series that began with a tournament, or else that tournament."""
    latest = list(islice(cup.client.list_tournaments(series_id=cup.id, page_size=2), 2))
    return latest or [cup.client.get_tournament(cup.id)]


def _follow(cup: Target, path: Path | None) -> None:
    watch(cup)
    hand_over_archive(cup, path)
