"""Who plays in a league: the bots in its folders, and those that are named."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mookao.bots.house import HouseBot
from mookao.json_values import quote
from mookao.lab.players import find_bot
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots import finding
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.packing import is_clutter
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.start_file import NoCode

MAX_BOTS = 1000


@dataclass
class LeagueBot:
    """A row of a league's results. With no `bot`, it can't play, and `error` says why."""

    name: str
    path: str  # or whatever else it was named by
    bot: HouseBot | Launch | None
    error: str = ""


def find_league_bots(
    places: Sequence[str], named: Sequence[str], scratch: Path
) -> tuple[list[LeagueBot], list[Path]]:
    """Also returns what was left out, as being no bot. Of `places`, one that is no folder is a bot's name."""
    entrants, left_out = [], []
    folders = {Path(place).resolve(): Path(place) for place in places if os.path.isdir(place)}
    for folder in folders.values():
        for path in _contents(folder):
            if entrant := _entrant_at(path, scratch):
                entrants.append(entrant)
            else:
                left_out.append(path)
    for target in (*(place for place in places if not os.path.isdir(place)), *named):
        bot = _named_bot(target, scratch, may_be_folder=target in places)
        is_path = not isinstance(bot, HouseBot) and os.path.exists(target)
        name = _name_of(Path(os.path.abspath(target))) if is_path else _text(target)
        entrants.append(LeagueBot(name, _text(target), bot))
    if len(entrants) > MAX_BOTS:
        raise InvalidInput(f"A league takes {MAX_BOTS:,} bots at most, not {len(entrants):,}.")
    _tell_apart(entrants)
    return entrants, left_out


def _named_bot(target: str, scratch: Path, may_be_folder: bool) -> HouseBot | Launch:
    try:
        return find_bot(target, scratch)
    except InvalidInput:
        if may_be_folder and ":" not in target and not os.path.exists(target):
            raise InvalidInput(f"There is no folder {quote(target)}.") from None
        raise


def _contents(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InvalidInput(f"Can't read the folder {quote(str(folder))}: {error.strerror}.") from None
    return (path for path in paths if not is_clutter(path) and path.name != "__init__.py")


def _entrant_at(path: Path, scratch: Path) -> LeagueBot | None:
    if not (os.path.isdir(path) or _is_bot_file(path)):
        return None
    name, where = _name_of(path), _text(str(path))
    try:
        # As ./name, it can't be taken for a module or a command.
        return LeagueBot(name, where, finding.find_bot(os.path.join(path.parent, path.name), scratch))
    except NoCode:
        return None
    except NoSuchBot as refusal:
        return LeagueBot(name, where, None, _text(str(refusal)))


def _is_bot_file(path: Path) -> bool:
    return path.suffix.lower() in (".py", ".zip") and os.path.isfile(path)


def _name_of(path: Path) -> str:
    return _text(path.stem if _is_bot_file(path) else path.name)


def _text(name: str) -> str:
    """A file's name may not be UTF-8, and macOS splits its accents from their letters."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _tell_apart(entrants: Sequence[LeagueBot]) -> None:
    given, taken = {entrant.name.casefold() for entrant in entrants}, set()
    for entrant in entrants:
        name, number = entrant.name, 1
        while name.casefold() in taken or (number > 1 and name.casefold() in given):
            number += 1
            name = f"{entrant.name} ({number})"
        entrant.name = name
        taken.add(name.casefold())
