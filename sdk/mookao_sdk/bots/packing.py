"""A bot's own files: as a submission, and as a version's name."""

import hashlib
import io
import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from mookao_sdk.bots.archives import MAX_BYTES, MAX_FILES, MAX_UNPACKED_BYTES
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.start_file import CLUTTER


def pack(path: Path) -> bytes:
    """A file is sent as it is. A folder becomes a zip, which is the same whenever its files are."""
    try:
        if not path.exists():
            raise NoSuchBot(f"There is no file or folder {str(path)!r}.")
        if not path.is_dir() and path.suffix.lower() not in (".py", ".zip"):
            raise NoSuchBot(
                f"{path} is no .py or .zip file. For another language, send a folder with a `run` script."
            )
        packed = _zip(path) if path.is_dir() else path.read_bytes()
    except OSError as error:
        raise NoSuchBot(f"Can't read {str(error.filename or path)!r}: {error.strerror}.") from None
    if len(packed) > MAX_BYTES:
        raise NoSuchBot(f"{path} makes {len(packed) / 2**20:.1f} MB, and the limit is {MAX_BYTES >> 20} MB.")
    return packed


def version_of(target: str, started_in: Path, modules: Sequence[str]) -> str:
    """It is a hash of the bot's folder; or else of the files that `target` names, and of its `modules`."""
    words = target.removeprefix("cmd:").split() if target.startswith("cmd:") else []
    named = [started_in / word for word in (target, target.rpartition(":")[0], *words) if word]
    if folder := next((path for path in named[:2] if os.path.isdir(path)), None):
        files = list(_files_in(folder))
    else:
        files = [path.resolve() for path in named if os.path.isfile(path)]
        files += [] if target.lower().endswith(".zip") else map(Path, modules)
    if not files:
        raise NoSuchBot("The bot's files can't be found, to name its version. Give --bot-version.")
    digests = (hashlib.sha256(file.read_bytes()).digest() for file in dict.fromkeys(files))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:8]


def _zip(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in _files_in(folder):
            if not file.resolve().is_relative_to(folder.resolve()):
                raise NoSuchBot(f"{file} is a link that leads out of the bot's folder. Put a copy there.")
            name = os.fsencode(file.relative_to(folder).as_posix()).decode(errors="replace")
            archive.writestr(zipfile.ZipInfo(name), file.read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _files_in(folder: Path) -> Iterator[Path]:
    count = size = 0
    for inside, folders, files in os.walk(folder, onerror=_raise):
        here = Path(inside)
        folders[:] = sorted(name for name in folders if not is_clutter(here / name))
        if link := next((here / name for name in folders if (here / name).is_symlink()), None):
            raise NoSuchBot(f"{link} is a link to a folder. Put a copy there.")
        for file in (here / name for name in sorted(files)):
            if file.is_file() and not is_clutter(file):
                count, size = count + 1, size + file.stat().st_size
                if count > MAX_FILES or size > MAX_UNPACKED_BYTES:
                    limits = f"{MAX_FILES:,} files or {MAX_UNPACKED_BYTES >> 20} MB"
                    raise NoSuchBot(f"{folder} has more than {limits}. Is it the bot's own folder?")
                yield file


def is_clutter(path: Path) -> bool:
    """Hidden files, which may hold secrets, are no part of a bot. Nor are caches and virtual environments."""
    return path.name.startswith(".") or path.name in CLUTTER or os.path.isfile(path / "pyvenv.cfg")


def _raise(error: OSError) -> None:
    raise error
