"""Who plays in a league: the bots in its folders and zips, and those that are named."""

import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mookao.bots.house import HouseBot
from mookao.json_values import quote
from mookao.lab.players import find_bot
from mookao.lab.processes.copying import copy_files
from mookao.names import name_key
from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads.contents import as_text
from mookao.uploads.downloads.reader import Download, Student, is_one_bot, read_download
from mookao.uploads.downloads.saved import NOTHING_HANDED_IN
from mookao_sdk.bots import finding
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.start_file import advice_on, is_python, is_zip_name

MAX_BOTS = 1000


@dataclass
class LeagueBot:
    """A row of a league's results. With no `bot`, it can't play, and `error` says why."""

    name: str
    path: str  # or whatever else it was named by
    bot: HouseBot | Launch | None
    error: str = ""
    site_id: str | None = None
    is_late: bool = False
    own_name: str = ""  # a student's, without what tells namesakes apart
    is_missing: bool = False  # the student handed nothing in


def find_league_bots(
    places: Sequence[str], named: Sequence[str], scratch: Path
) -> tuple[list[LeagueBot], dict[Path, Download]]:
    """Also returns how each download was read. Of `places`, one that is no download is a bot's name."""
    classes = [place for place in places if _holds_many(place)]
    once_each = {Path(place).resolve(): Path(place) for place in classes}
    downloads = {path: read_download(path, scratch) for path in once_each.values()}
    students = [student for download in downloads.values() for student in download.students]
    targets = [*(place for place in places if place not in classes), *named]
    if (count := len(students) + len(targets)) > MAX_BOTS:
        raise InvalidInput(f"A league takes {MAX_BOTS:,} bots at most, not {count:,}.")
    others = [_named_bot(target, scratch, may_be_folder=target in places) for target in targets]
    entrants = [*(_students_bot(student, scratch) for student in students), *others]
    tell_apart(entrants)
    return entrants, downloads


def _holds_many(place: str) -> bool:
    return os.path.isdir(place) or (
        is_zip_name(place) and os.path.isfile(place) and not is_one_bot(Path(place))
    )


def _named_bot(target: str, scratch: Path, may_be_folder: bool) -> LeagueBot:
    try:
        bot = find_bot(target, scratch)
    except InvalidInput:
        if may_be_folder and ":" not in target and not os.path.exists(target) and not is_zip_name(target):
            raise InvalidInput(f"There is no folder {quote(target)}.") from None
        if os.path.isfile(target) and advice_on(target):
            raise InvalidInput(f"{quote(target)} can't play. {advice_on(target)}") from None
        raise
    name = target
    if not isinstance(bot, HouseBot) and os.path.exists(target):
        path = Path(os.path.abspath(target))
        name = path.stem if path.is_file() and (is_python(target) or is_zip_name(target)) else path.name
    return LeagueBot(as_text(name), as_text(target), bot)


def _students_bot(student: Student, scratch: Path) -> LeagueBot:
    entrant = LeagueBot(student.name, student.path, None, student.problem, student.site_id, student.is_late)
    entrant.own_name, entrant.is_missing = student.name, student.problem == NOTHING_HANDED_IN
    try:
        entrant.bot = None if student.problem else _launch_of(student.files, scratch)
    except (NoSuchBot, InvalidInput) as refusal:
        entrant.error = as_text(str(refusal))
    return entrant


def _launch_of(files: dict[str, Path], scratch: Path) -> Launch:
    if files.keys() != {""}:
        copy_files(files, folder := Path(tempfile.mkdtemp(dir=scratch)))
        return finding.folder_bot(folder, scratch, "It")
    if os.path.isdir(path := files[""]):
        return finding.folder_bot(path, scratch, "It")
    # As ./name, it can't be taken for a module or a command.
    return finding.find_bot(os.path.join(path.parent, path.name), scratch)


def tell_apart(entrants: Sequence[LeagueBot]) -> None:
    """Namesakes get their ids, or else numbers."""
    counts = Counter(name_key(entrant.name) for entrant in entrants)
    for entrant in entrants:
        # Whoever is called "Ala (7001)" gets an id too, and so can't pass for Ala.
        key = name_key(entrant.name)
        if entrant.site_id and (counts[key] > 1 or key.rpartition(" (")[0] in counts):
            entrant.name += f" ({entrant.site_id})"
    given, taken = {name_key(entrant.name) for entrant in entrants}, set()
    for entrant in entrants:
        name, number = entrant.name, 1
        while name_key(name) in taken or (number > 1 and name_key(name) in given):
            number += 1
            name = f"{entrant.name} ({number})"
        entrant.name = name
        taken.add(name_key(name))
