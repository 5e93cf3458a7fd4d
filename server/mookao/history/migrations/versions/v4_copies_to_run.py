"""A copy to run of each submission that plays only as earlier releases read it.

They guessed the encodings of Python files and of a zip's names, took a bot.py or run at any depth before
a Python file of another name, and took a bot.py before a run beside it. That reading is kept here alone.
"""

import codecs
import io
import re
import unicodedata
import zipfile
import zlib
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"

_CLUTTER = {"__MACOSX", "__pycache__", ".git", ".idea", ".vscode", ".DS_Store", "Thumbs.db", "desktop.ini"}
_CODING_LINE = re.compile(rb"(?:[^\n]*\n)?[ \t\f]*#[^\n]*coding[:=]")
_IS_UTF8 = 0x800  # an entry's flag

_SUBMISSIONS = sa.text("SELECT number FROM mookao_files WHERE kind = 'submission'")
_ONE = sa.text("SELECT name, player_id, club_id, content FROM mookao_files WHERE number = :number")
_ADD = sa.text(
    "INSERT INTO mookao_files (name, kind, player_id, club_id, content)"
    " VALUES (:name, 'copy-to-run', :player_id, :club_id, :content)"
)


def upgrade() -> None:
    connection = op.get_bind()
    for number in connection.scalars(_SUBMISSIONS).all():
        row = connection.execute(_ONE, {"number": number}).one()
        if copy := copy_to_run(row.content):
            connection.execute(_ADD, {**row._mapping, "content": copy})


def copy_to_run(data: bytes) -> bytes | None:
    """Returns None for a submission that needs no copy, or is damaged."""
    if not data.startswith(b"PK\x03\x04"):
        return None if (source := _as_utf8(data)) == data else source
    with suppress(zipfile.BadZipFile, zlib.error, EOFError, ValueError):
        return _zip_to_run(zipfile.ZipFile(io.BytesIO(data)))
    return None


def _zip_to_run(archive: zipfile.ZipFile) -> bytes | None:
    """The copy has the bot's own folder alone."""
    entries = {_place(one): one for one in archive.infolist() if not one.filename.endswith(("/", "\\"))}
    environments = {place[:-1] for place in entries if place[1:] and place[-1] == "pyvenv.cfg"}
    places = [
        place
        for place in entries
        if place and _CLUTTER.isdisjoint(place) and not place[-1].startswith("._")
        if not any(place[:depth] in environments for depth in range(1, len(place)))
    ]
    sources = [place for place in places if place[-1].lower().endswith(".py")]
    starts = [place for place in places if place[-1] in ("bot.py", "run") and "node_modules" not in place]
    folder = min(starts or (place for place in sources if "node_modules" not in place), key=len)[:-1]
    own = {place: entries[place] for place in places if place[:-1][: len(folder)] == folder}
    changed = {}
    for place in own.keys() & sources:
        if (source := _as_utf8(saved := archive.read(own[place]))) != saved:
            changed[place] = source
    has_guessed_name = any(
        not one.flag_bits & _IS_UTF8 and not one.orig_filename.isascii() for one in own.values()
    )
    has_both = {(*folder, "bot.py"), (*folder, "run")} <= own.keys()
    if not (changed or has_guessed_name or has_both or any(len(place) <= len(folder) for place in sources)):
        return None
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as copying:
        if has_both:  # the run stays, since bot.py may call it
            copying.comment = b"bot.py starts this bot."
        for place, entry in own.items():
            new = zipfile.ZipInfo("/".join(place[len(folder) :]))
            new.external_attr = entry.external_attr  # which says whether it is a link
            copying.writestr(
                new, changed[place] if place in changed else archive.read(entry), zipfile.ZIP_DEFLATED
            )
    return copy.getvalue()


def _place(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    name = entry.filename
    if not entry.flag_bits & _IS_UTF8 and name == entry.orig_filename:
        raw = name.encode("cp437")
        name = raw.decode("utf-8" if _is_utf8(raw) else "cp852")
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", "."))


def _as_utf8(source: bytes) -> bytes:
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return source.decode("utf-16", errors="replace").encode()
    is_readable = _is_utf8(source) or _CODING_LINE.match(source)
    return source if is_readable else source.decode("cp1250", errors="replace").encode()


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data
