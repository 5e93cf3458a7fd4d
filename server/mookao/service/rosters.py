"""Reads an uploaded roster, for a tournament or a club."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from typing import NamedTuple

from mookao.json_values import Json
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import Problem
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


def read(backend: Backend, caller: Caller, upload: Upload, taken: Collection[str] = ()) -> Roster:
    who = caller.answerable_id
    limits.spend(backend, "rosters", who, ROSTERS_PER_HOUR)
    limits.spend(backend, "KB of rosters", who, ROSTER_KB_PER_HOUR, len(upload.data) // 1024 + 1)
    try:
        return in_thread(
            lambda: read_roster(
                upload.data, upload.column, id_column=upload.id_column, encoding=upload.encoding, taken=taken
            )
        )
    except RosterError as error:
        raise refusal(error) from None


def preview(people: Iterable[Person]) -> list[Json]:
    return [{"name": person.name, "external_id": person.external_id} for person in people]


def outcome(roster: Roster, items: list[Json], more: Iterable[tuple[Person, str, str]] = ()) -> Outcome:
    """Builds the answer. `more` has others to leave out, each with a reason's code and its sentence."""
    others = [{"row": one.row, "name": one.name, "reason": why, "detail": words} for one, why, words in more]
    left_out = sorted([*map(asdict, roster.left_out), *others], key=lambda one: one["row"])
    return Outcome(items, left_out, roster.other_columns)


def refusal(error: RosterError) -> Problem:
    status, code = (413, "roster_too_large") if error.reason == "too_large" else (422, "invalid_roster")
    more = {"reason": error.reason, "rows": error.rows, "columns": error.columns}
    more |= {"other_columns": error.other_columns} if error.other_columns else {}
    return Problem(status, code, str(error), retry_after=None, **more)
