"""Reads a zip of a bot's folder, which a stranger may have made. Nothing here runs the bot."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.start_file import (
    CLUTTER,
    MAX_DEPTH,
    MAX_READ_BYTES,
    Place,
    Start,
    find_start,
    is_zip_name,
)

MAX_BYTES = 20 << 20  # of a bot that is handed in
MAX_UNPACKED_BYTES = 200 << 20
MAX_FILES = 5000
MAX_NESTED_ZIPS = 3

_MOST_ENTRIES = 50_000  # with those that are left out
_MOST_LINKS_FOLLOWED = 16
_LONGEST_NAME, _LONGEST_PATH = 255, 1024  # in bytes
_IS_UTF8, _IS_ENCRYPTED = 0x800, 0x1  # an entry's flags
_OTHER_ARCHIVES = (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b")
# The comment of a server's copy of a submission that was handed in while bot.py went before run.
_BOT_PY_STARTS = b"bot.py starts this bot."


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class ZippedFiles:
    """Some of a zip's files, by the places that they will have. Raises NoSuchBot, and so may reading them."""

    def __init__(self, archive: zipfile.ZipFile, entries: dict[Place, zipfile.ZipInfo]) -> None:
        self._archive, self._entries = archive, entries
        self.links = {place: self._target(one) for place, one in entries.items() if _is_link(one)}
        _check_places(set(entries), self.links)

    def files(self) -> Iterator[tuple[Place, bytes]]:
        """They come one at a time, so that a large archive is never all in memory."""
        for place, entry in self._entries.items():
            if place not in self.links:
                yield place, _read(self._archive, entry)

    def unpack(self, folder: Path) -> None:
        for place in self._entries:
            folder.joinpath(*place).parent.mkdir(parents=True, exist_ok=True)
        for place, content in self.files():
            (path := folder.joinpath(*place)).write_bytes(content)
            path.chmod(0o755)  # a zip from Windows has no run bits
        for place, target in self.links.items():  # last, so that nothing is written through one
            folder.joinpath(*place).symlink_to(target)

    def _target(self, entry: zipfile.ZipInfo) -> str:
        if not 0 < entry.file_size <= _LONGEST_PATH or b"\0" in (target := _read(self._archive, entry)):
            raise NoSuchBot(f"The link {entry.filename!r:.80} is damaged.")
        return unicodedata.normalize("NFC", target.decode(errors="replace"))


class BotArchive(ZippedFiles):
    """The bot's own folder in a zip. `start` names the file that starts it, and `note` may say why."""

    def __init__(self, data: bytes) -> None:
        for _ in range(MAX_NESTED_ZIPS):
            archive, entries, (start, self.note) = _opened(data)
            if not is_zip_name(start[-1]):
                break
            if entries[start].file_size > MAX_BYTES:
                raise NoSuchBot(
                    f"A zip within a zip may have {MAX_BYTES >> 20} MB. Send the inner one alone."
                )
            data = _read(archive, entries[start])
        else:
            raise NoSuchBot(f"Its zips lie more than {MAX_NESTED_ZIPS} deep. Send the innermost alone.")
        self.start, folder = start[-1], start[:-1]
        own = {place[len(folder) :]: one for place, one in entries.items() if _is_in(folder, place)}
        super().__init__(archive, own)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    with _damage_explained():
        return zipfile.ZipFile(file)


def _opened(data: bytes) -> tuple[zipfile.ZipFile, dict[Place, zipfile.ZipInfo], Start]:
    if data.startswith(_OTHER_ARCHIVES):
        raise NoSuchBot("This is a RAR, 7z or gzip archive under the name of a zip. Make a real zip.")
    if data.count(b"PK\x01\x02") > _MOST_ENTRIES:  # before zipfile spends memory on each
        raise _too_many_files()
    archive = open_zip(io.BytesIO(data))
    entries = wanted_entries((name_of(entry), entry) for entry in archive.infolist())
    if archive.comment == _BOT_PY_STARTS and ("bot.py",) in entries:
        return archive, entries, Start(("bot.py",))
    levels = ([place for place in entries if len(place) == depth] for depth in range(1, MAX_DEPTH + 1))
    start = find_start(levels, lambda place: _read(archive, entries[place], MAX_READ_BYTES), "This zip")
    return archive, entries, start


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int = 0) -> bytes:
    with _damage_explained(), archive.open(entry) as file:
        return file.read(most or entry.file_size + 1)  # with no size, zipfile would inflate a false one whole


