"""A bot's own files: as a submission, and as a version's name."""

import hashlib
import io
import os
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from mookao_sdk.loading import NoSuchBot

MAX_BYTES = 20 << 20
_MOST_FILES = 5000
_MOST_UNPACKED_BYTES = 200 << 20


def pack(path: Path) -> bytes:
    """A file as it is; a folder as a zip, which is the same whenever its files are."""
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


def version_of(target: str, started_in: Path) -> str:
    """A hash of a loaded bot's folder; or else of the files that name it, and of its own modules."""
    words = target.removeprefix("cmd:").split() if target.startswith("cmd:") else []
    named = [started_in / word for word in (target, target.rpartition(":")[0], *words) if word]
    if folder := next((path for path in named[:2] if os.path.isdir(path)), None):
        files = list(_files_in(folder))
    else:
        files = [path.resolve() for path in named if os.path.isfile(path)]
        files += [] if words else _modules_in(files[0].parent if files else started_in)
    if not files:
        raise NoSuchBot("The bot's files can't be found, to name its version. Give --bot-version.")
    digests = (hashlib.sha256(file.read_bytes()).digest() for file in dict.fromkeys(files))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:8]


def _modules_in(folder: Path) -> list[Path]:
    """Those that have been imported, without Python's and the SDK's own."""
    others = [
        Path(path).resolve() for path in (sysconfig.get_path("stdlib"), sys.prefix, Path(__file__).parent)
    ]
    others = [path for path in others if not folder.is_relative_to(path)]
    names = (
        vars(module).get("__file__")
        for module in list(sys.modules.values())
        if isinstance(module, ModuleType)
    )
    files = {Path(name).resolve() for name in names if name and os.path.isfile(name)}
    return sorted(
        file
        for file in files
        if file.is_relative_to(folder)
        and not any(map(file.is_relative_to, others))
        and "site-packages" not in file.parts
    )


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
    """Without hidden ones, which may hold secrets, caches, and virtual environments."""
    count = size = 0
    for inside, folders, files in os.walk(folder, onerror=_raise):
        here = Path(inside)
        folders[:] = sorted(name for name in folders if not _is_clutter(here / name))
        if link := next((here / name for name in folders if (here / name).is_symlink()), None):
            raise NoSuchBot(f"{link} is a link to a folder. Put a copy there.")
        for file in (here / name for name in sorted(files)):
            if file.is_file() and not _is_clutter(file):
                count, size = count + 1, size + file.stat().st_size
                if count > _MOST_FILES or size > _MOST_UNPACKED_BYTES:
                    limits = f"{_MOST_FILES:,} files or {_MOST_UNPACKED_BYTES >> 20} MB"
                    raise NoSuchBot(f"{folder} has more than {limits}. Is it the bot's own folder?")
                yield file


def _is_clutter(path: Path) -> bool:
    return path.name.startswith(".") or path.name == "__pycache__" or (path / "pyvenv.cfg").is_file()


def _raise(error: OSError) -> None:
    raise error
