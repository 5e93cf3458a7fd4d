"""`mookao verify`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, TypeVar

import click
from rich.progress import track

from mookao.cli.terminal import printable, terminal
from mookao.lab import verify as checker
from mookao.rules.errors import InvalidInput

T = TypeVar("T")

_CHUNK_BYTES = 2**20


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--digest", help="The digest that was published. Fail unless the file has it.")
def verify(file: IO[bytes], digest: str | None) -> None:
    """Check a game's record or a tournament's archive, offline.

    Checks each seed against its commitment, replays every move, and works out the results and the standings
    again. Prints the digest: if it is the published one, this is the real file. Exits with 1, naming the
    first thing that doesn't hold. With - as FILE, reads standard input.
    """
    try:
        verified = checker.verify(_read(file), _with_progress)
    except InvalidInput as error:
        raise click.ClickException(printable(error)) from None
    if digest is not None and digest.strip().lower() != verified.digest:
        raise click.ClickException(f"The file is consistent, but its digest is another: {verified.digest}")
    games = f"{verified.games:,} game{'s' * (verified.games != 1)}"
    click.echo(f"The {verified.kind} holds: {games} and {verified.moves:,} moves were replayed.")
    for note in verified.notes:
        click.echo(f"Note: {printable(note)}")
    click.echo(f"Digest: {verified.digest}")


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
