"""Finds the bot that a user names: a Python file or module, a command, a folder or a zip."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path

from mookao_sdk.bots.archives import BotArchive
from mookao_sdk.bots.launch import Launch, command_bot, python_bot, script_bot
from mookao_sdk.bots.packing import is_clutter
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.start_file import MAX_DEPTH, MAX_READ_BYTES, Place, find_start, is_python, is_zip_name


def find_bot(target: str, scratch: Path, other_kinds: str = "") -> Launch:
    """Raises NoSuchBot, which advises `other_kinds` too. A zip is unpacked somewhere under `scratch`.

    A file or module goes before a command or folder of the same name.
    """
    source, colon, name = target.rpartition(":")
    if not colon or not name.isidentifier() or os.path.isdir(target):
        source, name = target, ""
    is_zip = is_zip_name(source) and os.path.isfile(source)
    is_file = is_python(source) or "/" in source or os.sep in source
    is_own_module = source == "cmd" and any(map(os.path.isfile, ("cmd.py", "cmd/__init__.py")))
    is_module = not is_file and _is_module(source)
    with _reading(source):
        if is_zip:
            return _unzipped(Path(source), scratch, name)
        if is_file and os.path.isfile(source):
            return python_bot(source, True, name)
        if target.startswith("cmd:") and not is_own_module:
            return command_bot(target.removeprefix("cmd:"))
        if os.path.isdir(source) and not (is_module and _goes_before_folder(source, name or "play")):
            return folder_bot(Path(source), scratch, f"The folder {source!r}", name)
    if is_file or (is_zip_name(source) and not _may_be_module(source)):
        raise NoSuchBot(f"There is no file {source!r}.")
    if not _may_be_module(source):
        hint = f' A program is named as in "cmd:./{source}".' if os.path.isfile(source) else ""
        raise NoSuchBot(
            f"There is no bot {source!r}. Name {other_kinds}a file as bot.py:play, a module as "
            f'package.module:play, a folder, a zip, or a program as "cmd:node bot.mjs". '
            f"Python finds no module {source!r}.{hint}"
        )
    return python_bot(source, False, name)


def folder_bot(folder: Path, scratch: Path, what: str, name: str = "") -> Launch:
    """Raises NoSuchBot, which calls the folder `what`."""

    def read(place: Place) -> bytes:
        with folder.joinpath(*place).open("rb") as file:
            return file.read(MAX_READ_BYTES)

    with _reading(str(folder)):
        place, note = find_start(_levels(folder), read, what)
        start = folder.joinpath(*place)
        if not is_zip_name(start.name):
            return _started_by(start, name, note)
        if not start.resolve().is_relative_to(folder.resolve()):  # it could be somebody else's bot
            raise NoSuchBot(f"{start.name!r} is a link that leads out of its folder.")
        return _unzipped(start, scratch, name)


def unpack_bot(zipped: bytes, folder: Path, name: str = "") -> Launch:
    archive = BotArchive(zipped)
    archive.unpack(folder)
    return _started_by(folder / archive.start, name, archive.note)


def has_start_file(folder: Path) -> bool:
    return os.path.isfile(folder / "bot.py") or os.path.isfile(folder / "run")


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NoSuchBot(f"Can't read {str(error.filename or source)!r}: {error.strerror}.") from None


def _unzipped(path: Path, scratch: Path, name: str) -> Launch:
    return unpack_bot(path.read_bytes(), Path(tempfile.mkdtemp(dir=scratch)), name)


def _started_by(start: Path, name: str, note: str) -> Launch:
    folder = start.parent.resolve()
    if start.name != "run":
        return replace(python_bot(start.name, True, name, folder), note=note)
    if not name:
        return script_bot(folder, note)
    if not os.path.isfile(folder / "bot.py"):
        raise NoSuchBot(f"This bot is a run program, so it has no {name}.")
    return python_bot("bot.py", True, name, folder)  # whoever names a function means the Python file


def _levels(top: Path) -> Iterator[list[Place]]:
    folders = [top]
    for _ in range(MAX_DEPTH):
        inside = [path for folder in folders for path in folder.iterdir() if not is_clutter(path)]
        yield [path.relative_to(top).parts for path in inside if os.path.isfile(path)]
        folders = [path for path in inside if os.path.isdir(path) and not path.is_symlink()]


def _is_module(name: str) -> bool:
    """A folder with no __init__.py is no module here, since it could hold no bot of its own."""
    spec = PathFinder.find_spec(name, [os.getcwd(), *sys.path]) if name.isidentifier() else None
    return bool(spec and spec.has_location)


def _may_be_module(name: str) -> bool:
    top = name.partition(".")[0]
    if os.path.isfile(name) or not all(map(str.isidentifier, name.split("."))):
        return False
    return os.path.isdir(top) or _is_module(top) or any(f.find_spec(top, None) for f in sys.meta_path)


def _goes_before_folder(module: str, name: str) -> bool:
    """A module gives way only if it lacks the bot. One that fails to load is left to say so itself."""
    asking = f"import {module}, os; os._exit(3 * (not hasattr({module}, {name!r})))"
    words = [sys.executable, "-c", asking]
    return (
        not has_start_file(Path(module))
        or subprocess.run(words, input=b"", capture_output=True).returncode != 3
    )
