"""Which of the files in a bot's folder or zip starts the bot."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple

from mookao_sdk.bots.python.errors import NoSuchBot

Place = tuple[str, ...]  # a file's path within the folder or zip

MAX_DEPTH = 32
MAX_READ_BYTES = 1 << 20  # of a run and a bot.py, to choose between them
# What editors and systems leave behind.
CLUTTER = {"__MACOSX", "__pycache__", ".git", ".idea", ".vscode", ".DS_Store", "Thumbs.db", "desktop.ini"}
# What people send instead of a bot, by its file's ending.
ADVICE = {
    ".ipynb": "Export the notebook as a .py file.",
    **dict.fromkeys(
        (".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2"), "Only a zip is read, so unpack this first."
    ),
    **dict.fromkeys(
        (".java", ".jar", ".js", ".mjs", ".c", ".cpp", ".cs", ".go", ".rs"),
        "A bot in another language needs a folder with a run script.",
    ),
}

_RUN_GOES_FIRST = "This bot has both run and bot.py, so run starts it. To load bot.py instead, remove run."
_RUN_IS_A_LAUNCHER = "This bot's run only launches its bot.py, so bot.py is loaded directly."
# These are matched against a script's last command, without its quotes and the folders of its paths.
_PLAYS_ONLINE = re.compile(r"(^| )(mookao-bot|mookao_sdk)( .*)? (\.|bot|bot\.py)(:\w+)?( |$)")
_RUNS_BOT_PY = re.compile(r"(^| )(python[\d.]*|py)( -\w+)* bot\.py( \$[@*])?$")


class Start(NamedTuple):
    place: Place
    note: str = ""  # for the user, if there was a choice


def find_start(levels: Iterable[list[Place]], read: Callable[[Place], bytes], what: str) -> Start:
    """It is the least deep run or bot.py, or a Python file of any name with no other beside or above it.

    With no such code at all, it is the only zip, which the caller must open. `levels` has the files of each
    depth in turn, and `what` names the folder or zip in a refusal.
    """
    seen: list[Place] = []
    sources: list[Place] = []
    for level in levels:
        level = sorted(place for place in level if "node_modules" not in place)
        if named := [place for place in level if place[-1] in ("bot.py", "run")]:
            if len({place[:-1] for place in named}) > 1:
                raise NoSuchBot(
                    f"{what} has no bot.py and no run, but several bots: {_listed(named)}. Choose one."
                )
            return _one_of(named[0], named[1], read) if named[1:] else Start(named[0])
        python = [place for place in level if is_python(place[-1])]
        if not sources and len(own := [place for place in python if place[-1] != "__init__.py"]) == 1:
            return Start(own[0])
        seen, sources = seen + level, sources or python
    found = sources or [place for place in seen if is_zip_name(place[-1])]
    if len(found) == 1:
        return Start(found[0])
    has = f"It has {_listed(found or seen)}" if seen else "It is empty"
    advice = "" if found else next(filter(None, (advice_on(place[-1]) for place in seen)), "")
    raise NoSuchBot(f"{what} has no bot.py and no run program. {has}. {advice}".strip())


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def is_zip_name(name: str) -> bool:
    return name.lower().endswith(".zip")


def advice_on(name: str) -> str:
    return ADVICE.get(PurePath(name).suffix.lower(), "")


def _one_of(bot_py: Place, run: Place, read: Callable[[Place], bytes]) -> Start:
    if _only_launches(read(run).decode(errors="replace"), read(bot_py)):
        return Start(bot_py, _RUN_IS_A_LAUNCHER)
    return Start(run, _RUN_GOES_FIRST)


def _only_launches(script: str, source: bytes) -> bool:
    """Such a run is its author's way to play online. It would never answer a Hand on its input."""
    lines = re.sub(r"\\\r?\n|\$\(dirname [^)]{0,99}\)", "", script).splitlines()
    commands = (line.partition("#")[0].split() for line in lines)
    last = [[], *filter(None, commands)][-1][:100]
    command = " ".join(word.strip("\"'").rpartition("/")[2] for word in last)
    has_play = re.search(rb"def play\b|\bplay ?=|import .{0,200}\bplay\b", source)
    reads_hands = re.search(rb"stdin|input\(|open\(0", source)
    return bool(
        _PLAYS_ONLINE.search(command) or (_RUNS_BOT_PY.search(command) and has_play and not reads_hands)
    )


def _listed(places: list[Place]) -> str:
    return ", ".join(f"{'/'.join(place)!r:.80}" for place in places[:4])
