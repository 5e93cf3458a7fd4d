"""Finding the bot that a command line names."""

import importlib
import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from mookao_sdk.bots import BotCode, check_bot
from mookao_sdk.programs.bot import program_bot
from mookao_sdk.programs.commands import command_for, split_command


class NoSuchBot(Exception):
    pass


def load_bot(target: str, copies: int = 1) -> BotCode:
    """`file.py:name`, `package.module:name`, `cmd:command`, or a folder, which becomes the current one.

    A program is started in so many `copies`. What a bot's own module raises is let through.
    """
    where, _, name = target.rpartition(":")
    if not (where and name.isidentifier()) or os.path.isdir(target):
        where, name = target, ""
    is_file = where.lower().endswith(".py") or "/" in where or os.sep in where
    if is_file and os.path.isfile(where):
        return _bot_in(_from_file(Path(where)), where, name)
    if target.startswith("cmd:") and not _has_own_module("cmd"):
        try:
            return program_bot(split_command(target.removeprefix("cmd:")), copies)
        except ValueError as error:
            raise NoSuchBot(f"Can't start {target!r}: {error}.") from None
    if os.path.isdir(where) and (is_file or not _is_module_with(where, name or "play")):
        return _from_folder(Path(where), name, copies)
    if is_file:
        raise NoSuchBot(f"There is no file {where!r}.")
    return _bot_in(_from_module(where), where, name)


def _bot_in(module: ModuleType, where: str, name: str) -> BotCode:
    if not name:
        own = (c for c in vars(module).items() if getattr(c[1], "__module__", None) == module.__name__)
        classes = {kind: called for called, kind in own if isinstance(kind, type) and hasattr(kind, "play")}
        name = classes.popitem()[1] if len(classes) == 1 and not hasattr(module, "play") else "play"
    if not hasattr(module, name):
        raise NoSuchBot(f"{where} has no {name}. Name its function or class, as in {where}:my_bot.")
    code: BotCode = getattr(module, name)
    try:
        check_bot(code)
    except (TypeError, ValueError) as error:
        raise NoSuchBot(f"{where}:{name} won't do. {error}") from None
    return code


def _from_folder(folder: Path, name: str, copies: int) -> BotCode:
    has_python = (folder / "bot.py").is_file()
    if not has_python and (name or not (folder / "run").is_file()):
        raise NoSuchBot(f"The folder {str(folder)!r} has no bot.py{'' if name else ' and no run'}.")
    try:
        os.chdir(folder)
        if not has_python:
            return program_bot(command_for(Path("run")), copies)
    except OSError as error:
        raise NoSuchBot(f"Can't read {str(folder)!r}: {error.strerror}.") from None
    return _bot_in(_from_file(Path("bot.py")), str(folder), name)


def _from_file(path: Path) -> ModuleType:
    # As mookao_bot, since the file's own name may be random.py.
    os.environ["MOOKAO_BOT_FILE"] = str(path.resolve())
    sys.path[:0] = [str(Path(__file__).with_name("importable")), str(path.resolve().parent)]
    sys.modules.pop("mookao_bot", None)
    return importlib.import_module("mookao_bot")


def _from_module(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))
    if all(map(str.isidentifier, name.split("."))):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
    raise NoSuchBot(
        f"There is no module {name!r}. Name a bot as bot.py:play, package.module:play, a folder, "
        'or "cmd:node bot.mjs".'
    )


def _has_own_module(name: str) -> bool:
    return os.path.isfile(f"{name}.py") or os.path.isfile(f"{name}/__init__.py")


def _is_module_with(where: str, name: str) -> bool:
    """A module goes before a folder of the same name."""
    spec = PathFinder.find_spec(where, [os.getcwd(), *sys.path]) if where.isidentifier() else None
    return bool(spec and spec.has_location) and hasattr(_from_module(where), name)
