"""Saving a command's output."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from mookao.cli.terminal import printable
from mookao.competition.csv_out import Delimiter, delimiter_for


@contextmanager
def new_file(path: Path, secret: bool = False) -> Iterator[IO[bytes]]:
    """Whole or not at all. A secret one is its owner's alone, and never replaces another file."""
    written = path if secret else path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(written, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if secret else 0o666)
        try:
            with open(descriptor, "wb") as file:
                yield file
            written.replace(path)
        except BaseException:
            written.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise click.ClickException(f"Can't write {printable(path)}: {error.strerror}.") from None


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
