"""Saving a command's output."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from mookao.cli.terminal import printable
from mookao.csv_out import Delimiter, delimiter_for
from mookao_sdk.files import whole_file

FILE = click.Path(dir_okay=False, path_type=Path)


@contextmanager
def new_file(path: Path, secret: bool = False) -> Iterator[IO[bytes]]:
    """Writes a file whole or not at all. A secret one is its owner's alone, and never replaces a file."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if secret:
            path.touch(0o600, exist_ok=False)
        try:
            with whole_file(path, 0o600 if secret else 0o666) as file:
                yield file
        except BaseException:
            if secret:
                path.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise click.ClickException(f"Can't write {printable(path)}: {error.strerror}.") from None


def save_file(path: Path, content: bytes) -> None:
    with new_file(path) as file:
        file.write(content)


def free_name(name: str, taken: set[str]) -> str:
    """Returns a file's name that every system allows, and adds it to those that are `taken`."""
    plain = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]|^\.|[. ]$', "_", name.encode()[:200].decode(errors="ignore"))
    while plain.casefold() in taken:
        plain += "_"
    taken.add(plain.casefold())
    return plain


def make_room(folder: Path, what: str, *patterns: str) -> None:
    """Makes a folder for `what`, and refuses one that has such files. Call it before the work begins."""
    name = printable(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.ClickException(f"Can't make the folder {name}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK | os.X_OK):
        raise click.ClickException(f"Can't write in the folder {name}.")
    if any(any(folder.glob(pattern)) for pattern in patterns):
        raise click.ClickException(f"{name} already holds {what}. Name another folder, or empty that one.")


def delimiter_name(delimiter: Delimiter) -> str:
    """Returns the word by which the API knows a delimiter."""
    return "semicolon" if delimiter == ";" else "comma"


def _read_delimiter(ctx: click.Context, param: click.Parameter, given: str | None) -> Delimiter:
    if given:
        return ";" if given == "semicolon" else ","
    return delimiter_for(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_NUMERIC", "LANG"))), None))


csv_option = click.option("--csv", "path", type=FILE, help="Save them in this file, for a spreadsheet.")
delimiter_option = click.option(
    "--delimiter",
    type=click.Choice(["comma", "semicolon"]),
    callback=_read_delimiter,
    help="Of the CSV written. A Polish Excel needs semicolon.  [default: by your locale]",
)
