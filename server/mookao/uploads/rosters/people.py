"""Checks each row's name and id, and gathers every problem into one refusal."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mookao.csv_out import unguarded
from mookao.names import clean_name, name_key
from mookao.uploads.rosters.ids import clean_external_id
from mookao.uploads.rosters.layout import Layout
from mookao.uploads.rosters.roster import Person
from mookao.uploads.rosters.sheet import EMAIL, Reason, RosterError, Unusable, quoted, rows_named

_Problem = tuple[Reason, str, int]  # the reason, a sentence and a row

_PROBLEMS_SHOWN = 10
# A refusal has the first of these that applies. A row that is there twice repeats both its id and its name.
_REASONS: tuple[Reason, ...] = ("bad_name", "bad_id", "duplicate_id", "duplicate_name")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|N/D!?|(REF|ADR|VALUE|ARG|NUM|DIV/0|DZIEL/0)!|(NAME|NAZWA)\?)")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")  # how Excel writes a long number into CSV


def checked_people(layout: Layout, *, chosen: bool) -> list[Person]:
    """Checks every name and id. `chosen` says that the organiser named the column, and so trusts it."""
    people = []
    problems: list[_Problem] = []
    reasons = {entry.row: entry.reason for entry in layout.left_out}
    listed = [row for row in layout.rows if reasons.get(row.number) != "not_a_person"]
    for row, text in zip(
        listed, _without_list_marks([row.text(layout.names) for row in listed]), strict=True
    ):
        if row.number in reasons:
            continue
        try:
            name = _name(text, [row[column] for column in layout.names], chosen=chosen)
        except ValueError as error:
            problems.append(("bad_name", str(error), row.number))
            continue
        try:
            people.append(
                Person(name, row.number, None if layout.id_column is None else _id(row[layout.id_column]))
            )
        except ValueError as error:
            problems.append(("bad_id", str(error), row.number))
    problems += [*_repeated_ids(people), *_repeated_names(people)]
    if problems:
        raise _refusal(problems, layout.other_columns)
    return people


def _name(text: str, cells: Sequence[str], *, chosen: bool) -> str:
    for cell in cells:
        _check_cell(cell, "name")
    if not chosen and EMAIL.search(text):
        raise ValueError("The name has an e-mail address in it, and names are public.")
    return clean_name(unguarded(re.sub("[ \xa0]+", " ", text)))


def _id(cell: str) -> str | None:
    _check_cell(cell, "id")
    if _ROUNDED.fullmatch(cell):
        raise ValueError("The id is a long number that the spreadsheet rounded. Format its column as text.")
    return clean_external_id(unguarded(str(cell))) if cell else None


def _check_cell(cell: str, what: str) -> None:
    if isinstance(cell, Unusable):
        raise ValueError(f"The {what}'s cell holds {cell}, not text.")
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise ValueError(f"The {what}'s cell holds the error {cell}.")
    if "\ufffd" in cell:
        raise ValueError(f"The {what} lost a letter (U+FFFD) when the file was saved in a wrong encoding.")


def _repeated_ids(people: Sequence[Person]) -> Iterator[_Problem]:
    holders = defaultdict(list)
    for person in people:
        if person.external_id:
            holders[person.external_id].append(person.row)
    for external_id, rows in holders.items():
        if len(rows) > 1:
            sentence = f"The id {quoted(external_id)} is there more than once."
            yield from (("duplicate_id", sentence, row) for row in rows)


def _repeated_names(people: Sequence[Person]) -> Iterator[_Problem]:
    holders = defaultdict(list)
    for person in people:
        holders[name_key(person.name)].append(person)
    for same in holders.values():
        if len(same) > 1 and not all(person.external_id for person in same):
            sentence = f"The name {quoted(same[0].name)} is there more than once."
            yield from (("duplicate_name", sentence, person.row) for person in same)


def _refusal(problems: Sequence[_Problem], other_columns: dict[str, str]) -> RosterError:
    rows = defaultdict(list)
    for _, sentence, row in problems:
        rows[sentence].append(row)
    found = sorted(rows.items(), key=lambda problem: problem[1])
    sentences = [f"{rows_named(numbers)}: {cause}" for cause, numbers in found[:_PROBLEMS_SHOWN]]
    if len(found) > _PROBLEMS_SHOWN:
        sentences.append(f"And {len(found) - _PROBLEMS_SHOWN:,} more.")
    reason = min((reason for reason, _, _ in problems), key=_REASONS.index)
    offered = None if reason == "bad_name" else other_columns
    return RosterError(reason, " ".join(sentences), (row for _, _, row in problems), other_columns=offered)


def _without_list_marks(texts: list[str]) -> list[str]:
    """Drops "1. ", "2. ", … or bullets, if every name has them."""
    marks = [re.match(rf"({number}[.)]|[-*•–])\s+", text) for number, text in enumerate(texts, 1)]
    stripped = [text[mark.end() :] for text, mark in zip(texts, marks, strict=True) if mark]
    return stripped if len(stripped) == len(texts) > 1 else texts
