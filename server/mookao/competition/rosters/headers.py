"""Finds a roster's header, and the columns that it says may hold the names."""

import re
import unicodedata
from collections.abc import Sequence

from mookao.competition.rosters.sheet import HEADER_WITHIN, Row

Columns = tuple[int, ...]
"""One column, or several whose cells are joined, such as first name and surname."""

# Headings as `heading` leaves them: lower case, no accents, no punctuation, no spaces.
_KINDS = {
    kind: re.compile(pattern.replace(" ", ""))
    for kind, pattern in {
        "name": "(full|your|display|player|entrant|participant|student)? names?"
        "| (first)? name (and)? surname | first (and)? last name | nazwa (gracza|uczestnika|zawodnika)?"
        "| imie (i|oraz)? nazwisko | nazwisko (i|oraz)? imie | imiona i nazwiska",
        "first": "(first|given|fore) names? | first | imie (ucznia|uczestnika|zawodnika|gracza)? | imiona",
        "last": "(last|family|sur) names? | last | nazwisko (ucznia|uczestnika|zawodnika|gracza)? | nazwiska",
        "person": "(player|entrant|participant|student|pupil|competitor)s? | person | gracze? | osoba"
        "| (lista)? (uczestni|zawodni)(k|cy|kow) | uczen | uczniowie",
        "question": ".* (imie i nazwisko | your (full)? name) .*",
        "team": "teams? | (.* your)? team name | druzyn[ay] | zespol | (podaj)? nazw[ae] (druzyny|zespolu)",
        "nickname": "nick (name)? | user name | login | pseudonim | bots? | boty | bot name | nazwa bota",
    }.items()
}
_SURE = ("name", "first", "last")  # nobody is called that, and no title is just that
_TITLE_LINES = 3
_POSITION = re.compile(r"([A-Za-z]|[0-9]+)( *\+ *([A-Za-z]|[0-9]+))*")


def heading(cell: str) -> str:
    """A heading with its spelling evened out: `IMIĘ  i nazwisko (wymagane) *` is `imieinazwisko`."""
    plain = unicodedata.normalize("NFKD", cell[:200].casefold().replace("ł", "l"))
    return "".join(filter(str.isalnum, re.sub(r"(?<=.)\([^()]*\)|^\d+[.)]\s", "", plain)))


def is_sure(row: Row) -> bool:
    return any(_kind(cell) in _SURE for cell in row.cells)


def find_header(rows: Sequence[Row], column: str | None = None) -> Row | None:
    """The row with the organiser's `column` in it, or else the first with a known heading."""
    rows = rows[:HEADER_WITHIN]
    if column and _POSITION.fullmatch(column):
        column = None  # a cell that reads "B" or "2" is a class or a number, not that column's heading
    named = [row for row in rows if column and named_columns(row, column)]
    known = named or [row for row in rows if any(map(_kind, row.cells))]
    if not known:
        return None
    first = known[0]
    # A title can read like a header: "Uczestnicy", or "Nazwa: | Turniej szkolny".
    for later in known[1:]:
        if rows.index(later) - rows.index(first) > _TITLE_LINES:
            break
        wider = len(later.filled) > len(first.filled)
        if (is_sure(later) and (wider or not is_sure(first))) or (wider and len(first.filled) == 1):
            return later
    return first


def named_columns(header: Row, column: str) -> list[Columns]:
    """Where the organiser's heading is. `Imię+Nazwisko` joins two."""

    def matching(wanted: str) -> list[int]:
        exact = [i for i in header.filled if header[i].casefold() == wanted.strip().casefold()]
        key = heading(wanted)
        return exact or [i for i in header.filled if key and heading(header[i]) == key]

    if whole := matching(column):
        return [(index,) for index in whole]
    parts = [matching(part) for part in column.split("+", 3)]
    return [tuple(found[0] for found in parts)] if all(len(found) == 1 for found in parts) else []


def name_columns(header: Row, rows: Sequence[Row]) -> list[Columns]:
    """Every way in which the header offers names. More than one is ambiguous."""
    known = {index: kind for index in header.filled if (kind := _kind(header[index]))}
    # Web forms export a "Name" of their own, empty when the answers are anonymous.
    used = {index: kind for index, kind in known.items() if any(row[index] for row in rows)} or known

    def of(kind: str) -> list[Columns]:
        return [(index,) for index in used if used[index] == kind]

    names, firsts, lasts = of("name"), of("first"), of("last")
    if lasts and not firsts:  # beside "Surname", "Name" is the first name
        firsts = [columns for columns in names if heading(header[columns[0]]) == "name"]
        names = [columns for columns in names if columns not in firsts]
    pairs = [first + last for first in firsts[:3] for last in lasts[:3]]
    people = names + pairs or firsts + lasts + of("person") or of("question")
    return people + of("team") or of("nickname")


def _kind(cell: str) -> str | None:
    if not cell:
        return None
    key = heading(cell)
    # "Player 1" and "team_2" are names: a heading's digits are kept, and no pattern has any.
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(key)), None)