def wanted_entries(named: Iterable[tuple[str, zipfile.ZipInfo]]) -> dict[Place, zipfile.ZipInfo]:
    """The files and links are returned without the clutter of editors, systems and virtual environments."""
    placed = [(_place_of(name), entry) for name, entry in named]
    files = {place: entry for place, entry in placed if place and not entry.filename.endswith(("/", "\\"))}
    environments = {place[:-1] for place in files if place[-1] == "pyvenv.cfg" and len(place) > 1}
    kept = {
        place: entry
        for place, entry in files.items()
        if CLUTTER.isdisjoint(place)
        and not place[-1].startswith("._")
        and not any(place[:depth] in environments for depth in range(1, len(place)))
    }
    if len(kept) > MAX_FILES:
        raise _too_many_files()
    if (size := sum(entry.file_size for entry in kept.values())) > MAX_UNPACKED_BYTES:
        raise NoSuchBot(f"It unpacks to {size >> 20:,} MB, and the limit is {MAX_UNPACKED_BYTES >> 20} MB.")
    for entry in kept.values():
        if entry.flag_bits & _IS_ENCRYPTED:
            raise NoSuchBot("This zip has a password. Make it again without one.")
        # zipfile can't bound what the other methods unpack to.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NoSuchBot("This zip has an unusual compression. Make it again with Deflate, the usual one.")
    return kept


def name_of(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _IS_UTF8 and name == entry.orig_filename:
        name = name.encode("cp437").decode(errors="replace")  # macOS writes UTF-8 without saying so
    return unicodedata.normalize("NFC", name[: _LONGEST_PATH + 1]).replace("\\", "/")


def _place_of(name: str) -> Place:
    place = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in place or re.match(r"/.|[A-Za-z]:", name):
        raise NoSuchBot(f"The path {name!r:.80} leads outside the archive.")
    is_long = len(name.encode()) > _LONGEST_PATH or any(len(part.encode()) > _LONGEST_NAME for part in place)
    if is_long or len(place) > MAX_DEPTH:
        raise NoSuchBot(f"The path {name!r:.80} is too long, or more than {MAX_DEPTH} folders deep.")
    return place


def _check_places(places: set[Place], links: dict[Place, str]) -> None:
    for place in places:
        if "\ufffd" in (path := "/".join(place)):
            raise NoSuchBot(
                f"The name {path!r:.80} is not in UTF-8, as happens in a zip that Windows makes. "
                "Rename it with English letters alone, or give the folder itself instead of a zip."
            )
        if any(place[:depth] in places for depth in range(1, len(place))):
            raise NoSuchBot(f"The path {path!r:.80} goes through a file or a link.")
    for place in links:
        if not _stays_inside(place, links):
            raise NoSuchBot(f"The link {'/'.join(place)!r:.80} leads outside the bot's folder.")


def _stays_inside(link: Place, links: dict[Place, str]) -> bool:
    """Follows it as the system would, through any other links."""
    at, ahead, followed = list(link[:-1]), [link[-1]], 0
    while ahead:
        part = ahead.pop()
        if part == ".." and not at:
            return False
        if part == "..":
            at.pop()
        elif len(at) < MAX_DEPTH and (target := links.get((*at, part))):
            if (followed := followed + 1) > _MOST_LINKS_FOLLOWED or re.search(r"^/|[:\\]", target):
                return False
            ahead += reversed(target.split("/"))
            if len(ahead) > 2 * MAX_DEPTH:
                return False
        elif part not in ("", "."):
            at.append(part)
    return True


def _is_link(entry: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(entry.external_attr >> 16)


def _is_in(folder: Place, place: Place) -> bool:
    return place[: len(folder)] == folder and len(place) > len(folder)


def _too_many_files() -> NoSuchBot:
    return NoSuchBot(f"This zip has more than {MAX_FILES:,} files. Leave out what the bot doesn't need.")


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError):
        raise NoSuchBot("This zip is damaged or cut short. Make it again.") from None
