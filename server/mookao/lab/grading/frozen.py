"""A bot as an exam keeps it: a copy of its files under their hash, which nobody's later edit reaches."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

from msgspec import Struct

from mookao.bots.house import HouseBot
from mookao.json_values import encode_json
from mookao.lab.players import house_bot
from mookao.lab.processes.copying import copy_files
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.launch import Launch, python_bot, script_bot
from mookao_sdk.bots.start_file import CLUTTER

_RUN = "./run"


class FrozenBot(Struct, frozen=True, omit_defaults=True):
    """A house bot has only its `id`, which is its name. Any other's is the hash of all that follows."""

    id: str
    files: dict[str, str] = {}  # each one's SHA-256, by its path
    words: tuple[str, ...] = ()  # its command; or for Python, "file" or "module", that, and the bot's name
    is_python: bool = False

    @property
    def file_name(self) -> str:
        return self.id[:32].replace(":", "-")


def freeze(launch: Launch, shelf: Path) -> FrozenBot:
    """Copies a bot into the folder `shelf`, unless it is there already. Raises InvalidInput."""
    words, names = list(launch.words[-3:] if launch.is_python else launch.words), {}
    if launch.folder and not launch.is_python:
        words = [_RUN]
    elif launch.folder is None:
        # A lone file is bot.py, as on a host, so that its name doesn't tell two copies apart.
        is_lone = launch.is_python and words[0] == "file"
        installed = {file for file in launch.files if file == shutil.which(Path(file).name)}
        names = {file: "bot.py" if is_lone else Path(file).name for file in set(launch.files) - installed}
        words = [f"./{names[w]}" if w in names and not n else names.get(w, w) for n, w in enumerate(words)]
    with tempfile.TemporaryDirectory(dir=shelf) as draft:
        sources = {"": launch.folder} if launch.folder else {n: Path(file) for file, n in names.items()}
        (copy := Path(draft, "bot")).mkdir()
        copy_files(sources, copy, CLUTTER)
        files = _hashes(copy)
        if any(not word.isprintable() for word in words):
            raise InvalidInput("The name of the file that starts it is not plain UTF-8 text.")
        its_id = hashlib.sha256(encode_json([files, words, launch.is_python])).hexdigest()
        bot = FrozenBot(its_id, files, tuple(words), launch.is_python)
        if not (shelf / bot.file_name).exists():
            copy.rename(shelf / bot.file_name)
    return bot


def thaw(bot: FrozenBot, shelf: Path, folder: Path) -> HouseBot | Launch:
    """Copies it into the empty `folder`, so that it remembers nothing of another run. Raises InvalidInput."""
    if not bot.words and (house := house_bot(bot.id)):
        return house
    check_files(bot, shelf)
    copy_files({"": shelf / bot.file_name}, folder, CLUTTER)
    if bot.is_python:
        kind, source, name = bot.words
        return python_bot(source, kind == "file", name, folder)
    return script_bot(folder.resolve()) if bot.words == (_RUN,) else Launch(bot.words, folder)


def check_files(bot: FrozenBot, shelf: Path) -> None:
    if _hashes(shelf / bot.file_name) != bot.files:
        raise InvalidInput(f"The files in {shelf / bot.file_name} have changed since the exam was set.")


def _hashes(folder: Path) -> dict[str, str]:
    hashes = {}
    for path in sorted(folder.rglob("*")):
        name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")
        if not CLUTTER.isdisjoint(name.split("/")):  # which a person who looks at the files may leave
            continue
        if path.is_symlink():
            hashes[name] = hashlib.sha256(os.fsencode(path.readlink())).hexdigest()
        elif path.is_file():
            with open(path, "rb") as file:
                hashes[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes
