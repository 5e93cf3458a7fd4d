"""Finds the people whom a list itself marks as no longer on it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from mookao.uploads.rosters.column_meanings import heading, pattern
from mookao.uploads.rosters.sheet import DATE, Columns, Row, Struck, quoted

# Words that mean it wherever they stand alone, and those that do only as a status.
_LEFT = pattern(
    "(skresl | wykresl) (on[ya] | enie) (z listy (studentow | uczniow)?)? | rezygnacja | zrezygnowala?"
    "| wypisan[ya] | wycofan[ya] | struck off | withdrawn | withdrew | dropped out | unenroll?ed"
)
_ENDED = pattern(
    f"{_LEFT.pattern} | dropped | cancell?ed | refunded | void (ed)? | suspended"
    "| anulowan[yaeo] | zawieszon[ya]"
)
_STATUS_ENDED = pattern(
    f"{_ENDED.pattern} | declined | rejected | not attending | odrzucon[yae] | zwrocon[yae]"
)

_FLAG = pattern(f"(czy | is)? ({_ENDED.pattern})")
_DATE_FLAG = pattern(
    "data (skreslenia | rezygnacji | wypisania) | (withdrawal | cancellation) date"
    "| (cancell?ed | withdrawn) (at | on)"
)
_STATUS = pattern(
    "(student | enroll?ment | registration | attendee | ticket | order | approval | booking | rsvp)?"
    "(status | state)"
    "| (status | stan) (ucznia | studenta | uczestnika | zapisu | zgloszenia | biletu | zamowienia)?"
)
_NOTES = pattern("notes? | comments? | remarks? | uwagi | komentarz")
_YES = pattern(f"yes | y | true | tak | t | prawda | x | {_ENDED.pattern}")
_ONE = re.compile(r"1([.,]0+)?")
_COUNT = re.compile(r"[2-9]|[1-9][0-9]")
_WRITTEN_DATE = re.compile(r"[12]\d{3}-\d\d-\d\d|\d\d?[./]\d\d?[./][12]\d{3}")
_MOST_COLUMNS = 10
_NOTE_IN_NAME = re.compile(r"[(\[]([^()\[\]?]+)[)\]]$")


def struck_off(header: Row | None, rows: Sequence[Row], names: Columns) -> dict[int, str]:
    """Finds the rows that are struck off. Returns what marks each, keyed by the row's number."""
    found = {}
    for row in rows:
        cells = [row[column] for column in names if row[column]]
        if cells and all(isinstance(cell, Struck) for cell in cells):
            found[row.number] = "The name is struck through."
        elif (note := _NOTE_IN_NAME.search(row.text(names)[-100:])) and _LEFT.fullmatch(heading(note[1])):
            found[row.number] = f"The name is marked {quoted(note[1])}."
    if header:
        for column, marks in islice(_marks(header, rows, names), _MOST_COLUMNS):
            for row in rows:
                if row[column] in marks:
                    value = "a date" if row[column] == DATE else quoted(row[column])
                    found.setdefault(row.number, f"The column {quoted(header[column])} has {value}.")
    return found


def _marks(header: Row, rows: Sequence[Row], names: Columns) -> Iterator[tuple[int, set[str]]]:
    """Yields each column that can mark someone, with those of its values that do."""
    for column in header.filled:
        if column not in names and (is_mark := _mark_test(header, column)):
            values = {row[column] for row in rows if row[column] and not row[column].endswith("?")}
            counts = any(map(_COUNT.fullmatch, values)) and is_mark is _is_yes  # such as dropped grades
            yield column, set() if counts else set(filter(is_mark, values))


def _mark_test(header: Row, column: int) -> Callable[[str], object] | None:
    title = heading(header[column])
    if _FLAG.fullmatch(title):
        return _is_yes
    if _DATE_FLAG.fullmatch(title):
        return _is_date
    if _STATUS.fullmatch(title):
        return lambda cell: _STATUS_ENDED.fullmatch(heading(cell))
    if _NOTES.fullmatch(title):
        return lambda cell: _LEFT.fullmatch(heading(cell))
    if title == "availability" and column and heading(header[column - 1]) == "lastaccess":  # Blackboard
        return lambda cell: heading(cell) == "no"
    return None


def _is_yes(cell: str) -> bool:
    return bool(_ONE.fullmatch(cell) or _YES.fullmatch(heading(cell)) or _is_date(cell))


def _is_date(cell: str) -> bool:
    return cell == DATE or bool(_WRITTEN_DATE.match(cell))
