"""Finds the rows that a gradebook adds to its students: points possible, averages, a test student."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from mookao.uploads.rosters.column_meanings import IDENTIFIER, heading, kind_of, pattern
from mookao.uploads.rosters.sheet import HEADER_WITHIN, Columns, Row, Unusable, could_be_name

# Labels, from those that nobody is called to those that somebody may be.
_PHRASE = pattern(
    "points possible | possible points | max (imum)? (points | score | grade | marks?) | due date | out of"
    "| (class | course | overall | group | section) (average | mean | median) | average (score | grade)"
    "| standard deviation | std dev | odchylenie standardowe | (mozliwe | dostepne) punkty"
    "| punkty (mozliwe)? do (zdobycia | uzyskania) | maks (ymalna)? (liczba | ilosc)? punktow"
    "| srednia (klasy | klasowa | ocen | grupy | ogolna | wazona | arytmetyczna | oddzialu | kursu) .*"
    "| ogolna srednia | liczba (uczniow | ocen) .*"
)
_STATISTIC = pattern("averages? | avg | mean | median | srednia | mediana | maximum | maksimum | minimum")
_WORD = pattern(
    "total | sum | suma | razem | lacznie | ogolem | points | punkty | date | data | termin | weight | waga"
    "| range | zakres | count | category | kategoria | frekwencja"
)
_FIRST_NAME = pattern("max | maks | min")
_POSTING_POLICY = pattern("(manual | automatic) posting | muted | (reczne | automatyczne) publikowanie")
_TEST_STUDENT = pattern("student test | test student | (student | uczen) testowy | testowy (student | uczen)")
_FIGURE = re.compile(r"[\d\s.,:/%()+–—-]+|#.+")

_SUMMARY = "This row is a gradebook's summary or setting, not a person."


def extra_rows(header: Row, rows: Sequence[Row], names: Columns) -> dict[int, str]:
    """Finds the rows that are not people. Returns the reason for each, keyed by the row's number."""
    sample = rows[:HEADER_WITHIN]
    identifiers = [
        column
        for column in header.filled
        if IDENTIFIER.fullmatch(heading(header[column])) and any(row[column] for row in sample)
    ]
    found: dict[int, str] = {}
    # A team or a bot can be called anything.
    if not any(kind_of(header[column]) in ("team", "nickname") for column in names):
        for edge in (rows, rows[::-1]):
            found |= {row.number: _SUMMARY for row in _summaries(edge[:HEADER_WITHIN], names, identifiers)}
    if rows and _is_second_header(rows[0], header, names):
        found[rows[0].number] = "This row is the second line of the header."
    for row in rows:
        if not row.text(names) and all(_POSTING_POLICY.fullmatch(heading(c)) for c in set(row.cells) if c):
            found[row.number] = _SUMMARY
        elif _is_test_student(row, names, in_gradebook=bool(identifiers)):
            found[row.number] = "This is the gradebook's own test student."
    return found


def _summaries(edge: Sequence[Row], names: Columns, identifiers: Sequence[int]) -> Iterator[Row]:
    """Finds rows such as an average at the `edge`, top or bottom. A label among the people is a name."""

    def may_be_summary(row: Row) -> bool:
        label = _label(row, names)
        known = any(words.fullmatch(label) for words in (_PHRASE, _STATISTIC, _WORD, _FIRST_NAME))
        identified = any(row[column] and heading(row[column]) != label for column in identifiers)
        return (
            (known and not identified)
            or not row.text(names)
            or _is_test_student(row, names, in_gradebook=True)
        )

    run = list(takewhile(may_be_summary, edge))
    labels = {row.number: _label(row, names) for row in run}
    sure = [row.number for row in run if _is_summary(row, names, has_identifiers=bool(identifiers))]
    has_min = "min" in labels.values() and not {"max", "maks"}.isdisjoint(labels.values())
    for row in run:
        label = labels[row.number]
        if row.number in sure or (sure and _WORD.fullmatch(label)):
            yield row
        elif sure and _FIRST_NAME.fullmatch(label) and has_min and _has_only_figures(row):
            yield row  # Max alone may well be the last pupil


def _label(row: Row, names: Columns) -> str:
    return heading(row.text(names) or row[row.filled[0]])


def _is_summary(row: Row, names: Columns, *, has_identifiers: bool) -> bool:
    label = _label(row, names)
    if _PHRASE.fullmatch(label):
        return True
    if not (_STATISTIC.fullmatch(label) or _WORD.fullmatch(label)):
        return False
    if not row.text(names):
        return _has_only_figures(row)
    if has_identifiers and len(row.filled) > 1:  # it has none of them
        return _has_only_figures(row) or not all(row[column] for column in names)
    return bool(_STATISTIC.fullmatch(label)) and _has_only_figures(row)


def _has_only_figures(row: Row) -> bool:
    _, *others = filter(None, row.cells)
    return bool(others) and all(isinstance(cell, Unusable) or _FIGURE.fullmatch(cell) for cell in others)


def _is_second_header(row: Row, header: Row, names: Columns) -> bool:
    """Spots the line under merged headings: it has no number or name, but words in the header's gaps."""
    return (
        row.number == header.number + 1
        and row.filled[0] > max(names)
        and all(header[column] for column in names)
        and any(not header[column] and could_be_name(row[column]) for column in row.filled)
        and not any(row[column] for column in header.filled if IDENTIFIER.fullmatch(heading(header[column])))
    )


def _is_test_student(row: Row, names: Columns, *, in_gradebook: bool) -> bool:
    name = row.text(names)
    if name == "Student, Test" or name.casefold().endswith("_previewuser"):  # Canvas's and Blackboard's
        return True
    tests = (text for text in (name, row[0]) if "test" in text[:20].lower())
    return in_gradebook and any(_TEST_STUDENT.fullmatch(heading(text)) for text in tests)
