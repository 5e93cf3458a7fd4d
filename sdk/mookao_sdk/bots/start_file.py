"""Which of the files in a bot's folder or zip starts the bot."""

from collections.abc import Iterable

from mookao_sdk.bots.python.errors import NoSuchBot

Place = tuple[str, ...]  # a file's path within the folder or zip

MAX_DEPTH = 32
# What editors and systems leave behind.
CLUTTER = {"__MACOSX", "__pycache__", ".git", ".idea", ".vscode", ".DS_Store", "Thumbs.db", "desktop.ini"}


class NoCode(NoSuchBot):
    """The folder or zip has nothing that could be a bot."""


def find_start(levels: Iterable[list[Place]], what: str) -> Place:
    """It is the least deep bot.py or run, or a Python file of any name with no other beside or above it.

    `levels` has the files of each depth in turn, and `what` names the folder or zip in a refusal.
    """
    seen: list[Place] = []
    sources: list[Place] = []
    for level in levels:
        level = sorted(place for place in level if "node_modules" not in place)
        if named := [place for place in level if place[-1] in ("bot.py", "run")]:
            if len({place[:-1] for place in named}) == 1:
                return named[0]
            raise NoSuchBot(
                f"{what} has no bot.py and no run, but several bots: {_listed(named)}. Choose one."
            )
        python = [place for place in level if is_python(place[-1])]
        if not sources and len(own := [place for place in python if place[-1] != "__init__.py"]) == 1:
            return own[0]
        seen, sources = seen or level, sources or python
    if len(sources) == 1:
        return sources[0]
    has = f"It has {_listed(sources or seen)}" if seen else "It is empty"
    raise (NoSuchBot if sources else NoCode)(f"{what} has no bot.py and no run program. {has}.")


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def _listed(places: list[Place]) -> str:
    return ", ".join(f"{'/'.join(place)!r:.80}" for place in places[:4])
