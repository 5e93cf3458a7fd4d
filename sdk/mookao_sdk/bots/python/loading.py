"""Imports a bot's file or module, and finds the function or class that is the bot."""

import importlib
import os
import sys
import sysconfig
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from .calling import check_bot
from .errors import NoSuchBot


class LoadedBot(NamedTuple):
    code: Any
    source: str | None  # the file that it is in
    files: list[str]  # of the modules that it has imported from its own folder


def load_bot(kind: str, source: str, name: str) -> LoadedBot:
    """`kind` is "file" or "module", and `name` may be empty. What the bot's module raises is let through."""
    folder = Path(source).resolve().parent if kind == "file" else Path.cwd()
    sys.path.insert(0, str(folder))
    module = _import_file(Path(source).resolve()) if kind == "file" else _import_module(source)
    code = getattr(module, name or "play", None) or (None if name else _only_class_in(module))
    if code is None:
        raise NoSuchBot(f"{source} has no {name or 'play'}. Name its function or class, as in {source}:mine.")
    try:
        check_bot(code)
    except (TypeError, ValueError) as error:
        raise NoSuchBot(f"{source}:{name or 'play'} won't do. {error}") from None
    return LoadedBot(code, module.__file__, _modules_in(folder))


def _import_file(path: Path) -> ModuleType:
    # Not under the file's own name, which may be random.py.
    os.environ["MOOKAO_BOT_FILE"] = str(path)
    sys.path.insert(0, str(Path(__file__).with_name("importable")))
    return importlib.import_module("mookao_bot")


def _import_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise NoSuchBot(f"There is no bot {name!r}: Python finds no module {error.name!r}.") from None
        raise


def _only_class_in(module: ModuleType) -> type | None:
    own = {c for c in vars(module).values() if isinstance(c, type) and c.__module__ == module.__name__}
    playing = [kind for kind in own if hasattr(kind, "play")]
    return playing[0] if len(playing) == 1 else None


def _modules_in(folder: Path) -> list[str]:
    """Python's own modules and the SDK's are left out, even if they lie in that folder."""
    modules = (module for module in list(sys.modules.values()) if isinstance(module, ModuleType))
    names = (str(vars(module).get("__file__")) for module in modules)
    files = {Path(name).resolve() for name in names if name.startswith(str(folder)) and os.path.isfile(name)}
    sdk = Path(__file__).parents[2]
    others = (Path(path).resolve() for path in (sysconfig.get_path("stdlib"), sys.prefix, sdk))
    inside = [path for path in others if not folder.is_relative_to(path)]
    own = (file for file in files if file.is_relative_to(folder) and "site-packages" not in file.parts)
    return [str(file) for file in sorted(own) if not any(map(file.is_relative_to, inside))]
