"""Creates, copies, pauses and cancels a tournament."""

from typing import Any

from mookao.clock import now_ms
from mookao.competition.options import Options
from mookao.json_values import Json
from mookao.service import limits, membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.lifecycle import secret_seed
from mookao.service.problems import Problem, invalid, refusing_invalid_input
from mookao.service.tournaments import admission, entrants, settings, tables
from mookao.service.tournaments.changes import (
    change,
    change_once,
    check_open,
    check_organiser,
    idle_expiry,
    load,
    wait_for_worker,
)
from mookao.service.tournaments.views import show_tournament
from mookao.store.errors import Damaged
from mookao.store.ids import make_tournament_id
from mookao.store.redis.commit import NEW, Stored
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft, delete_tournament
from mookao.store.tournaments.state import Entrant, GameTask, Stage, Tournament


def create(
    backend: Backend,
    organiser: Caller,
    dedup_id: str,
    *,
    name: str | None = None,
    club_id: str | None = None,
    copy_of: str | None = None,
    copy_entrants: bool = False,
    **chosen: Any,
) -> Json:
    db, config, now = backend.db, backend.config, now_ms()
    new_id = make_tournament_id(dedup_id, len(db.partitions))
    if stored := queries.load(db, new_id):
        return show_tournament(stored.value)
    original = load(backend, copy_of) if copy_of else None
    if original:
        name, club_id = name or original.name, original.club_id if club_id is None else club_id
    if club_id := club_id or None:
        membership.load_as_admin(backend, organiser, club_id)
    with refusing_invalid_input():
        options = _copied_options(original, chosen) if original else Options.from_request(**chosen)
    new = Tournament(new_id, name or "", organiser.id, options, secret_seed(), now)
    new.club_id, new.has_timeouts = club_id, True
    settings.check_settings(backend, organiser, new, now)
    staying = _copied_entrants(backend, organiser, original, new) if copy_entrants else []

    def introduce(draft: TournamentDraft) -> None:
        draft.refuse_if_barred(organiser.id, organiser.player.owner_id, club_id)
        settings.introduce(backend, draft)
        entrants.add_carried_over(draft, staying)

    limits.check_room(backend)
    most = config.max_live_tournaments
    limits.check_quota(backend, "live tournaments", most, lambda: queries.count_organised(db, organiser.id))
    limits.spend(backend, "new tournaments", organiser.answerable_id, config.tournaments_per_hour)
    if staying:
        admission.allow(backend, organiser, new, len(staying))
    change_once(backend, Stored(new, NEW), introduce)
    return show_tournament(load(backend, new.id))


def pause(backend: Backend, caller: Caller, tournament_id: str, stop_clocks: bool = False) -> Json:
    def edit(draft: TournamentDraft) -> tuple[Tournament, list[str]]:
        tournament = _under_way(backend, draft, caller)
        if tournament.status == "running":
            hold(backend, draft)
        return tournament, _order_clocks(draft, stop=stop_clocks or tournament.is_clock_stopped)

    tables.set_clocks(backend, *change(backend, tournament_id, edit))
    return show_tournament(wait_for_worker(backend, tournament_id, lambda now: not now.tasks))


def resume(backend: Backend, caller: Caller, tournament_id: str) -> Json:
    def edit(draft: TournamentDraft) -> tuple[Tournament, list[str]]:
        tournament = _under_way(backend, draft, caller)
        if tournament.status == "paused":
            tournament.status, tournament.expires_at = "running", None
            tournament.may_pair = not (tournament.games_live or tournament.games_unstarted)
        return tournament, _order_clocks(draft, stop=False)

    resumed, game_ids = change(backend, tournament_id, edit)
    tables.set_clocks(backend, resumed, game_ids)
    return show_tournament(resumed)


def cancel(
    backend: Backend, caller: Caller, tournament_id: str, wait: bool = True, keep_repeating: bool = False
) -> None:
    def edit(draft: TournamentDraft) -> None:
        if not caller.is_operator:
            check_organiser(backend, draft.tournament, caller)
        if keep_repeating:
            _check_can_go_on(draft.tournament)
        if draft.tournament.status != "cancelled":
            check_open(draft.tournament)
            mark_cancelled(draft, "requested", keep_repeating)

    try:
        change(backend, tournament_id, edit, allow_when_full=True)
    except Damaged:
        if not caller.is_operator:
            raise
        delete_tournament(backend.db, tournament_id)
        return
    if wait:
        wait_for_worker(backend, tournament_id, lambda now: now.stage >= Stage.PUBLISHED)


def hold(backend: Backend, draft: TournamentDraft) -> None:
    draft.tournament.status, draft.tournament.expires_at = "paused", idle_expiry(backend, draft.now)


def mark_cancelled(draft: TournamentDraft, reason: str, keep_repeating: bool = False) -> None:
    tournament = draft.tournament
    tournament.cancel_reason = reason
    if keep_repeating and tournament.options.repeat and tournament.status == "registering":
        tournament.owes_next = True
    tournament.status, tournament.ended_at, tournament.expires_at = "cancelled", draft.now, None
    tournament.games_unstarted, tournament.tables_ahead = 0, []
    for game_id in queries.live_game_ids(draft.db, tournament.id):
        draft.add_task(GameTask(game_id, stop=True))


def _copied_options(original: Tournament, chosen: Json) -> Options:
    """A copy has its own time, if any, and doesn't become a second series unless it is asked to."""
    own: Json = {"starts_at": None, "repeat": None, "listed": original.is_listed}
    if not chosen.get("starts_at"):
        own["check_in_minutes"] = 0
    return original.options.changed(**own | chosen)


def _copied_entrants(
    backend: Backend, organiser: Caller, original: Tournament | None, new: Tournament
) -> list[Entrant]:
    if original is None or original.club_id != new.club_id:
        raise invalid("copy_entrants: It needs `copy_of`, and a copy in the same club as that, if any.")
    check_organiser(backend, original, organiser)
    staying = entrants.carried_over(backend, original, new)
    admission.check_space(backend.db, new, len(staying))
    return staying


def _check_can_go_on(tournament: Tournament) -> None:
    if not tournament.options.repeat:
        raise invalid("keep_repeating: This tournament doesn't repeat.")
    if tournament.status != "registering" and not (tournament.next_id or tournament.owes_next):
        raise Problem(409, "tournament_over", "This tournament's series has ended. Copy it to begin another.")


def _order_clocks(draft: TournamentDraft, stop: bool) -> list[str]:
    """Returns the games whose clocks the request must set. A worker repeats that, in case it dies first."""
    if draft.tournament.is_clock_stopped == stop:
        return []
    draft.tournament.clock_orders += 1
    game_ids = queries.live_game_ids(draft.db, draft.tournament.id)
    for game_id in game_ids:
        draft.add_task(GameTask(game_id))
    return game_ids


def _under_way(backend: Backend, draft: TournamentDraft, caller: Caller) -> Tournament:
    check_organiser(backend, draft.tournament, caller)
    check_open(draft.tournament)
    if draft.tournament.status == "registering":
        raise Problem(409, "tournament_not_started", "This tournament hasn't started.")
    return draft.tournament
