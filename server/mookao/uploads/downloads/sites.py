"""How Moodle and Canvas name the files of a "download all".

A student chooses the end of such a name, so only its shortest beginning that fits says whose it is.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from mookao.uploads.downloads.authors import Author, Claim

# From mod/assign/classes/downloader.php. Only the name is ever translated, and the default group has no id.
# A folder's name ends after the kind, in older versions with an underscore.
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z0-9]+)(?:_(?P<file>.*))?", re.S
)
# From lib/content_zipper.rb. With anonymous grading, there is no name, and the id follows "anon".
_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]{5})"
    r"|(?P<name>[^\s.]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<number>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)",
    re.S,
)
_LEAST_FILE_ID = 10  # a site counts all the files that it has ever had
_DATE = re.compile(r"20\d\d_\d\d?_\d\d?(?!\d)")
# Canvas makes a name unique among all that a student has ever sent: with a number, and in the end a UUID.
_SENT_AGAIN = re.compile(r"(.+)-(?:[1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.\w+)*)", re.S)
# A second copy of one of these would be taken for another bot, or be compiled too.
_CODE = {"", ".py", ".zip", ".java", ".go", ".rs", ".c", ".cpp", ".cs"}
_ONLY_TEXT = "It is only online text or a link, with no file."


def site_claims(names: Sequence[str]) -> tuple[str, dict[str, Claim]]:
    """Returns the site that gave these names, if any, and the claim to each one that it gave."""
    moodle = {name: _moodle_claim(match) for name in names if (match := _MOODLE.fullmatch(name))}
    canvas = {name: match for name in names if (match := _canvas_match(name))}
    # Anybody might call a file mcts_100_5_new.py, so Canvas's names count only if they are the rule.
    is_the_rule = 2 * len(canvas.keys() - moodle.keys()) > len(names) - len(moodle)
    if is_the_rule and any(
        int(match["number"] or _LEAST_FILE_ID) >= _LEAST_FILE_ID for match in canvas.values()
    ):
        return "Canvas", moodle | _canvas_claims(canvas)
    return "Moodle" if moodle else "", moodle


def _moodle_claim(match: re.Match[str]) -> Claim:
    author = Author(match["name"], match["id"])
    if match["kind"] != "file":
        return Claim(author, (), problem=_ONLY_TEXT)
    return Claim(author, (_harmless(match["file"] or ""),))


def _canvas_match(name: str) -> re.Match[str] | None:
    match = _CANVAS.fullmatch(name)
    is_dated = match and match["id"] and _DATE.match(name, match.start("id"))
    return None if is_dated else match


def _canvas_claims(matches: dict[str, re.Match[str]]) -> dict[str, Claim]:
    by_author = defaultdict[Author, list[re.Match[str]]](list)
    for match in matches.values():
        author = Author("anon", match["anon"]) if match["anon"] else Author(match["name"], match["id"])
        by_author[author].append(match)
    claims = {}
    for author, own in by_author.items():
        own.sort(key=lambda match: int(match["number"] or 0))
        holders = _holders([match for match in own if match["file"]])
        for match in own:
            names = tuple(name for name, holder in holders.items() if holder is match)
            is_late = bool(match["late"] or match["late_anon"])
            claims[match.string] = Claim(author, names, is_late, "" if match["file"] else _ONLY_TEXT)
    return claims


def _holders(files: Sequence[re.Match[str]]) -> dict[str, re.Match[str]]:
    """Gives one student's files, oldest first, the names that they had before Canvas numbered them."""
    holders, data = {}, {}
    for match in files:
        name = _harmless(match["file"])
        again = _SENT_AGAIN.fullmatch(name)
        plain = _harmless(again[1] + again[2]) if again else name
        holders[plain] = match
        if PurePath(plain).suffix.lower() not in _CODE:  # level-1.txt may be its real name, so it has both
            data[name] = match
    return holders | data


def _harmless(name: str) -> str:
    """Returns a name that stays in the student's own folder, on any system."""
    return re.sub(r"[\\:]|^[. ]+$", "_", name)
