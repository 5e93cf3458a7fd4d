"""Who plays in a league: the bots in its folders, and those that are named."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mookao.bots.house import HouseBot
from mookao.json_values import quote
from mookao.lab.players import find_bot
from mookao.lab.processes.launch import Launch, folder_bot, is_bot_folder, python_bot
from mookao.rules.errors import InvalidInput

MAX_BOTS = 1000
_CLUTTER = ("__pycache__", "__MACOSX", "__init__.py", "Thumbs.db", "desktop.ini")


@dataclass
class Entrant:
    """With no `bot`, it can't play, and `error` says why."""

    name: str
    path: str  # or whatever else it was named by
    bot: HouseBot | Launch | None
    error: str = ""


def find_entrants(places: Sequence[str], named: Sequence[str]) -> tuple[list[Entrant], list[Path]]:
    """Also what was left out, as being no bot. Of `places`, one that is no folder is a bot's name."""
    entrants, left_out = [], []
    folders = {Path(place).resolve(): Path(place) for place in places if os.path.isdir(place)}
    for folder in folders.values():
        for path in _contents(folder):
            if entrant := _entrant_at(path):
                entrants.append(entrant)
            else:
                left_out.append(path)
    for target in (*(place for place in places if not os.path.isdir(place)), *named):
        bot = _named_bot(target, may_be_folder=target in places)
        is_path = not isinstance(bot, HouseBot) and os.path.exists(target)
        name = _name_of(Path(os.path.abspath(target))) if is_path else _text(target)
        entrants.append(Entrant(name, _text(target), bot))
    if len(entrants) > MAX_BOTS:
        raise InvalidInput(f"A league takes {MAX_BOTS:,} bots at most, not {len(entrants):,}.")
    _tell_apart(entrants)
    return entrants, left_out


def _named_bot(target: str, may_be_folder: bool) -> HouseBot | Launch:
    try:
        return find_bot(target)
    except InvalidInput:
        if may_be_folder and ":" not in target and not os.path.exists(target):
            raise InvalidInput(f"There is no folder {quote(target)}.") from None
        raise


def _contents(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InvalidInput(f"Can't read the folder {quote(str(folder))}: {error.strerror}.") from None
    return (path for path in paths if not path.name.startswith(".") and path.name not in _CLUTTER)


def _entrant_at(path: Path) -> Entrant | None:
    name, where = _name_of(path), _text(str(path))
    if os.path.isfile(path):
        return Entrant(name, where, python_bot(os.path.abspath(path), True)) if _is_python(path) else None
    if not os.path.isdir(path):
        return None
    try:
        # Unpacking a zip often leaves the bot a folder or two further down.
        for _ in range(3):
            inside = list(_contents(path))
            if is_bot_folder(path) or len(inside) != 1 or inside[0].is_symlink() or not inside[0].is_dir():
                break
            path = inside[0]
        sources = [inner for inner in _contents(path) if _is_python(inner)]
        if len(sources) == 1 and not is_bot_folder(path):  # a course's site keeps the student's own file name
            return Entrant(name, where, python_bot(sources[0].name, True, folder=path.resolve()))
        if sources or is_bot_folder(path):
            return Entrant(name, where, folder_bot(path))
    except InvalidInput as refusal:
        return Entrant(name, where, None, _text(str(refusal)))
    return None


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def _name_of(path: Path) -> str:
    return _text(path.stem if _is_python(path) and not os.path.isdir(path) else path.name)


def _text(name: str) -> str:
    """A file's name may not be UTF-8, and macOS splits its accents from their letters."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _tell_apart(entrants: Sequence[Entrant]) -> None:
    given, taken = {entrant.name.casefold() for entrant in entrants}, set()
    for entrant in entrants:
        name, number = entrant.name, 1
        while name.casefold() in taken or (number > 1 and name.casefold() in given):
            number += 1
            name = f"{entrant.name} ({number})"
        entrant.name = name
        taken.add(name.casefold())
