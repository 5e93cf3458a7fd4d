"""Reads a bot that is handed in: one Python file, or a zip of a folder. Nothing here runs it."""

import codecs
import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from mookao.json_values import quote

MAX_BYTES = 20 << 20
MAX_UNPACKED_BYTES = 200 << 20
MAX_FILES = 5000
MAX_DEPTH = 32

_MOST_ENTRIES = 50_000  # with those that are left out
_MOST_LINKS_FOLLOWED = 16
_LONGEST_NAME, _LONGEST_PATH = 255, 1024  # in bytes
_CLUTTER = {"__MACOSX", "__pycache__", ".git", ".idea", ".vscode", ".DS_Store", "Thumbs.db", "desktop.ini"}
_OTHER_KINDS = {
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"\x1f\x8b": "a gzip or tar.gz archive",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}
_WHAT_WILL_DO = "Send a .py file, or a zip of a folder that has a bot.py or a run program."
_CODING_LINE = re.compile(rb"(?:[^\n]*\n)?[ \t\f]*#[^\n]*coding[:=]")
_IS_UTF8, _IS_ENCRYPTED = 0x800, 0x1  # an entry's flags

Place = tuple[str, ...]


class UnreadableBot(Exception):
    """Its text tells the author what to change."""


class BotFile(NamedTuple):
    place: Place  # within the bot's folder
    content: bytes
    link_to: str | None = None


class BotFiles:
    """Raises UnreadableBot, and so may reading its files. `start` names the one that is the bot."""

    def __init__(self, data: bytes) -> None:
        self._data, self.start = data, "bot.py"
        self._archive: zipfile.ZipFile | None = None
        if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            _check_is_source(data)
            return
        if data.count(b"PK\x01\x02") > _MOST_ENTRIES:  # before zipfile spends memory on each
            raise _too_many_files()
        with _damage_explained():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        entries = _entries(self._archive)
        folder, self.start = _find_start(list(entries))
        self._entries = {place[len(folder) :]: one for place, one in entries.items() if _is_in(folder, place)}
        self._links = {place: self._target(one) for place, one in self._entries.items() if _is_link(one)}
        _check_places(set(self._entries), self._links)

    def __iter__(self) -> Iterator[BotFile]:
        """One at a time, so that a large archive is never all in memory."""
        if self._archive is None:
            yield BotFile((self.start,), _as_python_reads_it(self._data))
            return
        for place, entry in self._entries.items():
            content = b"" if place in self._links else self._read(entry)
            content = _as_python_reads_it(content) if _is_python(place[-1]) else content
            yield BotFile(place, content, self._links.get(place))

    def _target(self, entry: zipfile.ZipInfo) -> str:
        if not 0 < entry.file_size <= _LONGEST_PATH or b"\0" in (target := self._read(entry)):
            raise UnreadableBot(f"The link {quote(entry.filename)} is damaged.")
        return _decode_name(target)

    def _read(self, entry: zipfile.ZipInfo) -> bytes:
        assert self._archive
        with _damage_explained(), self._archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # with no size, zipfile would inflate a false one whole


def check_bot_files(data: bytes) -> None:
    for _ in BotFiles(data):
        pass


def _check_is_source(data: bytes) -> None:
    source = _as_python_reads_it(data).removeprefix(codecs.BOM_UTF8)
    kind = next((kind for mark, kind in _OTHER_KINDS.items() if data.startswith(mark)), None)
    if not source.strip():
        kind = "empty"
    elif re.match(rb'\s*\{\s*"(cells|metadata|nbformat)"', source):
        kind = "a notebook"
    elif kind is None and b"\0" in source:
        kind = "neither text nor a zip"
    if kind:
        raise UnreadableBot(f"This file is {kind}. {_WHAT_WILL_DO}")


def _as_python_reads_it(source: bytes) -> bytes:
    """Windows may have saved it as UTF-16, or in the Polish code page."""
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return source.decode("utf-16", errors="replace").encode()
    try:
        source.decode()
    except UnicodeError:
        return source if _CODING_LINE.match(source) else source.decode("cp1250", errors="replace").encode()
    return source


