"""The bots that a user names: house bots, Python files and modules, programs and folders."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path

from mookao.bots import ismcts
from mookao.bots.house import HOUSE_BOTS, HouseBot
from mookao.json_values import quote
from mookao.lab.match import Bot, random_seed
from mookao.lab.processes.bot import BotProcess
from mookao.lab.processes.launch import Launch, folder_bot, is_bot_folder, python_bot
from mookao.lab.processes.watchdog import Watchdog
from mookao.rules.errors import InvalidInput

MAX_ITERATIONS = 1_000_000
_PROGRAM = "cmd:"


def house_bot(name: str) -> HouseBot | None:
    """`ismcts:2000` is ismcts with that many iterations."""
    base, _, effort = name.partition(":")
    if base != "ismcts" or not effort:
        return HOUSE_BOTS.get(name)
    if not (effort.isdecimal() and len(effort) < 9 and 1 <= int(effort) <= MAX_ITERATIONS):
        raise InvalidInput(f"ismcts takes 1 to {MAX_ITERATIONS:,} iterations, not {quote(effort)}.")
    return replace(HOUSE_BOTS[base], choose=partial(ismcts.choose, iterations=int(effort)))


def find_bot(target: str) -> HouseBot | Launch:
    """Raises InvalidInput if it can't be a bot. A file or module goes before a program or folder."""
    if bot := house_bot(target):
        return bot
    source, colon, name = target.rpartition(":")
    if not colon or not name.isidentifier() or os.path.isdir(target):
        source, name = target, ""
    is_file = source.lower().endswith(".py") or "/" in source or os.sep in source
    if is_file and os.path.isfile(source):
        return python_bot(source, True, name)
    is_own_module = source == "cmd" and any(map(os.path.isfile, ("cmd.py", "cmd/__init__.py")))
    if target.startswith(_PROGRAM) and not is_own_module:
        return _program(target.removeprefix(_PROGRAM))
    is_module = not is_file and _is_module(source)
    if os.path.isdir(source):
        if not is_module or (is_bot_folder(Path(source)) and not _has_bot(source, name or "play")):
            return folder_bot(Path(source), name)
    elif is_file:
        raise InvalidInput(f"There is no file {quote(source)}.")
    elif not is_module and not _may_be_module(source):
        hint = f' A program is named as in "cmd:./{source:.48}".' if os.path.isfile(source) else ""
        raise InvalidInput(
            f"There is no bot {quote(source)}. Name a house bot ({', '.join(HOUSE_BOTS)}), a file as "
            "bot.py:play, a module as package.module:play, a folder, or a program as "
            f'"cmd:node bot.mjs".{hint}'
        )
    return python_bot(source, False, name)


def load_bot(target: str, seed: str, watchdog: Watchdog, turn_seconds: float, has_keyboard: bool) -> Bot:
    """Ready to play. Raises InvalidInput, or BotFailed."""
    found = find_bot(target)
    if isinstance(found, HouseBot):
        return found
    bot = BotProcess(found, watchdog, turn_seconds, has_keyboard=has_keyboard)
    bot.load(random_seed(seed))
    return bot


def _program(command: str) -> Launch:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise InvalidInput(f"Can't read the command {quote(command)}: {str(error).lower()}.") from None
    if not words:
        raise InvalidInput('A command must follow cmd:, in quotes, as in "cmd:node bot.mjs".')
    if not (found := shutil.which(words[0])):
        why = "is not a program that may be run" if os.path.exists(words[0]) else "is not found"
        raise InvalidInput(f"The command {quote(command)} can't start: {quote(words[0])} {why}.")
    if sys.platform == "win32":
        words[0] = found  # by itself, it finds no npx.cmd
    return Launch(tuple(words), files=tuple(filter(os.path.isfile, words)))


def _is_module(name: str) -> bool:
    """A folder with no __init__.py is no module here, since it could hold no bot of its own."""
    spec = PathFinder.find_spec(name, [os.getcwd(), *sys.path]) if name.isidentifier() else None
    return bool(spec and spec.has_location)


def _may_be_module(name: str) -> bool:
    top = name.partition(".")[0]
    if os.path.isfile(name) or not all(map(str.isidentifier, name.split("."))):
        return False
    return os.path.isdir(top) or _is_module(top) or any(f.find_spec(top, None) for f in sys.meta_path)


def _has_bot(module: str, name: str) -> bool:
    """For a name that is both a module's and a bot folder's. A module that fails is left to say so itself."""
    asking = f"import {module}, os; os._exit(3 * (not hasattr({module}, {name!r})))"
    quiet = subprocess.DEVNULL
    return (
        subprocess.run([sys.executable, "-c", asking], stdin=quiet, stdout=quiet, stderr=quiet).returncode
        != 3
    )
