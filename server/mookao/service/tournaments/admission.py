"""Every way of entering a tournament shares these checks, and the adding itself."""

from collections.abc import Iterable, Sequence

from mookao.competition.pairing import tables_ahead
from mookao.json_values import Json, quote
from mookao.pacing import paced
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import Problem
from mookao.service.tournaments import names
from mookao.service.tournaments.changes import MAX_GAMES, check_open, check_size, point_now
from mookao.service.tournaments.views import name_of, people_of
from mookao.store import players
from mookao.store.players import Player
from mookao.store.redis.db import Db
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Tournament
from mookao.uploads.rosters import MAX_ROWS

MAX_ENTRANTS = MAX_ROWS
ENTRANTS_PER_HOUR = 2 * MAX_ENTRANTS


def check_not_too_late(tournament: Tournament, by_organiser: bool = True) -> None:
    """Refuses a latecomer unless there is a next round for it to play in."""
    check_open(tournament)
    options = tournament.options
    if tournament.status == "registering":
        return
    if options.format == "knockout":
        why = "nobody joins a knockout after that"
    elif tournament.round >= (options.rounds or 0):
        why = "its last round is paired, so there is no next one to play in"
    elif not (by_organiser or options.late_entry):
        why = "only its organiser can enter somebody late"
    else:
        return
    raise Problem(409, "tournament_started", f"This tournament has started already, and {why}.")


def check_space(db: Db, tournament: Tournament, more: int) -> None:
    if tournament.entrants + more > MAX_ENTRANTS:
        detail = (
            f"A tournament has at most {MAX_ENTRANTS:,} entrants, and this one has {tournament.entrants:,}."
        )
        raise Problem(409, "tournament_full", detail)
    plan_with(db, tournament, more)


def plan_with(db: Db, tournament: Tournament, more: int) -> list[int]:
    """Returns `tables_ahead` as it would be with `more` entrants, or refuses if that is too many games."""
    if tournament.status == "registering":
        if tournament.options.starts_at:  # there will be nobody to refuse when it starts by itself
            check_size(tournament, tables_ahead(tournament.settings, tournament.entrants + more, 0))
        return []
    field = more + sum(entrant.left is None for entrant in queries.all_entrants(db, tournament.id))
    ahead = tables_ahead(tournament.settings, field, tournament.round)
    check_size(tournament, ahead)
    return ahead


def allow(backend: Backend, caller: Caller, tournament: Tournament, more: int) -> None:
    """Counts `more` entrants towards the caller's hourly limits, and after the start their games too."""
    who = caller.answerable_id
    limits.check_room(backend)
    limits.spend(backend, "new entrants", who, ENTRANTS_PER_HOUR, more)
    if tournament.status in ("running", "paused"):
        tables = sum(plan_with(backend.db, tournament, more)) - sum(tournament.tables_ahead)
        if tables > 0:
            limits.spend(
                backend, "tournament games", who, MAX_GAMES, tables * tournament.options.games_per_table
            )


def add(draft: TournamentDraft, entrants: Sequence[Entrant]) -> None:
    tournament = draft.tournament
    check_space(draft.db, tournament, len(entrants))
    tournament.tables_ahead = plan_with(draft.db, tournament, len(entrants))
    for entrant in paced(entrants):
        entrant.number = tournament.entrants = tournament.entrants + 1
        entrant.joined = point_now(draft) if tournament.round else None
        draft.put_entrant(entrant)
        if entrant.player_id:
            draft.follow(entrant.player_id)
        if entrant.bot or tournament.organiser_id in entrant.behind:
            tournament.has_unrated_entrants = True
    names.tell_apart(draft, entrants)


def in_good_standing(backend: Backend, player_ids: Iterable[str | None]) -> dict[str, Player]:
    """Loads players, but for any who is erased or banned, or whose owner is banned."""
    people = players.load_many(backend.db, player_ids)
    owners = players.load_many(backend.db, (player.owner_id for player in people.values()))
    banned = {player.id for player in (*people.values(), *owners.values()) if player.banned}
    return {key: player for key, player in people.items() if banned.isdisjoint(player.with_owner)}


def names_taken(backend: Backend, tournament_id: str, dedup_id: str) -> list[str]:
    """Lists the names in use, but for those that an earlier try of the same request entered."""
    others = [
        e for e in queries.all_entrants(backend.db, tournament_id) if e.dedup_id != dedup_id and not e.left
    ]
    people = people_of(backend, others)
    return [name for entrant in others if (name := name_of(entrant, people))]


def name_taken(name: str) -> Problem:
    return Problem(409, "name_taken", f"The name {quote(name)} is already entered.")


def entered_already(row: Json) -> Problem:
    """Refuses a row that `rosters.already_entered` has left out."""
    if row["status"] == "active":
        return name_taken(row["name"])
    return Problem(409, "name_taken", f"{quote(row['name'])} was entered before. {row['detail']}")
