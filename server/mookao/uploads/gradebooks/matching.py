"""Finds each person's row. A wrong match would give somebody another's grade, so any doubt is a refusal."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from mookao.names import name_key, search_key
from mookao.rules.errors import InvalidInput
from mookao.uploads.gradebooks.students import PARTICIPANT, ClassList, Person, Student
from mookao.uploads.rosters.sheet import EMAIL, listed, quoted, rows_named, shown

_PROBLEMS_SHOWN = 10
_MOST_WORDS = 8  # in a name that Canvas has run together
_SAME_COURSE = "Take the gradebook and the download from the same course and assignment."


class _Doubt(Exception):
    """Says why a person's row can't be told."""


def match(class_list: ClassList, people: Sequence[Person]) -> list[int | None]:
    rows = _Rows(class_list)
    problems: dict[int, str] = {}
    found: list[int | None] = [None] * len(people)

    def find_rest(find: Callable[[Person], int | None]) -> None:
        for place, person in enumerate(people):
            try:
                if found[place] is None and place not in problems:
                    found[place] = find(person)
            except _Doubt as doubt:
                problems[place] = f"{_described(person)} {doubt}"

    # Ids go first, since a row that one person's id claims is no doubt for a namesake with another id.
    find_rest(rows.by_id)
    claimed = {index for index in found if index is not None}
    find_rest(lambda person: rows.by_name(person, claimed))
    holders = defaultdict(list)
    for place, index in enumerate(found):
        if index is not None:
            holders[index].append(place)
    for index, places in holders.items():
        if len(places) > 1:
            who = listed([_described(people[place]) for place in places])
            problems[places[0]] = f"{who} each fit {rows.named([index])}."
    if problems:
        sentences = [problems[place] for place in sorted(problems)]
        if len(sentences) > _PROBLEMS_SHOWN:
            sentences[_PROBLEMS_SHOWN:] = [f"And {len(sentences) - _PROBLEMS_SHOWN:,} more."]
        raise InvalidInput("\n".join(["The gradebook's rows can't be matched for certain.", *sentences]))
    return found


class _Rows:
    def __init__(self, class_list: ClassList) -> None:
        self._site = class_list.site
        self._students = class_list.students
        self._numbers = self._index(lambda student: map(_id_key, student.numbers))
        self._site_ids = self._index(lambda student: filter(None, [student.person.site_id]))
        self._names = self._index(lambda student: _spellings(student.person.name, name_key))
        self._plain_names = self._index(lambda student: _spellings(student.person.name, search_key))

    def by_id(self, person: Person) -> int | None:
        number = _id_key(person.external_id or "")
        numbered = self._numbers.get(number, [])
        at_site = self._site_ids.get(person.site_id or "", [])
        found = sorted({*numbered, *at_site})
        if not found:
            return None
        if len(found) > 1:
            raise _Doubt(f"has the id of {self.named(found)}. Correct the ids, or delete a row.")
        name, namesakes = person.name, self._namesakes(person)
        student = self._students[found[0]]
        is_anonymous = self._site == "worksheet" and PARTICIPANT.fullmatch(name)
        is_alike = is_anonymous or _are_alike(name, student.person.name)
        others = namesakes or ([] if is_alike else self._plain_names.get(_spelling(name, search_key), []))
        if others and found[0] not in others:
            raise _Doubt(f"has the id of {self.named(found)}, but the name of {self.named(others)}.")
        # Groups, other assignments and other sites count from 1 too, so most ids prove nothing alone.
        if not (is_alike or number in map(_id_key, student.sure_numbers)):
            advice = 'If those are student numbers, head them "Student number".' if numbered else _SAME_COURSE
            raise _Doubt(f"has the id of {self.named(found)}, but not the name. {advice}")
        is_from_canvas = " " not in name and name == name.lower()
        if not numbered and len(namesakes) > 1 and is_from_canvas != (self._site == "canvas"):
            raise _Doubt(f"has the name of {self.named(namesakes)}, and another site's id. {_SAME_COURSE}")
        return found[0]

    def by_name(self, person: Person, claimed: set[int]) -> int | None:
        namesakes = self._namesakes(person)
        if all(index in claimed and _rival_id(person, self._students[index]) for index in namesakes):
            return None
        if len(namesakes) > 1:
            advice = "Give them student numbers, or use Moodle's grading worksheet for a Moodle download."
            raise _Doubt(f"has the name of {self.named(namesakes)}. {advice}")
        if rival := _rival_id(person, self._students[namesakes[0]]):
            is_sites = rival == self._students[namesakes[0]].person.site_id
            advice = _SAME_COURSE if is_sites else "If they are one person, correct or empty that cell."
            raise _Doubt(f"has the name of {self.named(namesakes)}, whose id is {shown(rival)}. {advice}")
        return namesakes[0]

    def named(self, indexes: Sequence[int]) -> str:
        students = [self._students[index] for index in indexes]
        names = listed([quoted(name) for name in dict.fromkeys(student.person.name for student in students)])
        return f"{rows_named([student.row.number for student in students]).lower()} ({names})"

    def _namesakes(self, person: Person) -> list[int]:
        return self._names.get(_spelling(person.name, name_key), [])

    def _index(self, keys: Callable[[Student], Iterable[str]]) -> dict[str, list[int]]:
        index = defaultdict(list)
        for place, student in enumerate(self._students):
            for key in set(keys(student)) - {""}:
                index[key].append(place)
        return index


def _described(person: Person) -> str:
    own_id = person.external_id or person.site_id
    return quoted(person.name) + (f" (id {shown(own_id)})" if own_id else "")


def _words(name: str, key: Callable[[str], str]) -> list[str]:
    # Both sites drop apostrophes from the names of files.
    return [word for word in re.split(r"[\s,._-]+", re.sub("['’`]", "", key(name))) if word]


def _spelling(name: str, key: Callable[[str], str]) -> str:
    return " ".join(sorted(_words(name, key)))


def _spellings(name: str, key: Callable[[str], str]) -> list[str]:
    """Returns the name's words in one order, and each way in which Canvas may have run them together."""
    words = _words(name, key)
    turns = range(len(words) if len(words) <= _MOST_WORDS else 0)
    return [_spelling(name, key), *("".join(words[turn:] + words[:turn]) for turn in turns)]


