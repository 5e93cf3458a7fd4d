"""`mookao tournament create` and `enter`: from a sign-up sheet to the tokens to hand out."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

import click

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.lab_options import Number, rules_option, ruleset_option
from mookao.cli.narration import printable
from mookao.cli.tournament_desk import DEFAULT_URL, Command, Desk, at_desk, new_file, token_option, url_option
from mookao.cli.tournament_screen import hint
from mookao.competition.csv_out import Delimiter, delimiter_for, write_csv
from mookao.competition.rosters import MAX_BYTES, RosterError, read_roster
from mookao.competition.rounds import FORMATS
from mookao.rules.errors import Json

_COLUMNS = ("name", "token", "join_link")


def _read_delimiter(ctx: click.Context, param: click.Parameter, given: str | None) -> Delimiter:
    if given:
        return ";" if given == "semicolon" else ","
    return delimiter_for(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_NUMERIC", "LANG"))), None))


delimiter_option = click.option(
    "--delimiter",
    type=click.Choice(["comma", "semicolon"]),
    callback=_read_delimiter,
    help="Of the CSV written. A Polish Excel needs semicolon.  [default: by your locale]",
)


def _entry_options(command: Command) -> Command:
    options = (
        click.option("--roster", type=click.File("rb"), help="A CSV, TSV or xlsx file, or a list of names."),
        click.option("--column", help="Where the roster's names are: a heading, a letter or a number."),
        click.option(
            "--bot",
            "bots",
            multiple=True,
            type=click.Choice(list(HOUSE_BOTS)),
            help="A house bot. May be repeated.",
        ),
        click.option(
            "--tokens",
            type=click.Path(dir_okay=False, path_type=Path),
            help="A new file for the entrants' tokens and join links.  [default: tokens-ID.csv]",
        ),
        delimiter_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("name")
@_entry_options
@ruleset_option
@rules_option
@click.option("--format", type=click.Choice(FORMATS), default="balanced", help="How rounds are paired.")
@click.option("--table-size", default=4, help="Seats at a full table.")
@click.option("--rounds", default=3, help="A knockout takes as many as it needs.")
@click.option("--advance", default=1, help="Knockout: how many of each table go on.")
@click.option("--games-per-table", type=int, help="In each round.  [default: the table size]")
@click.option("--parallel-games", default=1, help="How many of a table's games run at once: more for bots.")
@click.option("--turn-seconds", type=Number(0.1, 7 * 86400), default=120, help="For each turn.")
@click.option("--max-timeouts", default=3, help="So many in a row resign the seat.")
@click.option("--drop-after-forfeits", default=3, help="So many in a row drop the entrant.")
@click.option(
    "--entry", type=click.Choice(["invite", "open"]), default="invite", help="Open: anyone may enter."
)
@click.option(
    "--auto-advance/--no-auto-advance", default=True, help="Or pause between rounds, until `resume`."
)
@click.option("--listed", is_flag=True, help="Show it in the server's public list.")
@click.option("--rated", is_flag=True, help="Games among independent players change their ratings.")
@url_option
@token_option
def create(
    roster: IO[bytes] | None,
    column: str | None,
    bots: tuple[str, ...],
    tokens: Path | None,
    delimiter: Delimiter,
    url: str | None,
    token: str | None,
    **settings: Any,
) -> None:
    """Create a tournament, and enter everyone on a roster.

    With no token, it registers you as an organiser and keeps your token for the other commands.
    """
    sheet = _checked(roster, column) if roster else None
    desk = Desk(url or DEFAULT_URL, token)
    if not token:
        desk.register("Organiser")
    desk.open_tournament(settings)
    with _cancelling_on_failure(desk):
        kept_in = None if token else desk.remember()
        entered = _enter(desk, sheet, column, None, bots, tokens, delimiter)
    click.echo(f"Created the tournament {desk.id}")
    click.echo(entered, nl=False)
    if kept_in:
        click.echo(f"Your own token and link, as its organiser, are kept in {printable(kept_in)}")
    click.echo(f"Anyone can watch at {printable(desk.page)}")
    click.echo(f"When everyone is there: {hint(desk, 'start')} --follow")


@click.command()
@at_desk
@_entry_options
@click.option("--name", help="One new player.")
def enter(
    desk: Desk,
    roster: IO[bytes] | None,
    column: str | None,
    name: str | None,
    bots: tuple[str, ...],
    tokens: Path | None,
    delimiter: Delimiter,
) -> None:
    """Enter more players or house bots, before the start."""
    if (roster and name is not None) or not (roster or name is not None or bots):
        raise click.UsageError("Give --roster or --name, or --bot.")
    sheet = _checked(roster, column) if roster else None
    click.echo(_enter(desk, sheet, column, name, bots, tokens, delimiter), nl=False)


def _checked(roster: IO[bytes], column: str | None) -> bytes:
    """It is read here first, so that a refused roster leaves nothing on the server."""
    sheet = roster.read(MAX_BYTES + 1)
    try:
        read_roster(sheet, column)
    except RosterError as error:
        choices = [
            f"  --column {printable(value):<6}{printable(heading)}"
            for value, heading in error.columns.items()
        ]
        raise click.ClickException("\n".join([printable(error), *choices])) from None
    return sheet


def _enter(
    desk: Desk,
    sheet: bytes | None,
    column: str | None,
    name: str | None,
    bots: Sequence[str],
    tokens: Path | None,
    delimiter: Delimiter,
) -> str:
    """Returns the lines to print."""
    report = ""
    if sheet is not None or name is not None:
        names = (Path(f"tokens-{desk.id}{f'-{n}' * (n > 1)}.csv") for n in count(1))
        tokens = tokens or next(path for path in names if not path.exists())
        # Tokens are shown once, so their file is opened before they are asked for.
        with new_file(tokens, secret=True) as file:
            made: list[Json] = (
                [desk.ask("POST", "/entrants", json={"name": name})]
                if sheet is None
                else desk.ask("POST", "/roster", data=sheet, params={"column": column})["items"]
            )
            file.write(
                write_csv(_COLUMNS, ([entrant[field] for field in _COLUMNS] for entrant in made), delimiter)
            )
        report += f"Players entered: {len(made):,}. Hand each their own line of {printable(tokens)}\n"
    for bot in bots:
        desk.ask("POST", "/entrants", json={"bot": bot})
    return report + f"House bots entered: {len(bots):,}\n" * bool(bots)


@contextmanager
def _cancelling_on_failure(desk: Desk) -> Iterator[None]:
    try:
        yield
    except click.ClickException:
        with suppress(click.ClickException):
            desk.send("DELETE", "")
        raise
