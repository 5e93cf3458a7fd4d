"""Adds a roster to a club, or to its tournament. Only those who aren't members yet become new players."""

from contextlib import AbstractContextManager
from typing import NamedTuple

from mookao.json_values import Json, quote
from mookao.names import name_key
from mookao.pacing import paced
from mookao.service import membership, rosters
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.clubs import joining, members
from mookao.service.problems import Problem
from mookao.service.tournaments import admission, entrants
from mookao.service.tournaments.changes import check_organiser, entrant_id_for
from mookao.store import players
from mookao.store.clubs import queries
from mookao.store.clubs.state import Club, Member
from mookao.store.redis.retries import one_at_a_time
from mookao.store.tournaments import queries as tournaments
from mookao.store.tournaments.state import Tournament
from mookao.uploads.rosters import Person, Roster

_FOR_ADMINS = ("external_id", "token")


class _Matched(NamedTuple):
    new: list[Person]
    known: list[tuple[Person, Member]]
    joinings: int  # the club's, before its members were read


def add_roster(
    backend: Backend, admin: Caller, club_id: str, dedup_id: str, upload: rosters.Upload
) -> rosters.Outcome:
    club = membership.load_as_admin(backend, admin, club_id)
    roster = rosters.read(backend, admin, upload)
    with _one_upload_at_a_time(club_id):
        matched = _match(backend, club_id, dedup_id, roster)
        if upload.dry_run:
            joining.check_space(backend, club, len(matched.new))
            items = rosters.preview(matched.new)
        else:
            items = _add(backend, admin, club_id, dedup_id, matched, upload.kind)
    passed = [
        rosters.left_out(row, "already_member", _why_known(row, member)) for row, member in matched.known
    ]
    return rosters.outcome(roster, items, passed)


def enter_roster(
    backend: Backend, admin: Caller, tournament: Tournament, dedup_id: str, upload: rosters.Upload
) -> rosters.Outcome:
    check_organiser(backend, tournament, admin)
    roster = rosters.read(backend, admin, upload)
    items, passed = _enter(backend, admin, tournament, dedup_id, roster, upload.kind, upload.dry_run)
    return rosters.outcome(roster, items, passed)


def invite(
    backend: Backend, admin: Caller, tournament: Tournament, dedup_id: str, person: Person, kind: str
) -> Json:
    """Enters the member of that name or id, or else a new one."""
    check_organiser(backend, tournament, admin)
    items, passed = _enter(
        backend, admin, tournament, dedup_id, Roster([person], [], {}), kind, dry_run=False
    )
    for row in passed:
        raise (
            admission.entered_already(row) if "status" in row else Problem(403, row["reason"], row["detail"])
        )
    return items[0]


def _enter(
    backend: Backend,
    admin: Caller,
    tournament: Tournament,
    dedup_id: str,
    roster: Roster,
    kind: str,
    dry_run: bool,
) -> tuple[list[Json], list[Json]]:
    club_id = tournament.club_id or ""
    admission.check_not_too_late(tournament)
    with _one_upload_at_a_time(club_id):
        matched = _match(backend, club_id, dedup_id, roster)
        passed = _not_to_enter(backend, tournament, dedup_id, matched.known)
        rows_passed = {one["row"] for one in passed}
        coming = [person for person in roster.people if person.row not in rows_passed]
        admission.check_space(backend.db, tournament, len(coming))
        if dry_run:
            return rosters.preview(coming), passed
        made = _add(backend, admin, club_id, dedup_id, matched, kind)
    by_row = {
        p.row: {"player_id": m.player_id, "external_id": m.external_id or p.external_id}
        for p, m in matched.known
    }
    by_row |= {person.row: member for person, member in zip(matched.new, made, strict=True)}
    chosen = {member["player_id"] or "": member for member in (by_row[person.row] for person in coming)}
    items = [
        entrant | {key: value for key, value in chosen[entrant["player_id"]].items() if key in _FOR_ADMINS}
        for entrant in entrants.enter_members(backend, admin, tournament, list(chosen), dedup_id)
    ]
    return items, passed


def _not_to_enter(
    backend: Backend, tournament: Tournament, dedup_id: str, known: list[tuple[Person, Member]]
) -> list[Json]:
    ids = [entrant_id_for(tournament, member.player_id) for _, member in paced(known)]
    entered = tournaments.entrants(backend.db, tournament.id, ids)
    people = players.load_many(backend.db, (member.player_id for _, member in known))
    passed = []
    for entrant_id, (person, member) in zip(ids, known, strict=True):
        if entrant_id in entered and entered[entrant_id].dedup_id != dedup_id:
            passed.append(rosters.already_entered(person, entered[entrant_id]))
        elif member.suspended:
            passed.append(rosters.left_out(person, "suspended", "The club has suspended this member."))
        elif member.player_id not in people or people[member.player_id].banned:
            passed.append(rosters.left_out(person, "banned", "The operator has banned this member."))
    return passed


def _add(
    backend: Backend, admin: Caller, club_id: str, dedup_id: str, matched: _Matched, kind: str
) -> list[Json]:
    def check_still_new(club: Club) -> None:
        since = queries.members_after(backend.db, club_id, matched.joinings, club.joinings - matched.joinings)
        joined = {name_key(member.name): member for member in paced(since) if member.dedup_id != dedup_id}
        for person in paced(matched.new if joined else ()):
            if (member := joined.get(name_key(person.name))) and not (
                member.external_id and person.external_id
            ):
                detail = (
                    f"{quote(person.name)} became a member a moment ago. Send this again to add the others."
                )
                raise Problem(409, "already_member", detail)

    made = []
    if matched.new:
        made = joining.add_new(backend, admin, club_id, dedup_id, matched.new, kind, check=check_still_new)
    found_ids = {m.player_id: p.external_id for p, m in matched.known if p.external_id and not m.external_id}
    members.give_external_ids(backend, admin, club_id, found_ids)
    return made


def _match(backend: Backend, club_id: str, dedup_id: str, roster: Roster) -> _Matched:
    joinings = membership.load_club(backend, club_id).joinings
    # Those whom an earlier try of this request added are still new.
    there = (one for one in queries.all_members(backend.db, club_id) if one.dedup_id != dedup_id)
    return _Matched(*rosters.match(roster, there), joinings)


def _why_known(person: Person, member: Member) -> str:
    if person.external_id and not member.external_id:
        return "A member has this name already, and gets the row's id."
    return f"A member has this {'id' if person.external_id else 'name'} already."


def _one_upload_at_a_time(club_id: str) -> AbstractContextManager[None]:
    """Queues a club's uploads, so that a second click finds the members that the first one added."""
    return one_at_a_time(f"the roster of {club_id}")