def _are_alike(name: str, in_row: str) -> bool:
    """Says whether two names differ only in accents or in a word that one lacks, such as a middle name."""
    ours, theirs = set(_words(name, search_key)), set(_words(in_row, search_key))
    is_part = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
    return is_part or _spelling(name, search_key) in _spellings(in_row, search_key)


def _id_key(text: str) -> str:
    """A spreadsheet drops the zeros before a number, and an address may be typed in either case."""
    return re.sub(r"^0+(?=[0-9]+$)", "", name_key(text))


def _rival_id(person: Person, student: Student) -> str | None:
    """Returns an id of the row's that is of the same kind as the person's, and so says that they are two."""
    theirs = student.person.site_id
    if theirs and person.site_id and person.site_id.isdecimal():
        return theirs
    ours = person.external_id
    if not ours:
        return None
    # The number 412345 may be there as s412345, or in an address.
    if (digits := _digits(ours)) and digits in map(_digits, [*student.numbers, *student.other_ids]):
        return None
    return next((number for number in student.numbers if _are_of_one_kind(ours, number)), None)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text).lstrip("0")


def _are_of_one_kind(a: str, b: str) -> bool:
    if EMAIL.search(a) or EMAIL.search(b):
        return a.casefold().rpartition("@")[2] == b.casefold().rpartition("@")[2]
    a, b = _digits(a), _digits(b)
    return bool(a and b) and abs(len(a) - len(b)) <= 2
