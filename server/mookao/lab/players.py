"""The bots that a user names: house bots, and functions or classes of their own."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib.machinery import SourceFileLoader
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from mookao.bots import ismcts
from mookao.bots.house import HOUSE_BOTS, HouseBot
from mookao.json_values import Json, quote
from mookao.rules.errors import InvalidInput

MAX_ITERATIONS = 1_000_000
_module_numbers = count(1)
_bot_folders: set[Path] = set()


@dataclass(frozen=True)
class Player:
    """A user's bot in one seat of one game."""

    play: Callable[[Json], object]
    finished: Callable[[Json], object] | None
    events: str


@dataclass(frozen=True)
class OwnBot:
    code: Any  # a function or a class

    def sit_down(self) -> Player:
        is_class = isinstance(self.code, type)
        bot = self.code() if is_class else self.code
        finished = getattr(bot, "finished", None) if is_class else None
        return Player(bot.play if is_class else bot, finished, getattr(bot, "events", None) or "none")


Bot = HouseBot | OwnBot


def house_bot(name: str) -> HouseBot | None:
    """`ismcts:2000` is ismcts with that many iterations."""
    base, _, effort = name.partition(":")
    if base != "ismcts" or not effort:
        return HOUSE_BOTS.get(name)
    if not (effort.isdecimal() and len(effort) < 9 and 1 <= int(effort) <= MAX_ITERATIONS):
        raise InvalidInput(f"ismcts takes 1 to {MAX_ITERATIONS:,} iterations, not {quote(effort)}.")
    return replace(HOUSE_BOTS[base], choose=partial(ismcts.choose, iterations=int(effort)))


def load_bot(target: str) -> Bot:
    """Raises InvalidInput for a target that names no bot, and whatever the bot's own module raises."""
    if bot := house_bot(target):
        return bot
    source, colon, name = target.rpartition(":")
    if not colon or not name.isidentifier():
        source, name = target, "play"
    is_file = source.lower().endswith(".py") or "/" in source
    try:
        module = _import_file(Path(source)) if is_file else _import_module(source)
    except ModuleNotFoundError as error:
        if error.name != "mookao_sdk":
            raise
        raise InvalidInput(
            f"{source} imports mookao_sdk, which is not installed beside mookao. Start the command with "
            "./run, or install the SDK from the checkout: pip install ./sdk"
        ) from None
    code = getattr(module, name, None)
    if code is None:
        raise InvalidInput(f"{source} has no {name}. Name a function or class in it, as in {source}:my_bot.")
    play = getattr(code, "play", None) if isinstance(code, type) else code
    if inspect.iscoroutinefunction(play):
        raise InvalidInput(f"{target} is async, but a bot must return its move.")
    if not callable(play):
        raise InvalidInput(f"{target} must be a function that takes a Hand, or a class with a play method.")
    if (events := getattr(code, "events", None)) not in (None, "none", "new", "all"):
        raise InvalidInput(f'The events of {target} must be "none", "new" or "all", not {quote(events)}.')
    return OwnBot(code)


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise InvalidInput(f"There is no file {quote(str(path))}.")
    path = path.resolve()
    _look_first_in(path.parent)
    # A name of its own each time: two seats given one file share no globals, and random.py hides nothing.
    name = f"mookao_bot_{next(_module_numbers)}"
    loader = SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Not from __pycache__, which misses an edit of the same length within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    return module


def _import_module(name: str) -> ModuleType:
    unknown = InvalidInput(
        f"There is no bot {quote(name)}. Name a house bot ({', '.join(HOUSE_BOTS)}), "
        "a file as bot.py:play, or a module as package.module:play."
    )
    if not all(part.isidentifier() for part in name.split(".")):
        raise unknown
    _look_first_in(Path.cwd())
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise unknown from None
        raise


def _look_first_in(folder: Path) -> None:
    """Forget what earlier bots imported from beside them: new/ and old/ may each have a helpers.py."""
    others = _bot_folders - {folder}
    theirs = {name for name in list(sys.modules) if "." not in name and _home_of(name) in others} - {"mookao"}
    for name in list(sys.modules):
        if name.partition(".")[0] in theirs:
            del sys.modules[name]
    _bot_folders.add(folder)
    sys.path.insert(0, str(folder))


def _home_of(name: str) -> Path | None:
    """The folder in which a top-level module or package was found."""
    spec = getattr(sys.modules[name], "__spec__", None)
    if spec is None:
        return None
    place = next(iter(spec.submodule_search_locations or ()), spec.origin if spec.has_location else None)
    return Path(place).parent if place else None
