"""From a sign-up sheet to the file of tokens to hand out."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple

import click

from mookao.cli.client import Command
from mookao.cli.files import FILE, delimiter_option, new_file
from mookao.cli.organiser.people import described
from mookao.cli.organiser.target import Target
from mookao.cli.terminal import printable
from mookao.csv_out import Delimiter, write_csv
from mookao.uploads.rosters import MAX_BYTES, RosterError, read_roster
from mookao_sdk import RosterItems

People = Sequence[Mapping[str, Any]]  # entrants or members. From a roster, they are RosterItems

# Rows that a second upload is expected to have. More than a few of them are only counted.
_EXPECTED = {"already_member": "are members already", "already_entered": "are entered already"}
_MOST_EXPECTED_SHOWN = 3

dry_run_option = click.option("--dry-run", is_flag=True, help="Only show whom the roster would add.")
external_id_option = click.option("--external-id", help="With --name: your own id, such as a student number.")


def roster_options(command: Command) -> Command:
    """Gives a command the flags for a roster, and passes them on as `roster` and `token_file`."""

    @click.option(
        "--roster", type=click.File("rb"), help="A CSV, TSV, xlsx, xls or ods file, or a list of names."
    )
    @click.option("--column", help="Where the roster's names are: a heading, a letter or a number.")
    @click.option(
        "--id-column",
        help="Likewise, your own ids to keep, or '' for none.  [default: student numbers]",
    )
    @click.option("--encoding", metavar="NAME", help="Of a text roster, such as cp1250.  [default: UTF-8]")
    @click.option(
        "--tokens",
        type=FILE,
        help="A new file for new players' tokens and join links.  [default: tokens-ID.csv]",
    )
    @delimiter_option
    @wraps(command)
    def run(
        *args: Any, roster: IO[bytes] | None, tokens: Path | None, delimiter: Delimiter, **more: Any
    ) -> None:
        how = {name: more.pop(name) for name in ("column", "id_column", "encoding")}
        if roster is None and any(value is not None for value in how.values()):
            raise click.UsageError("--column, --id-column and --encoding need --roster.")
        checked = _checked(roster.read(MAX_BYTES + 1), how) if roster else None
        command(*args, roster=checked, token_file=TokenFile(tokens, delimiter), **more)

    return run


class RosterFile(NamedTuple):
    data: bytes
    how: dict[str, Any]  # `column`, `id_column` and `encoding`

    def upload(self, target: Target, **more: Any) -> RosterItems[Any]:
        send = target.client.upload_club_roster if target.kind == "club" else target.client.upload_roster
        people: RosterItems[Any] = send(target.id, self.data, **self.how, **more)
        target.warn(people.warnings)
        return people


def _checked(data: bytes, how: dict[str, Any]) -> RosterFile:
    """Reads the roster here first, so that a refused one leaves nothing on the server."""
    try:
        read_roster(data, **how)
    except RosterError as error:
        flag = "--id-column" if error.reason == "bad_id_column" else "--column"
        problem = re.sub("`((?:id_)?column)`", lambda it: f"--{it[1].replace('_', '-')}", str(error))
        choices = _choices(flag, error.columns)
        if error.reason == "duplicate_name" and error.other_columns and not how["id_column"]:
            problem += " If they are different people, --id-column can tell them apart."
            choices = _choices("--id-column", error.other_columns)
        raise click.ClickException("\n".join(map(printable, [problem, *choices]))) from None
    return RosterFile(data, how)


def _choices(flag: str, columns: dict[str, str]) -> list[str]:
    return [f"  {flag} {value:<6}{heading}" for value, heading in columns.items()]


def preview(target: Target, roster: RosterFile, verb: str) -> People:
    """Prints whom the roster would add, and returns them."""
    people = roster.upload(target, dry_run=True)
    lines = [f"A dry run. It would {verb} {len(people):,}{':' if people else '.'}"]
    click.echo("\n".join([*lines, *(f"  {described(one)}" for one in people), *left_out_lines(people)]))
    return people


def left_out_lines(people: People) -> list[str]:
    rows = people.left_out if isinstance(people, RosterItems) else []
    counts = {reason: sum(row["reason"] == reason for row in rows) for reason in _EXPECTED}
    counted = [reason for reason, many in counts.items() if many > _MOST_EXPECTED_SHOWN]
    lines = [f"Left out: {counts[reason]:,} who {_EXPECTED[reason]}." for reason in counted]
    shown = (row for row in rows if row["reason"] not in counted)
    return lines + [printable(f"Left out row {row['row']}, {row['name']}: {row['detail']}") for row in shown]


class TokenFile(NamedTuple):
    path: Path | None  # as the organiser gave it
    delimiter: Delimiter

    def fill(self, target: Target, add: Callable[[], People], with_ids: bool) -> tuple[People, Path | None]:
        """Calls `add`, and saves the tokens of the players that it made. With none there is no file."""
        names = (Path(f"tokens-{target.id}{f'-{n}' * (n > 1)}.csv") for n in count(1))
        path = self.path or next(path for path in names if not path.exists())
        # Tokens are shown once, so their file is opened before they are asked for.
        with new_file(path, secret=True) as file:
            people = add()
            has_ids = with_ids or any(one.get("external_id") for one in people)
            columns: Sequence[str] = ("name", "token", "join_link") + ("external_id",) * has_ids
            rows = [[one.get(column) for column in columns] for one in people if one["token"]]
            file.write(write_csv(columns, rows, self.delimiter))
        if not rows:
            path.unlink()
        return people, path if rows else None

    def unused(self) -> list[str]:
        """Returns the lines to print if nobody was new."""
        return [f"No player is new, so {printable(self.path)} was not written."] if self.path else []
