"""Voids a tournament's game, with or without a replay."""

from mookao.competition.knockout import drawing_lots, going_on
from mookao.json_values import Json, quote
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import Problem, invalid
from mookao.service.tournaments import rating, results
from mookao.service.tournaments.changes import (
    change,
    check_open,
    check_organiser,
    tallies_of,
    wait_for_worker,
)
from mookao.service.tournaments.views import show_void
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Fixture, Tournament, Void

MAX_VOIDS = 1000
_STAYS_RATED = {
    "code": "stays_rated",
    "detail": "The game stays in the public ratings. Otherwise an organiser could void its own losses.",
}


def void(
    backend: Backend,
    caller: Caller,
    tournament_id: str,
    game_id: str,
    reason: str,
    replay: bool,
    draw_lots: bool,
) -> Json:
    def edit(draft: TournamentDraft) -> Fixture:
        tournament = draft.tournament
        check_organiser(backend, tournament, caller)
        is_knockout, fixture = tournament.options.format == "knockout", draft.fixtures([game_id]).get(game_id)
        if fixture is None:
            raise Problem(404, "not_found", f"This tournament has no game {quote(game_id)}.")
        if draw_lots and (replay or not is_knockout):
            raise invalid("draw_lots: It is for a knockout's game that isn't replayed.")
        if fixture.void and (fixture.void.reason, fixture.void.replay) == (reason, replay):
            return fixture
        check_open(tournament)
        if fixture.void:
            raise Problem(409, "game_void", "This game has been voided already.")
        if is_knockout and fixture.table[0] < tournament.round:
            raise Problem(409, "round_closed", "This game has decided who is in the knockout's next round.")
        if tournament.games_voided >= MAX_VOIDS:
            raise Problem(409, "too_many_voids", f"A tournament can void at most {MAX_VOIDS:,} games.")
        if replay:
            _check_can_be_replayed(draft, fixture)
        results.void(draft, fixture, Void(reason, draft.now, replay))
        if is_knockout and not draw_lots:
            _check_table_is_decided(draft, fixture)
        return fixture

    fixture = change(backend, tournament_id, edit)
    tournament = wait_for_worker(backend, tournament_id, lambda now: not now.tasks)
    return show_void(fixture) | {"warnings": [_STAYS_RATED] * _stays_rated(backend, tournament, fixture)}


def _check_can_be_replayed(draft: TournamentDraft, fixture: Fixture) -> None:
    at_table = results.entrants_at(draft, fixture)
    if sum(entrant.left is None for entrant in at_table) < 2:
        gone = next(entrant for entrant in at_table if entrant.left)
        detail = (
            f"It can't be replayed: {quote(gone.name or gone.label or gone.id)} is {gone.status}. "
            "Reinstate that entrant first, or void the game without a replay."
        )
        raise Problem(409, "cannot_replay", detail)


def _check_table_is_decided(draft: TournamentDraft, voided: Fixture) -> None:
    """Refuses a void after which the table has no game to come, and its other games don't say who goes on."""
    tournament, table = draft.tournament, draft.tables([voided.table])[voided.table]
    if table.has_games_left(tournament.options.games_per_table):
        return
    present = [entrant for entrant in results.entrants_at(draft, voided) if entrant.left is None]
    [paired] = queries.rounds(draft.db, tournament.id, tournament.round, tournament.round)
    settings, ids, (_, here) = tournament.settings, [entrant.id for entrant in present], tallies_of(present)
    if drawing_lots(settings, ids, paired, {}, here) & going_on(settings, ids, paired, {}, here):
        detail = (
            "Without this game, its table's games don't say who goes on. Have it replayed, or confirm a "
            "drawing of lots among those whom earlier rounds don't separate."
        )
        raise Problem(409, "needs_replay_or_lots", detail)


def _stays_rated(backend: Backend, tournament: Tournament, fixture: Fixture) -> bool:
    """Says whether a void game stays in the public ratings. One that was still under way never got there."""
    seated = queries.entrants(backend.db, tournament.id, fixture.entrants).values()
    if tournament.club_id or not rating.pool_for(backend, tournament, list(seated)):
        return False
    game = backend.games.load_many([fixture.game_id], live_only=True).get(fixture.game_id)
    return bool(fixture.places) or (game is not None and game.status == "finished")
