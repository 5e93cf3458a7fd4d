"""Starts a tournament, by hand or by the clock. Nobody is left out of one because the server was away."""

from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from mookao.clock import now_ms
from mookao.competition.pairing import tables_ahead
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.times import write_time
from mookao.service import hosting, limits, uptime
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.heartbeat import OUTAGE_AFTER_MS, RECONNECT_MS
from mookao.service.problems import Problem
from mookao.service.tournaments import rating
from mookao.service.tournaments.changes import (
    MAX_GAMES,
    answerable_id,
    change,
    check_open,
    check_organiser,
    check_size,
    idle_expiry,
    load,
    take_out,
    wait_for_worker,
)
from mookao.service.tournaments.organising import mark_cancelled
from mookao.service.tournaments.settings import lapse_check_ins
from mookao.service.tournaments.steps import NotYet
from mookao.service.tournaments.views import show_with_host
from mookao.store.heartbeat import Outages
from mookao.store.redis.commit import Stored
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Tournament

LATEST_START_MS = 2 * 3_600_000  # after that, nobody is still waiting, and all would forfeit
LONGEST_GRACE_MS = 300_000

_WAS_AWAY = "The server was away, so the start was put off to give everybody time to come."


class _Field(NamedTuple):
    """Holds those who would play if the tournament started now, and those who would be left out."""

    present: list[Entrant]
    no_shows: list[Entrant]


def start(backend: Backend, caller: Caller, tournament_id: str) -> Json:
    def check(tournament: Tournament, now: int) -> _Field:
        check_organiser(backend, tournament, caller)
        check_open(tournament)
        if tournament.status != "registering":
            raise Problem(409, "tournament_started", "This tournament has started already.")
        field = _field(backend, tournament, now)
        if len(field.present) < 2:
            who = "entrants who have checked in" if field.no_shows else "entrants"
            detail = f"A tournament needs two {who}, and this has {len(field.present)}."
            raise Problem(409, "too_few_entrants", detail)
        check_size(tournament, tables_ahead(tournament.settings, len(field.present), 0))
        rating.check_fits_pool(backend, tournament, now)
        return field

    def edit(draft: TournamentDraft) -> Tournament:
        _mark_started(draft, check(draft.tournament, draft.now))
        return draft.tournament

    before = load(backend, tournament_id)
    games = _games(before, check(before, now_ms()))
    limits.check_room(backend)
    limits.spend(backend, "tournament games", caller.answerable_id, MAX_GAMES, games)
    started = change(backend, tournament_id, edit)
    now = wait_for_worker(backend, tournament_id, lambda now: now.tasks_done or now.status != "running")
    started.next_id, started.warnings = now.next_id, now.warnings
    return show_with_host(backend, started)


def open_check_in(backend: Backend, draft: TournamentDraft) -> None:
    """Announces that check-in is open. If the announcement is late, people get time to act on it."""
    tournament = draft.tournament
    assert tournament.check_in_opens_at is not None
    assert tournament.options.starts_at is not None
    if not _has_missed_start(backend, draft):
        lost = min(draft.now - tournament.check_in_opens_at, _longest_grace(tournament))
        tournament.check_in_opened_at = draft.now
        if lost > OUTAGE_AFTER_MS and draft.now + lost > tournament.options.starts_at:
            _delay(tournament, draft.now + lost, _WAS_AWAY)


