"""`mookao verify`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, TypeVar

import click
from rich.progress import track

from mookao.cli.options import encoding_option
from mookao.cli.terminal import counted, printable, terminal
from mookao.lab import verify as checker
from mookao.lab.record_file import export_lines, is_export
from mookao.rules.errors import InvalidInput

T = TypeVar("T")

_CHUNK_BYTES = 2**20


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--digest", help="The digest that was published. Fail unless the file has it.")
@encoding_option
def verify(file: IO[bytes], digest: str | None, encoding: str) -> None:
    """Check a game's record or a tournament's archive, offline.

    Checks each seed against its commitment, replays every move, and works out the results and the standings
    again. Prints the digest: if it is the published one, this is the real file. Exits with 1, naming the
    first thing that doesn't hold. With - as FILE, reads standard input.

    A .ndjson or .ndjson.gz file is an export of history, and each of its records is checked.

    FILE may have up to 8 GB, and needs somewhat more memory than it takes on disk.
    """
    name = str(getattr(file, "name", ""))
    if is_export(name):
        if digest is not None:
            raise click.UsageError("An export has no digest of its own: each of its records has one.")
        _say_it_holds("export", *checker.verify_export(export_lines(file, name, encoding)))
        return
    verified = checker.verify(_read(file), _with_progress, encoding)
    if digest is not None and digest.strip().lower() != verified.digest:
        raise click.ClickException(f"The file is consistent, but its digest is another: {verified.digest}")
    _say_it_holds(verified.kind, verified.games, verified.moves)
    for note in verified.notes:
        click.echo(f"Note: {printable(note)}")
    click.echo(f"Digest: {verified.digest}")


def _say_it_holds(kind: str, games: int, moves: int) -> None:
    click.echo(f"The {kind} holds: {counted(games, 'game')} and {moves:,} moves were replayed.")


def _read(file: IO[bytes]) -> bytes:
    size, data = 0, bytearray()
    with suppress(OSError):  # not every stream is a file
        size = os.fstat(file.fileno()).st_size
    if 0 < size <= checker.MAX_BYTES:
        return file.read(size)
    while max(size, len(data)) <= checker.MAX_BYTES:
        if not (chunk := file.read(_CHUNK_BYTES)):
            return bytes(data)
        data += chunk
    raise InvalidInput(f"The file is larger than {checker.MAX_BYTES >> 30} GB.")


def _with_progress(games: Sequence[T]) -> Iterator[T]:
    console = terminal(stderr=True)
    return iter(track(games, "Replaying", console=console, transient=True) if console.is_terminal else games)
