"""Makes new players for a tournament that belongs to no club: one by name, or a whole roster."""

import dataclasses

from msgspec.structs import replace

from mookao.json_values import Json
from mookao.pacing import paced
from mookao.service import rosters
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.players.accounts import make_players, unmake_players
from mookao.service.problems import Problem, forbidden
from mookao.service.tournaments import admission
from mookao.service.tournaments.changes import change, check_organiser, entrant_id_for
from mookao.service.tournaments.views import name_of, people_of, show_entrant
from mookao.store import players
from mookao.store.ids import make_id
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Tournament
from mookao.uploads.rosters import Person, Roster


def invite(
    backend: Backend, caller: Caller, tournament: Tournament, dedup_id: str, person: Person, kind: str
) -> Json:
    _check_may_invite(backend, caller, tournament)
    return _make_entrants(backend, caller, tournament, dedup_id, Roster([person], [], {}), kind)[0]


def enter_roster(
    backend: Backend, caller: Caller, tournament: Tournament, dedup_id: str, upload: rosters.Upload
) -> rosters.Outcome:
    _check_may_invite(backend, caller, tournament)
    roster = rosters.read(backend, caller, upload)
    new, known = _match(backend, tournament, dedup_id, roster)
    if upload.dry_run or not new:
        admission.check_not_too_late(tournament)
        admission.check_space(backend.db, tournament, len(new))
        items = rosters.preview(new)
    else:
        newcomers = dataclasses.replace(roster, people=new)
        items = _make_entrants(backend, caller, tournament, dedup_id, newcomers, upload.kind)
    return rosters.outcome(roster, items, known)


def _match(
    backend: Backend, tournament: Tournament, dedup_id: str, roster: Roster
) -> tuple[list[Person], list[Json]]:
    """Returns who is new, and the rows that are left out."""
    # Those whom an earlier try of this request entered are still new.
    entered = [one for one in queries.all_entrants(backend.db, tournament.id) if one.dedup_id != dedup_id]
    people = people_of(backend, entered)
    new, known = rosters.match(roster, (replace(one, name=name_of(one, people)) for one in entered))
    return new, [rosters.already_entered(person, entrant) for person, entrant in known]


def _check_may_invite(backend: Backend, caller: Caller, tournament: Tournament) -> None:
    check_organiser(backend, tournament, caller)
    if caller.player.was_made_by_another:
        raise forbidden("A player that was made for a tournament or a club can't make players of its own.")


def _make_entrants(
    backend: Backend,
    organiser: Caller,
    tournament: Tournament,
    dedup_id: str,
    roster: Roster,
    kind: str,
) -> list[Json]:
    """The players are made first, and one commit then enters them all. If it is refused, they are erased."""
    people, behind = roster.people, [organiser.id, *filter(None, [organiser.player.owner_id])]

    def is_repeat(now: Tournament) -> bool:
        first = entrant_id_for(now, make_id(players.KIND, f"{dedup_id}:0"))
        if queries.entrants(backend.db, now.id, [first]):
            return True
        admission.check_not_too_late(now)
        admission.check_space(backend.db, now, len(people))
        for row in _match(backend, now, dedup_id, roster)[1]:
            raise admission.entered_already(row)
        return False

    def edit(draft: TournamentDraft) -> list[Entrant]:
        ids = [entrant_id_for(tournament, player.id) for player, _ in paced(made)]
        if is_repeat(draft.tournament):
            return list(draft.entrants(ids).values())
        entrants = [
            Entrant(
                entrant_id, 0, dedup_id, player.id, None, behind, name=one.name, external_id=one.external_id
            )
            for entrant_id, (player, _), one in paced(zip(ids, made, people, strict=True))
        ]
        admission.add(draft, entrants)
        return entrants

    if not is_repeat(tournament):
        admission.allow(backend, organiser, tournament, len(people))
    named = [(f"{dedup_id}:{index}", person.name) for index, person in enumerate(people)]
    made = make_players(backend, named, kind, organiser_id=organiser.id)
    try:
        entered = change(backend, tournament.id, edit)
    except Problem:
        unmake_players(backend, [player for player, _ in made])
        raise
    return [
        show_entrant(entrant, {player.id: player}) | {"external_id": entrant.external_id, "token": token}
        for entrant, (player, token) in paced(zip(entered, made, strict=True))
    ]
