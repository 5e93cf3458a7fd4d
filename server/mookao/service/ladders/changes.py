"""Loads a ladder, and has the `change` that every request's change to one goes through."""

from collections.abc import Callable
from typing import TypeVar

from mookao.service import membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.problems import not_found
from mookao.store.clubs import queries as clubs
from mookao.store.clubs.state import Club
from mookao.store.ladders import queries
from mookao.store.ladders.draft import LadderDraft, change_ladder
from mookao.store.ladders.state import Ladder

T = TypeVar("T")


def load(backend: Backend, ladder_id: str) -> tuple[Ladder, Club]:
    need_database(backend)
    stored = queries.load(backend.db, ladder_id)
    club = clubs.load(backend.db, stored.value.club_id) if stored else None
    if stored is None or club is None:
        raise not_found("ladder", ladder_id)
    return stored.value, club.value


def load_as_member(backend: Backend, caller: Caller, ladder_id: str) -> tuple[Ladder, Club]:
    ladder, club = load(backend, ladder_id)
    return ladder, membership.check_member(backend, club.id, caller)


def unfinished(backend: Backend, club: Club, now: int) -> list[Ladder]:
    return [one for one in queries.load_many(backend.db, club.ladder_ids) if one.status_at(now) != "finished"]


def change(
    backend: Backend, ladder_id: str, edit: Callable[[LadderDraft], T], allow_when_full: bool = False
) -> T:
    """After a lost race, `edit` is called again with a fresh draft."""
    for result in change_ladder(backend.db, ladder_id, edit, allow_when_full=allow_when_full):
        return result
    raise not_found("ladder", ladder_id)
