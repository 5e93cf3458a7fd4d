"""Reads an uploaded roster, for a tournament or a club, and finds who on it is there already."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from typing import NamedTuple, Protocol, TypeVar

from mookao.json_values import Json, quote
from mookao.names import name_key
from mookao.pacing import paced
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import Problem
from mookao.store.tournaments.state import Entrant
from mookao.threads import in_thread
from mookao.uploads.rosters import Person, Roster, RosterError, read_roster

ROSTERS_PER_HOUR = 300
ROSTER_KB_PER_HOUR = 50 * 1024


class Upload(NamedTuple):
    data: bytes
    column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    kind: str = "human"
    dry_run: bool = False


class Outcome(NamedTuple):
    items: list[Json]
    left_out: list[Json]
    other_columns: dict[str, str]
    id_column: str | None


class Listed(Protocol):
    """A member or an entrant."""

    @property
    def name(self) -> str | None: ...

    @property
    def external_id(self) -> str | None: ...


T = TypeVar("T", bound=Listed)


def read(backend: Backend, caller: Caller, upload: Upload) -> Roster:
    who = caller.answerable_id
    limits.spend(backend, "rosters", who, ROSTERS_PER_HOUR)
    limits.spend(backend, "KB of rosters", who, ROSTER_KB_PER_HOUR, len(upload.data) // 1024 + 1)
    try:
        return in_thread(
            lambda: read_roster(
                upload.data, upload.column, id_column=upload.id_column, encoding=upload.encoding
            )
        )
    except RosterError as error:
        raise refusal(error) from None


def match(roster: Roster, there: Iterable[T]) -> tuple[list[Person], list[tuple[Person, T]]]:
    """Returns who is new, and who is there already: by external id, or by name where either has none."""
    by_id: dict[str | None, T] = {}
    by_name: dict[str, list[T]] = defaultdict(list)
    on_sheet = {person.external_id for person in roster.people} - {None}
    for one in paced(there):
        if one.external_id in on_sheet:
            by_id[one.external_id] = one
        elif one.name:
            by_name[name_key(one.name)].append(one)
    _check_numbering(
        roster, [(row, by_id[row.external_id]) for row in roster.people if row.external_id in by_id]
    )
    unmatched = Counter(name_key(row.name) for row in paced(roster.people) if row.external_id not in by_id)
    new, known = [], []
    for person in paced(roster.people):
        if person.external_id in by_id:
            known.append((person, by_id[person.external_id]))
            continue
        key = name_key(person.name)
        alike = [one for one in by_name.get(key, ()) if not _have_different_ids(roster, person, one)]
        if alike and len(alike) + unmatched[key] > 2:
            detail = f"More than one person is called {quote(person.name)}. Give each an external_id."
            error = RosterError("duplicate_name", detail, [person.row], other_columns=roster.other_columns)
            raise refusal(error)
        if alike:
            known.append((person, alike[0]))
        else:
            new.append(person)
    return new, known


def _have_different_ids(roster: Roster, person: Person, other: Listed) -> bool:
    """A student number that was kept by default tells nobody apart from an id of another kind."""
    if not (person.external_id and other.external_id):
        return False
    shapes = {re.sub(r"\d", "0", one) for one in (person.external_id, other.external_id)}
    return roster.is_id_column_chosen or len(shapes) == 1


def _check_numbering(roster: Roster, matched: list[tuple[Person, T]]) -> None:
    """Refuses numbers that were kept by default if they are all other people's, as in another class."""
    agree = (name_key(one.name or "").startswith(name_key(row.name)) for row, one in paced(matched))
    if matched and not roster.is_id_column_chosen and not any(agree):
        row, one = matched[0]
        detail = (
            f"Row {row.row} gives {quote(row.name)} the number of {quote(one.name)}. If they are one person, "
            "name that column as `id_column`. If not, give an empty `id_column`."
        )
        raise refusal(RosterError("bad_id_column", detail, [row.row], roster.other_columns))


def preview(people: Iterable[Person]) -> list[Json]:
    return [{"name": person.name, "external_id": person.external_id} for person in people]


def left_out(person: Person, reason: str, detail: str) -> Json:
    return {"row": person.row, "name": person.name, "reason": reason, "detail": detail}


def already_entered(person: Person, entrant: Entrant) -> Json:
    detail = (
        f"This entrant is {entrant.status}. Reinstate it to let it play."
        if entrant.left
        else "It is entered."
    )
    return left_out(person, "already_entered", detail) | {"entrant_id": entrant.id, "status": entrant.status}


def outcome(roster: Roster, items: list[Json], more: Iterable[Json] = ()) -> Outcome:
    """Builds the answer. `more` has other rows that were left out."""
    rows = sorted([*map(asdict, roster.left_out), *more], key=lambda one: one["row"])
    return Outcome(items, rows, roster.other_columns, roster.id_column)


def refusal(error: RosterError) -> Problem:
    status, code = (413, "roster_too_large") if error.reason == "too_large" else (422, "invalid_roster")
    more = {"reason": error.reason, "rows": error.rows, "columns": error.columns}
    more |= {"other_columns": error.other_columns} if error.other_columns else {}
    return Problem(status, code, str(error), retry_after=None, **more)