def start_on_time(backend: Backend, stored: Stored[Tournament]) -> None:
    """Starts a tournament whose time has come, or cancels it for too few, or puts it off."""
    starts_at = stored.value.due_to_start_at
    assert starts_at is not None
    beat = uptime.web_seen_after(backend, starts_at)
    if beat.seen_at < starts_at and now_ms() <= starts_at + LATEST_START_MS:
        if beat.seen_at < now_ms() - OUTAGE_AFTER_MS:
            raise NotYet  # No web process is running, so nobody could check in or move.
        return  # Its next heartbeat may be only a moment away.

    @cache  # so that it is counted once, however often check-ins make the commit lose its race
    def spend_games() -> Problem | None:
        games = _games(stored.value, _field(backend, stored.value, starts_at))
        try:
            limits.spend(backend, "tournament games", answerable_id(backend, stored.value), MAX_GAMES, games)
        except Problem as refusal:
            return refusal
        return None

    def edit(draft: TournamentDraft) -> None:
        tournament = draft.tournament
        if tournament.due_to_start_at != starts_at or _has_missed_start(backend, draft):
            return
        field = _field(backend, tournament, draft.now)
        is_short = len(field.present) < 2
        if (is_short or field.no_shows) and (fair := fair_start(tournament, beat.outages)) > draft.now:
            _delay(tournament, fair, _WAS_AWAY)
        elif is_short:
            mark_cancelled(draft, "too_few_entrants", keep_repeating=True)
        elif refusal := spend_games():
            until = draft.now + 1000 * (refusal.retry_after or 1)
            _delay(tournament, until, f"The start was put off. {refusal.detail}")
        else:
            rating.leave_pool_unless_fitting(backend, tournament, draft.now)
            _mark_started(draft, field)

    change(backend, stored.value.id, edit)


def fair_start(tournament: Tournament, outages: Outages) -> int:
    """Returns when it may start: after an outage, people have as long as they lost, up to a few minutes."""
    starts_at, since = (
        tournament.options.starts_at or 0,
        tournament.check_in_opens_at or tournament.created_at,
    )
    for start, end in outages:
        if start < starts_at and since < end:
            lost = max(end - max(start, since), RECONNECT_MS)
            starts_at = max(starts_at, end + min(lost, _longest_grace(tournament)))
    return starts_at


def _longest_grace(tournament: Tournament) -> int:
    return min(tournament.options.check_in_minutes * 60_000 or LONGEST_GRACE_MS, LONGEST_GRACE_MS)


def _delay(tournament: Tournament, until: int, why: str) -> None:
    tournament.options = replace(tournament.options, starts_at=until)
    tournament.warnings["start_delayed"] = why


def _has_missed_start(backend: Backend, draft: TournamentDraft) -> bool:
    """If it is too late to start, a weekly one moves to its next time, and any other awaits its organiser."""
    tournament, starts_at = draft.tournament, draft.tournament.options.starts_at or 0
    if draft.now <= starts_at + LATEST_START_MS:
        return False
    if tournament.options.repeat:
        tournament.options, outcome = tournament.options.next_after(draft.now), "has moved to its next week"
    else:
        tournament.has_missed_start, tournament.expires_at = True, idle_expiry(backend, draft.now)
        outcome = "waits for its organiser to start it, or to set a new time"
    tournament.check_in_opened_at = None
    tournament.warnings.pop("start_delayed", None)
    tournament.warnings["start_missed"] = f"The server was away at {write_time(starts_at)}, so it {outcome}."
    lapse_check_ins(draft)
    return True


def _field(backend: Backend, tournament: Tournament, now: int) -> _Field:
    """Nobody has to check in before that is possible, nor does a bot that its club's host plays."""
    entered = [entrant for entrant in queries.all_entrants(backend.db, tournament.id) if entrant.left is None]
    if not tournament.is_check_in_open(now):
        return _Field(entered, [])
    hosted = hosting.hosted(
        backend, tournament.club_id, (e.player_id for e in entered if not e.is_checked_in)
    )
    field = _Field([], [])
    for entrant in entered:
        is_there = entrant.is_checked_in or entrant.player_id in hosted
        (field.present if is_there else field.no_shows).append(entrant)
    return field


def _games(tournament: Tournament, field: _Field) -> int:
    return sum(tables_ahead(tournament.settings, len(field.present), 0)) * tournament.options.games_per_table


def _mark_started(draft: TournamentDraft, field: _Field) -> None:
    tournament = draft.tournament
    for entrant in paced(field.no_shows):
        take_out(draft, entrant, "no_show")
        draft.put_entrant(entrant)
    tournament.tables_ahead = tables_ahead(tournament.settings, len(field.present), 0)
    tournament.status, tournament.started_at = "running", draft.now
    tournament.may_pair, tournament.expires_at, tournament.absent_are_last = True, None, True
    tournament.warnings.pop("start_missed", None)
    tournament.owes_next = tournament.options.repeat is not None
