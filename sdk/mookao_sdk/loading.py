"""Finding the bot that a command line names."""

import importlib
import importlib.util
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from mookao_sdk.bots import BotCode, check_bot


class NoSuchBot(Exception):
    pass


def load_bot(target: str) -> BotCode:
    """`file.py:name` or `package.module:name`. What the bot's own module raises is let through."""
    where, _, name = target.rpartition(":")
    if not (where and name.isidentifier()):
        where, name = target, "play"
    module = _from_file(Path(where)) if where.lower().endswith(".py") or "/" in where else _from_module(where)
    if not hasattr(module, name):
        raise NoSuchBot(f"{where} has no {name}. Name its function or class, as in {where}:my_bot.")
    code: BotCode = getattr(module, name)
    try:
        check_bot(code)
    except (TypeError, ValueError) as error:
        raise NoSuchBot(f"{where}:{name} won't do. {error}") from None
    return code


def _from_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise NoSuchBot(f"There is no file {str(path)!r}.")
    sys.path.insert(0, str(path.resolve().parent))
    # Not under the file's own name, which may be random.py.
    loader = SourceFileLoader("mookao_bot", str(path.resolve()))
    spec = importlib.util.spec_from_file_location(loader.name, loader.path, loader=loader)
    assert spec is not None
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    exec(loader.source_to_code(path.read_bytes(), loader.path), vars(module))  # never a stale .pyc
    return module


def _from_module(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))
    if all(map(str.isidentifier, name.split("."))):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
    raise NoSuchBot(f"There is no module {name!r}. Name a bot as bot.py:play or package.module:play.")
