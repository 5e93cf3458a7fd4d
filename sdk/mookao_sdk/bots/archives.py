"""Reads a zip of a bot's folder, which a stranger may have made. Nothing here runs the bot."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.start_file import CLUTTER, MAX_DEPTH, Place, find_start

MAX_BYTES = 20 << 20  # of a bot that is handed in
MAX_UNPACKED_BYTES = 200 << 20
MAX_FILES = 5000

_MOST_ENTRIES = 50_000  # with those that are left out
_MOST_LINKS_FOLLOWED = 16
_LONGEST_NAME, _LONGEST_PATH = 255, 1024  # in bytes
_IS_UTF8, _IS_ENCRYPTED = 0x800, 0x1  # an entry's flags


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class BotArchive:
    """Raises NoSuchBot, and so may reading its files. `start` names the file that starts the bot."""

    def __init__(self, data: bytes) -> None:
        if data.count(b"PK\x01\x02") > _MOST_ENTRIES:  # before zipfile spends memory on each
            raise _too_many_files()
        with _damage_explained():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        entries = _entries(self._archive)
        levels = ([place for place in entries if len(place) == depth] for depth in range(1, MAX_DEPTH + 1))
        start = find_start(levels, "This zip")
        self.start, folder = start[-1], start[:-1]
        self._entries = {place[len(folder) :]: one for place, one in entries.items() if _is_in(folder, place)}
        self.links = {place: self._target(one) for place, one in self._entries.items() if _is_link(one)}
        _check_places(set(self._entries), self.links)

    def files(self) -> Iterator[tuple[Place, bytes]]:
        """They come one at a time, so that a large archive is never all in memory."""
        return ((place, self._read(one)) for place, one in self._entries.items() if place not in self.links)

    def unpack(self, folder: Path) -> None:
        for place in self._entries:
            folder.joinpath(*place).parent.mkdir(parents=True, exist_ok=True)
        for place, content in self.files():
            (path := folder.joinpath(*place)).write_bytes(content)
            path.chmod(0o755)  # a zip from Windows has no run bits
        for place, target in self.links.items():  # last, so that nothing is written through one
            folder.joinpath(*place).symlink_to(target)

    def _target(self, entry: zipfile.ZipInfo) -> str:
        if not 0 < entry.file_size <= _LONGEST_PATH or b"\0" in (target := self._read(entry)):
            raise NoSuchBot(f"The link {entry.filename!r:.80} is damaged.")
        return unicodedata.normalize("NFC", target.decode(errors="replace"))

    def _read(self, entry: zipfile.ZipInfo) -> bytes:
        with _damage_explained(), self._archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # with no size, zipfile would inflate a false one whole


def _entries(archive: zipfile.ZipFile) -> dict[Place, zipfile.ZipInfo]:
    """The files and links are returned without the clutter of editors, systems and virtual environments."""
    named = [(_place_of(entry), entry) for entry in archive.infolist()]
    files = {place: entry for place, entry in named if place and not entry.filename.endswith(("/", "\\"))}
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


def _place_of(entry: zipfile.ZipInfo) -> Place:
    name = entry.filename
    if not entry.flag_bits & _IS_UTF8 and name == entry.orig_filename:
        name = name.encode("cp437").decode(errors="replace")  # macOS writes UTF-8 without saying so
    name = unicodedata.normalize("NFC", name[: _LONGEST_PATH + 1]).replace("\\", "/")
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