def _entries(archive: zipfile.ZipFile) -> dict[Place, zipfile.ZipInfo]:
    """Its files and links, without the clutter of editors, systems and virtual environments."""
    named = [(_place_of(entry), entry) for entry in archive.infolist()]
    files = {place: entry for place, entry in named if place and not entry.filename.endswith(("/", "\\"))}
    environments = {place[:-1] for place in files if place[-1] == "pyvenv.cfg" and len(place) > 1}
    kept = {
        place: entry
        for place, entry in files.items()
        if _CLUTTER.isdisjoint(place)
        and not place[-1].startswith("._")
        and not any(place[:depth] in environments for depth in range(1, len(place)))
    }
    if len(kept) > MAX_FILES:
        raise _too_many_files()
    if (size := sum(entry.file_size for entry in kept.values())) > MAX_UNPACKED_BYTES:
        raise UnreadableBot(
            f"It unpacks to {size >> 20:,} MB, and the limit is {MAX_UNPACKED_BYTES >> 20} MB."
        )
    for entry in kept.values():
        if entry.flag_bits & _IS_ENCRYPTED:
            raise UnreadableBot("This zip has a password. Make it again without one.")
        # zipfile can't bound what the other methods unpack to.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableBot(
                "This zip has an unusual compression. Make it again with Deflate, the usual one."
            )
    return kept


def _place_of(entry: zipfile.ZipInfo) -> Place:
    name = entry.filename
    if not entry.flag_bits & _IS_UTF8 and name == entry.orig_filename:
        name = _decode_name(name.encode("cp437"))
    name = unicodedata.normalize("NFC", name[: _LONGEST_PATH + 1]).replace("\\", "/")
    place = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in place or re.match(r"/.|[A-Za-z]:", name):
        raise UnreadableBot(f"The path {quote(name)} leads outside the archive.")
    is_long = len(name.encode()) > _LONGEST_PATH or any(len(part.encode()) > _LONGEST_NAME for part in place)
    if is_long or len(place) > MAX_DEPTH:
        raise UnreadableBot(f"The path {quote(name)} is too long, or more than {MAX_DEPTH} folders deep.")
    return place


def _decode_name(raw: bytes) -> str:
    """macOS writes UTF-8 without saying so, and a Polish Windows its DOS code page."""
    with suppress(UnicodeError):
        return unicodedata.normalize("NFC", raw.decode())
    return raw.decode("cp852")


def _find_start(places: list[Place]) -> tuple[Place, str]:
    """The bot's folder and file: the least deep bot.py or run; or else the only Python file there is."""
    places = [place for place in places if "node_modules" not in place]
    named = [place for place in places if place[-1] in ("bot.py", "run")]
    found = named or [place for place in places if _is_python(place[-1])]
    depth = min(map(len, found), default=0)
    tops = sorted(place for place in found if len(place) == depth)
    if len({place[:-1] for place in tops}) == 1 and (named or len(tops) == 1):
        return tops[0][:-1], tops[0][-1]
    shown = ", ".join(quote("/".join(place)) for place in (tops or sorted(places))[:4])
    if named:
        raise UnreadableBot(f"This zip has several bots: {shown}. Send one of them.")
    has = f"It has {shown}" if shown else "It is empty"
    raise UnreadableBot(f"This zip has no bot.py and no run program. {has}. {_WHAT_WILL_DO}")


def _check_places(places: set[Place], links: dict[Place, str]) -> None:
    for place in places:
        if any(place[:depth] in places for depth in range(1, len(place))):
            raise UnreadableBot(f"The path {quote('/'.join(place))} goes through a file or a link.")
    for place in links:
        if not _stays_inside(place, links):
            raise UnreadableBot(f"The link {quote('/'.join(place))} leads outside the bot's folder.")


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


def _is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def _too_many_files() -> UnreadableBot:
    return UnreadableBot(f"This zip has more than {MAX_FILES:,} files. Leave out what the bot doesn't need.")


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError):
        raise UnreadableBot("This zip is damaged or cut short. Make it again.") from None
