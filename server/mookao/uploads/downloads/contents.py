"""What lies at the top of a download, whether that is a folder or still a zip."""

import io
import os
import tempfile
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from mookao.json_values import quote
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.archives import ZippedFiles, name_of, open_zip, wanted_entries
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.start_file import CLUTTER

MAX_ZIP_ENTRIES = 500_000
MAX_ZIP_GIGABYTES = 20  # unpacked


def as_text(name: str) -> str:
    """A file's name may not be UTF-8, and macOS splits its accents from their letters."""
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def _is_litter(name: str) -> bool:
    return name in CLUTTER or name.startswith("._")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.names = sorted(name for name in os.listdir(path) if not _is_litter(name))

    def is_folder(self, name: str) -> bool:
        return os.path.isdir(self.path / name)

    def holds(self, name: str, inner: str) -> bool:
        return os.path.isfile(self.path / name / inner)

    def within(self, name: str) -> "Folder":
        return Folder(self.path / name)

    def open(self, name: str) -> IO[bytes]:
        if not os.path.isfile(self.path / name):  # a pipe would never answer
            raise NoSuchBot(f"{quote(name)} is no file.")
        return (self.path / name).open("rb")

    def files(self, names: dict[str, str], scratch: Path) -> dict[str, Path]:
        """`names` says, for each name in a student's folder, which of this folder's it is."""
        return {own: self.path / name for own, name in names.items()}


class Zip:
    """It answers as the folder that it would unpack to. Each student's files have the limits of one bot."""

    def __init__(
        self, path: Path, archive: zipfile.ZipFile, entries: list[tuple[str, zipfile.ZipInfo]]
    ) -> None:
        self.path, self._archive = path, archive
        self._inside = defaultdict[str, dict[str, zipfile.ZipInfo]](dict)
        for whole, entry in entries:
            name, slash, rest = whole.partition("/")
            self._inside[name][slash + rest] = entry
        self.names = sorted(name for name in self._inside if not _is_litter(name))
        self._bytes_left = MAX_ZIP_GIGABYTES << 30

    def is_folder(self, name: str) -> bool:
        return "" not in self._inside[name]

    def holds(self, name: str, inner: str) -> bool:
        return f"/{inner}" in self._inside[name]

    def within(self, name: str) -> "Zip":
        return Zip(
            self.path / name, self._archive, [(n[1:], one) for n, one in self._inside[name].items() if n[1:]]
        )

    def open(self, name: str) -> IO[bytes]:
        entries = wanted_entries([(name, self._inside[name][""])])
        return io.BytesIO(b"".join(content for _, content in ZippedFiles(self._archive, entries).files()))

    def files(self, names: dict[str, str], scratch: Path) -> dict[str, Path]:
        """Unpacks one student's files. Raises NoSuchBot if they are to blame."""
        entries = wanted_entries(
            ((own + rest or name).lstrip("/"), entry)
            for own, name in names.items()
            for rest, entry in self._inside[name].items()
        )
        self._bytes_left -= sum(entry.file_size for entry in entries.values())
        if self._bytes_left < 0:
            raise InvalidInput(f"{quote(self.path.name)} unpacks to more than {MAX_ZIP_GIGABYTES} GB.")
        folder = Path(tempfile.mkdtemp(dir=scratch))
        ZippedFiles(self._archive, entries).unpack(folder)
        return {"": folder}


@contextmanager
def contents_of(path: Path) -> Iterator[Folder | Zip]:
    """Raises OSError or NoSuchBot."""
    if os.path.isdir(path):
        yield Folder(path)
        return
    with path.open("rb") as file:
        yield zip_in(file, path)


def zip_in(file: IO[bytes], path: Path) -> Zip:
    archive = open_zip(file)
    if len(archive.infolist()) > MAX_ZIP_ENTRIES:
        raise NoSuchBot(f"This zip has more than {MAX_ZIP_ENTRIES:,} files.")
    named = ((name_of(entry).removeprefix("./").lstrip("/"), entry) for entry in archive.infolist())
    return Zip(path, archive, [(name, entry) for name, entry in named if name])
