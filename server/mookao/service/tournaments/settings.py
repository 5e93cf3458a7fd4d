"""Checks a tournament's settings, puts them into effect, and changes them until it starts."""

from typing import Any

from mookao.competition.options import Options
from mookao.competition.pairing import tables_ahead
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.times import write_time
from mookao.service import pool_access
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.lifecycle import is_being_unlisted
from mookao.service.problems import Problem, invalid, refusing_invalid_input
from mookao.service.tournaments import rating
from mookao.service.tournaments.changes import change, check_organiser, check_size, idle_expiry
from mookao.service.tournaments.views import show_tournament
from mookao.store import players
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Tournament

MAX_DAYS_AHEAD = 366
_CHECK_IN_STANDS_MS = 3_600_000  # so that a short postponement makes nobody check in again
_FOR_THE_OPERATOR = {"listed", "pool_id"}


def update(backend: Backend, caller: Caller, tournament_id: str, wanted: Json) -> Json:
    def edit(draft: TournamentDraft) -> Tournament:
        tournament, changes = draft.tournament, dict(wanted)
        if not (caller.is_operator and changes.keys() <= _FOR_THE_OPERATOR):
            check_organiser(backend, tournament, caller)
        is_for_good = caller.is_operator or tournament.was_unlisted or tournament.status != "registering"
        if is_for_good and is_being_unlisted(tournament.is_listed, changes.pop("listed", None)):
            tournament.was_unlisted = True
        if changes:
            _change_settings(backend, caller, draft, **changes)
        return draft.tournament

    return show_tournament(change(backend, tournament_id, edit, allow_when_full=wanted == {"listed": False}))


def check_settings(
    backend: Backend, caller: Caller, tournament: Tournament, now: int, before: Options | None = None
) -> None:
    """Checks what the options can't by themselves. `before` has them as they were, if they are changing."""
    options = tournament.options
    try:
        # One that starts by itself must fit its entrants, since there will be nobody to refuse then.
        field = max(2, tournament.entrants) if options.starts_at else 2
        check_size(tournament, tables_ahead(tournament.settings, field, 0))
    except ValueError as error:
        raise invalid(str(error)) from None
    is_new_time = options.starts_at != (before and before.starts_at)
    if is_new_time and options.starts_at and not 0 < options.starts_at - now <= MAX_DAYS_AHEAD * 86_400_000:
        raise invalid(
            f"starts_at: Must be in the next {MAX_DAYS_AHEAD} days, and it is now {write_time(now)}."
        )
    if options.pool_id and options.pool_id != (before and before.pool_id):
        pool_access.load_as_manager(backend, caller, options.pool_id)
        entered = (one.player_id for one in queries.all_entrants(backend.db, tournament.id) if not one.left)
        rating.check_kinds(backend, tournament, players.load_many(backend.db, entered).values())
    rating.check_fits_pool(backend, tournament, options.starts_at)


def introduce(backend: Backend, draft: TournamentDraft) -> None:
    """Puts a new tournament in its organiser's list, and its settings into effect."""
    tournament = draft.tournament
    draft.follow(tournament.organiser_id)
    _follow_the_clock(backend, draft)


def lapse_check_ins(draft: TournamentDraft) -> None:
    """Undoes the check-ins that no longer show who will be there at the start."""
    opens_at = draft.tournament.check_in_opens_at
    for entrant in paced(queries.all_entrants(draft.db, draft.tournament.id)):
        if entrant.checked_in_at and not (
            opens_at and opens_at < entrant.checked_in_at + _CHECK_IN_STANDS_MS
        ):
            entrant.checked_in_at = None
            draft.put_entrant(entrant)


def _change_settings(
    backend: Backend, caller: Caller, draft: TournamentDraft, name: str | None = None, **changes: Any
) -> None:
    tournament, before = draft.tournament, draft.tournament.options
    _check_not_started(tournament)
    with refusing_invalid_input():
        tournament.name, tournament.options = name or tournament.name, before.changed(**changes)
    check_settings(backend, caller, tournament, draft.now, before)
    options = tournament.options
    if options.rated:
        tournament.warnings.pop("not_rated", None)
    if options.starts_at != before.starts_at:
        tournament.has_missed_start = False
        tournament.warnings.pop("start_missed", None)
        tournament.warnings.pop("start_delayed", None)
    elif options.repeat and tournament.has_missed_start:
        raise invalid("repeat: It needs a new `starts_at`, since this one was missed.")
    if (options.starts_at, options.check_in_minutes) != (before.starts_at, before.check_in_minutes):
        opened_at, tournament.check_in_opened_at = tournament.check_in_opened_at, None
        lapse_check_ins(draft)
        if tournament.is_check_in_open(draft.now):
            tournament.check_in_opened_at = opened_at
    _follow_the_clock(backend, draft)


def _check_not_started(tournament: Tournament) -> None:
    hint = f" The next of its series is {tournament.next_id}." if tournament.next_id else ""
    if not tournament.is_open:
        raise Problem(409, "tournament_over", f"This tournament is over, and can't change any more.{hint}")
    if tournament.status != "registering":
        raise Problem(409, "tournament_started", f"This tournament has started, so its settings stay.{hint}")


def _follow_the_clock(backend: Backend, draft: TournamentDraft) -> None:
    tournament = draft.tournament
    if tournament.is_check_in_open(draft.now):
        tournament.check_in_opened_at = tournament.check_in_opened_at or draft.now
    if tournament.options.repeat and not tournament.series_id:
        tournament.series_id = tournament.id
    idle_until = tournament.expires_at or idle_expiry(backend, draft.now)
    tournament.expires_at = None if tournament.due_to_start_at else idle_until
