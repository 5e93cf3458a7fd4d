"""From a sign-up sheet to the file of tokens to hand out."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

import click

from mookao.cli.files import FILE, delimiter_option, new_file
from mookao.cli.organiser.client import Command, OrganiserClient
from mookao.cli.organiser.people import described
from mookao.cli.terminal import printable
from mookao.csv_out import Delimiter, write_csv
from mookao.json_values import Json
from mookao.uploads.rosters import MAX_BYTES, RosterError, read_roster

# Rows that a second upload is expected to have. More than a few of them are only counted.
_EXPECTED = {"already_member": "are members already", "already_entered": "are entered already"}
_MOST_EXPECTED_SHOWN = 3

dry_run_option = click.option("--dry-run", is_flag=True, help="Only show whom the roster would add.")
external_id_option = click.option("--external-id", help="With --name: your own id, such as a student number.")


def roster_options(command: Command) -> Command:
    options = (
        click.option(
            "--roster", type=click.File("rb"), help="A CSV, TSV, xlsx, xls or ods file, or a list of names."
        ),
        click.option("--column", help="Where the roster's names are: a heading, a letter or a number."),
        click.option("--id-column", help="Likewise, your own ids, such as student numbers, to keep."),
        click.option(
            "--tokens",
            type=FILE,
            help="A new file for new players' tokens and join links.  [default: tokens-ID.csv]",
        ),
        delimiter_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


class Sheet(NamedTuple):
    data: bytes
    column: str | None
    id_column: str | None

    def upload(self, client: OrganiserClient, dry_run: bool = False) -> Json:
        query = {"column": self.column, "id_column": self.id_column, "dry_run": "true" if dry_run else None}
        return client.ask("POST", "/roster", data=self.data, params=query)


def read_sheet(roster: IO[bytes] | None, column: str | None, id_column: str | None) -> Sheet | None:
    """It is read here first, so that a refused roster leaves nothing on the server."""
    if roster is None:
        if column is not None or id_column is not None:
            raise click.UsageError("--column and --id-column need --roster.")
        return None
    data = roster.read(MAX_BYTES + 1)
    try:
        read_roster(data, column, id_column=id_column)
    except RosterError as error:
        flag = "--id-column" if error.reason == "bad_id_column" else "--column"
        problem = re.sub("`((?:id_)?column)`", lambda it: f"--{it[1].replace('_', '-')}", str(error))
        choices = _choices(flag, error.columns)
        if error.reason == "duplicate_name" and error.other_columns and not id_column:
            problem += " If they are different people, --id-column can tell them apart."
            choices = _choices("--id-column", error.other_columns)
        raise click.ClickException("\n".join(map(printable, [problem, *choices]))) from None
    return Sheet(data, column, id_column)


def _choices(flag: str, columns: dict[str, str]) -> list[str]:
    return [f"  {flag} {value:<6}{heading}" for value, heading in columns.items()]


def preview(client: OrganiserClient, sheet: Sheet, verb: str) -> list[Json]:
    """Prints whom it would add, and returns them."""
    answer = sheet.upload(client, dry_run=True)
    people: list[Json] = answer["items"]
    lines = [f"A dry run. It would {verb} {len(people):,}{':' if people else '.'}"]
    click.echo("\n".join([*lines, *(f"  {described(one)}" for one in people), *left_out_lines(answer)]))
    return people


def left_out_lines(answer: Json) -> list[str]:
    rows = answer.get("left_out", [])
    counts = {reason: sum(row["reason"] == reason for row in rows) for reason in _EXPECTED}
    counted = [reason for reason, many in counts.items() if many > _MOST_EXPECTED_SHOWN]
    lines = [f"Left out: {counts[reason]:,} who {_EXPECTED[reason]}." for reason in counted]
    shown = (row for row in rows if row["reason"] not in counted)
    return lines + [printable(f"Left out row {row['row']}, {row['name']}: {row['detail']}") for row in shown]


class TokenFile(NamedTuple):
    path: Path | None  # as the organiser gave it
    delimiter: Delimiter

    def fill(
        self, client: OrganiserClient, add: Callable[[], Json], with_ids: bool
    ) -> tuple[Json, Path | None]:
        """`add` makes players, and answers as a roster does. With no new ones there is no file."""
        names = (Path(f"tokens-{client.id}{f'-{n}' * (n > 1)}.csv") for n in count(1))
        path = self.path or next(path for path in names if not path.exists())
        columns: Sequence[str] = ("name", "token", "join_link") + ("external_id",) * with_ids
        # Tokens are shown once, so their file is opened before they are asked for.
        with new_file(path, secret=True) as file:
            answer = add()
            rows = [[one.get(column) for column in columns] for one in answer["items"] if one["token"]]
            file.write(write_csv(columns, rows, self.delimiter))
        if not rows:
            path.unlink()
        return answer, path if rows else None

    def unused(self) -> list[str]:
        """What to say if nobody was new."""
        return [f"No player is new, so {printable(self.path)} was not written."] if self.path else []
