"""Creates, starts, pauses and cancels a tournament."""

from typing import Any

from mookao.clock import now_ms
from mookao.competition.options import Options
from mookao.competition.pairing import tables_ahead
from mookao.json_values import Json
from mookao.service import limits, membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.lifecycle import is_being_unlisted, secret_seed
from mookao.service.problems import Problem, invalid
from mookao.service.tournaments import tables
from mookao.service.tournaments.changes import (
    MAX_GAMES,
    change,
    change_once,
    check_open,
    check_organiser,
    check_size,
    idle_expiry,
    load,
    wait_for_worker,
)
from mookao.service.tournaments.views import show_tournament, show_with_host
from mookao.store.errors import Damaged
from mookao.store.ids import make_tournament_id
from mookao.store.keys import LISTED
from mookao.store.redis.commit import NEW, Stored
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft, delete_tournament
from mookao.store.tournaments.state import GameTask, Stage, Tournament


def create(
    backend: Backend,
    organiser: Caller,
    dedup_id: str,
    *,
    name: str,
    club_id: str | None = None,
    **chosen: Any,
) -> Json:
    db, config, now = backend.db, backend.config, now_ms()
    if club_id is not None:
        membership.load_as_admin(backend, organiser, club_id)
    try:
        options = Options.from_request(**chosen)
        new = Tournament(
            make_tournament_id(dedup_id, len(db.partitions)), name, organiser.id, options, secret_seed(), now
        )
        new.club_id, new.has_timeouts = club_id, True
        check_size(new, tables_ahead(new.settings, 2, 0))
    except ValueError as error:
        raise invalid(str(error)) from None

    def introduce(draft: TournamentDraft) -> None:
        draft.refuse_if_barred(organiser.id, organiser.player.owner_id, club_id)
        new.expires_at = idle_expiry(backend, now)
        for follower in filter(None, (organiser.id, LISTED if options.listed else None, club_id)):
            draft.follow(follower)

    if queries.load(db, new.id) is None:
        limits.check_room(backend)
        most = config.max_live_tournaments
        limits.check_quota(
            backend, "live tournaments", most, lambda: queries.count_organised(db, organiser.id)
        )
        limits.spend(backend, "new tournaments", organiser.answerable_id, config.tournaments_per_hour)
        change_once(backend, Stored(new, NEW), introduce)
    return show_tournament(load(backend, new.id))


def update(backend: Backend, caller: Caller, tournament_id: str, listed: bool | None) -> Json:
    def edit(draft: TournamentDraft) -> Tournament:
        if not caller.is_operator:
            check_organiser(backend, draft.tournament, caller)
        if is_being_unlisted(draft.tournament.is_listed, listed):
            draft.unlist()
        return draft.tournament

    return show_tournament(change(backend, tournament_id, edit, allow_when_full=True))


def start(backend: Backend, caller: Caller, tournament_id: str) -> Json:
    def check(tournament: Tournament) -> list[int]:
        check_organiser(backend, tournament, caller)
        check_open(tournament)
        if tournament.status != "registering":
            raise Problem(409, "tournament_started", "This tournament has started already.")
        field = sum(entrant.left is None for entrant in queries.all_entrants(backend.db, tournament_id))
        if field < 2:
            raise Problem(409, "too_few_entrants", f"A tournament needs two entrants, and this has {field}.")
        ahead = tables_ahead(tournament.settings, field, 0)
        check_size(tournament, ahead)
        return ahead

    def edit(draft: TournamentDraft) -> Tournament:
        tournament = draft.tournament
        tournament.tables_ahead = check(tournament)
        tournament.status, tournament.started_at = "running", draft.now
        tournament.may_pair, tournament.expires_at, tournament.absent_are_last = True, None, True
        return tournament

    before = load(backend, tournament_id)
    games = sum(check(before)) * before.options.games_per_table
    limits.check_room(backend)
    limits.spend(backend, "tournament games", caller.answerable_id, MAX_GAMES, games)
    started = change(backend, tournament_id, edit)
    wait_for_worker(backend, tournament_id, lambda now: now.tasks_done or now.status != "running")
    return show_with_host(backend, started)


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


def cancel(backend: Backend, caller: Caller, tournament_id: str, wait: bool = True) -> None:
    def edit(draft: TournamentDraft) -> None:
        if not caller.is_operator:
            check_organiser(backend, draft.tournament, caller)
        if draft.tournament.status != "cancelled":
            check_open(draft.tournament)
            mark_cancelled(draft)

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


def mark_cancelled(draft: TournamentDraft) -> None:
    tournament = draft.tournament
    tournament.status, tournament.ended_at, tournament.expires_at = "cancelled", draft.now, None
    tournament.games_unstarted, tournament.tables_ahead = 0, []
    for game_id in queries.live_game_ids(draft.db, tournament.id):
        draft.add_task(GameTask(game_id, stop=True))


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
