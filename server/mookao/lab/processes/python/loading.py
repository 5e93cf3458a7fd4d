"""Finds the function or class that is the bot."""

import importlib
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


class NoBot(Exception):
    """The name is wrong, or what it names is no bot."""


def load_bot(source: str, is_file: bool, name: str) -> tuple[Any, ModuleType]:
    """`name` may be empty. Whatever the bot's own module raises is let through."""
    try:
        module = _import_file(Path(source).resolve()) if is_file else _import_module(source)
    except ModuleNotFoundError as error:
        if error.name != "mookao_sdk":
            raise
        raise NoBot(
            f"{source} imports mookao_sdk, which is not installed beside mookao. Start the command with "
            "./run, or install the SDK from the checkout: pip install ./sdk"
        ) from None
    code = getattr(module, name or "play", None) or (None if name else _only_class_in(module))
    if code is None:
        raise NoBot(
            f"{source} has no {name or 'play'}. Name a function or class in it, as in {source}:my_bot."
        )
    target = f"{source}:{name}" if name else source
    play = getattr(code, "play", None) if isinstance(code, type) else code
    if not callable(play):
        raise NoBot(f"{target} must be a function that takes a Hand, or a class with a play method.")
    if (events := getattr(code, "events", None)) not in (None, "none", "new", "all"):
        raise NoBot(f'The events of {target} must be "none", "new" or "all", not {events!r:.48}.')
    return code, module


def _import_file(path: Path) -> ModuleType:
    # Not under the file's own name, which may be random.py.
    os.environ["MOOKAO_BOT_FILE"] = str(path)
    sys.path[:0] = [str(Path(__file__).with_name("importable")), str(path.parent)]
    return importlib.import_module("mookao_bot")


def _import_module(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise NoBot(f"There is no bot {name!r}: Python finds no module {error.name!r}.") from None
        raise


def _only_class_in(module: ModuleType) -> type | None:
    own = {c for c in vars(module).values() if isinstance(c, type) and c.__module__ == module.__name__}
    playing = [kind for kind in own if hasattr(kind, "play")]
    return playing[0] if len(playing) == 1 else None
