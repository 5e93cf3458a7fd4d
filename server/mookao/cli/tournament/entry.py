"""`mookao tournament create` and `enter`: from a sign-up sheet to the tokens to hand out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

import click

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import DEFAULT_URL, url_option
from mookao.cli.files import delimiter_option, new_file
from mookao.cli.options import Number, rules_option, ruleset_option
from mookao.cli.terminal import printable
from mookao.cli.tournament.client import Command, TournamentClient, token_option, with_client
from mookao.cli.tournament.display import hint
from mookao.competition.csv_out import Delimiter, write_csv
from mookao.competition.options import Options
from mookao.competition.rosters import MAX_BYTES, RosterError, read_roster
from mookao.json_values import Json
from mookao.rules.game import DEFAULT_MAX_TIMEOUTS, DEFAULT_TURN_MS
from mookao.shapes import described_fields

_COLUMNS = ("name", "token", "join_link")
_DEFAULTS = {"table_size": 4, "rounds": 3}  # for what the API requires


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


def _tournament_options(command: Command) -> Command:
    """A flag for each of `Options`. The server checks their bounds."""
    for field in reversed(described_fields(Options)):
        name, default = field.name.replace("_", "-"), _DEFAULTS.get(field.name, field.default)
        flag = f"--{name}/--no-{name}" if default is True else f"--{name}"
        kind = click.Choice(field.choices) if field.choices else field.kind
        option = click.option(
            flag, type=kind, is_flag=kind is bool, default=default, help=field.about.description
        )
        command = option(command)
    return command


@click.command()
@click.argument("name")
@_entry_options
@ruleset_option
@rules_option
@_tournament_options
@click.option(
    "--turn-seconds", type=Number(0.1, 7 * 86400), default=DEFAULT_TURN_MS // 1000, help="For each turn."
)
@click.option("--max-timeouts", default=DEFAULT_MAX_TIMEOUTS, help="So many in a row resign the seat.")
@click.option("--listed", is_flag=True, help="Show it in the server's public list.")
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
    client = TournamentClient(url or DEFAULT_URL, token)
    if not token:
        client.register("Organiser")
    client.open_tournament(settings)
    with _cancelling_on_failure(client):
        kept_in = None if token else client.save_token()
        entered = _enter(client, sheet, column, None, bots, tokens, delimiter)
    click.echo(f"Created the tournament {client.id}")
    click.echo(entered, nl=False)
    if kept_in:
        click.echo(f"Your own token and link, as its organiser, are kept in {printable(kept_in)}")
    click.echo(f"Anyone can watch at {printable(client.page)}")
    click.echo(f"When everyone is there: {hint(client, 'start')} --follow")


@click.command()
@with_client
@_entry_options
@click.option("--name", help="One new player.")
def enter(
    client: TournamentClient,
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
    click.echo(_enter(client, sheet, column, name, bots, tokens, delimiter), nl=False)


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
    client: TournamentClient,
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
        names = (Path(f"tokens-{client.id}{f'-{n}' * (n > 1)}.csv") for n in count(1))
        tokens = tokens or next(path for path in names if not path.exists())
        # Tokens are shown once, so their file is opened before they are asked for.
        with new_file(tokens, secret=True) as file:
            made: list[Json] = (
                [client.ask("POST", "/entrants", json={"name": name})]
                if sheet is None
                else client.ask("POST", "/roster", data=sheet, params={"column": column})["items"]
            )
            file.write(
                write_csv(_COLUMNS, ([entrant[field] for field in _COLUMNS] for entrant in made), delimiter)
            )
        report += f"Players entered: {len(made):,}. Hand each their own line of {printable(tokens)}\n"
    for bot in bots:
        client.ask("POST", "/entrants", json={"bot": bot})
    return report + f"House bots entered: {len(bots):,}\n" * bool(bots)


@contextmanager
def _cancelling_on_failure(client: TournamentClient) -> Iterator[None]:
    try:
        yield
    except click.ClickException:
        with suppress(click.ClickException):
            client.send("DELETE", "")
        raise
