"""A backup file holds plain values, not Redis's own encoding, so any Redis or Valkey can take them.

    "mookao backup 1\\n", or with history "mookao backup 4\\n"
    frames, each a 4-byte length and that much zlib of MessagePack: a `Header`, then lists of `Entry`
    a length of 0
    from format 2: frames of lists of `WholeGame`, and another length of 0
    from format 3: frames of lists of `StoredFile`, and another length of 0
    from format 4: those files include the submissions' copies to run
    the SHA-256 of all that came before

A key may come more than once, and its last entry counts. The games were read after the keys, and only those
count that had left Redis by then.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any, NamedTuple

import msgspec
from msgspec import Struct

from mookao.store.files import StoredFile
from mookao.store.games.ended import WholeGame
from mookao.store.redis.commit import encode
from mookao.store.redis.db import FORMAT_VERSION

MAGIC = b"mookao backup "
FILE_VERSION = 4

_FIRST_LINE = re.compile(MAGIC + rb"([1-9][0-9]{0,8})\n")
_DIGEST_BYTES = 32
_LARGEST_FRAME_BYTES = 2**31
_DAMAGED = "The backup is cut short or damaged."


class BackupError(Exception):
    """A backup or a restore has failed. The message is for the operator."""


class Header(Struct):
    data_format: int


class Entry(Struct, array_like=True):
    key: bytes  # without the prefix
    kind: str  # as TYPE says it; "none" for a key that was deleted during the backup
    # A row is a string's value, an item, a member, a field and its value, a score and its member, or a
    # stream entry's id, fields and values.
    rows: list[list[bytes]]
    expires_at: int | None = None


class FromDatabase(NamedTuple):
    games: Iterable[list[WholeGame]]
    files: Iterable[list[StoredFile]]


def write(
    file: IO[bytes],
    header: Header,
    batches: Iterable[list[Entry]],
    history: FromDatabase | None = None,
) -> None:
    digest = hashlib.sha256()

    def put(data: bytes) -> None:
        digest.update(data)
        file.write(data)

    def put_frame(value: object) -> None:
        frame = zlib.compress(encode(value), 1)
        put(len(frame).to_bytes(4) + frame)

    put(MAGIC + b"%d\n" % (FILE_VERSION if history else 1))
    put_frame(header)
    for part in (batches, *(history or ())):
        for batch in part:
            put_frame(batch)
        put(bytes(4))
    file.write(digest.digest())


def check(file: IO[bytes]) -> None:
    """Reads a whole backup, and raises BackupError unless it is complete and this release can use it."""
    size = file.seek(0, os.SEEK_END)
    _read_first_line(file)
    file.seek(0)
    digest, left = hashlib.sha256(), size - _DIGEST_BYTES
    while left > 0 and (chunk := file.read(min(left, 1 << 20))):
        digest.update(chunk)
        left -= len(chunk)
    if file.read() != digest.digest():
        raise BackupError(_DAMAGED)
    for _ in chain(read(file), read_games(file), read_files(file)):
        pass


def has_history(file: IO[bytes]) -> bool:
    return _read_first_line(file) > 1


def lacks_copies_to_run(file: IO[bytes]) -> bool:
    return _read_first_line(file) < 4


def read(file: IO[bytes]) -> Iterator[list[Entry]]:
    _read_first_line(file)
    header = _read_frame(file, Header)
    if header is None:
        raise BackupError(_DAMAGED)
    refuse_newer("The data in this backup", header.data_format, FORMAT_VERSION)
    while (batch := _read_frame(file, list[Entry])) is not None:
        yield batch


def read_games(file: IO[bytes]) -> Iterator[list[WholeGame]]:
    return _read_part(file, 2, list[WholeGame])


def read_files(file: IO[bytes]) -> Iterator[list[StoredFile]]:
    return _read_part(file, 3, list[StoredFile])


def refuse_newer(what: str, its_format: int, ours: int) -> None:
    if its_format > ours:
        raise BackupError(
            f"{what} has format {its_format}, and this release reads up to {ours}. Upgrade mookao."
        )


def _read_first_line(file: IO[bytes]) -> int:
    file.seek(0)
    line = file.readline(32)
    if not (match := _FIRST_LINE.fullmatch(line)):
        is_start_of_one = line.startswith(MAGIC) or MAGIC.startswith(line)
        raise BackupError(_DAMAGED if is_start_of_one else "This file is not a MooKao backup.")
    refuse_newer("This backup", int(match[1]), FILE_VERSION)
    return int(match[1])


def _read_part(file: IO[bytes], number: int, kind: Any) -> Iterator[Any]:
    """Yields the batches of one part of the file. Part n came with format n."""
    if _read_first_line(file) >= number:
        for _ in range(number - 1):
            while length := int.from_bytes(file.read(4)):
                file.seek(length, os.SEEK_CUR)
        while (batch := _read_frame(file, kind)) is not None:
            yield batch


def _read_frame(file: IO[bytes], kind: Any) -> Any:
    length = int.from_bytes(file.read(4))
    if not length:
        return None
    try:
        frame = zlib.decompressobj().decompress(file.read(length), _LARGEST_FRAME_BYTES)
        return msgspec.msgpack.decode(frame, type=kind)
    except (zlib.error, msgspec.DecodeError):
        raise BackupError(_DAMAGED) from None
