"""Takes players out of their games and tournaments, for a ban, a suspension, or leaving a club.

Whoever goes by its own act loses its games under way. Whoever is taken out by an admin or the operator loses
none that counts in a club.
"""

from contextlib import suppress
from functools import partial

from mookao.pacing import paced
from mookao.rules.draft import Draft
from mookao.service.backend import Backend
from mookao.service.caller import OPERATOR
from mookao.service.games.live import change_live_games
from mookao.service.problems import Problem
from mookao.service.tournaments import changes, entrants, organising
from mookao.store.keys import challenges_to
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Tournament


def take_out(backend: Backend, going: set[str], club_id: str | None = None, is_own_act: bool = False) -> None:
    """Takes players, who must be barred first, out of all their games and tournaments, or one club's."""
    # Tournaments first, or they would seat these players again.
    for player_id in paced(going):
        for tournament in queries.all_followed_by(backend.db, player_id):
            if tournament.is_open and club_id in (None, tournament.club_id):
                with suppress(Problem):  # it has ended meanwhile
                    _leave_tournament(backend, tournament, player_id)
    for player_id in paced(going):
        change_live_games(backend, player_id, partial(_leave_game, going, club_id, is_own_act))
        call_off_challenges(backend, player_id, club_id)


def call_off_challenges(backend: Backend, player_id: str, club_id: str | None = None) -> None:
    """Aborts the games that keep a seat for a player who can no longer take it."""

    def call_off(draft: Draft) -> None:
        if draft.game.status == "waiting" and club_id in (None, draft.game.settings.club_id):
            draft.abort()

    change_live_games(backend, challenges_to(player_id), call_off)


def _leave_tournament(backend: Backend, tournament: Tournament, player_id: str) -> None:
    if tournament.organiser_id == player_id and not tournament.club_id:  # a club's belongs to its admins
        organising.cancel(backend, OPERATOR, tournament.id, wait=False)
    elif (entrant := changes.entrant_of(backend, tournament, player_id)) and entrant.status == "active":
        entrants.withdraw(backend, OPERATOR, tournament.id, entrant.id)
        # Its games that are arranged already must be made before they can be left.
        then = changes.load(backend, tournament.id)
        changes.wait_for_worker(backend, then.id, lambda now: now.tasks_done >= then.tasks_done + then.tasks)


def _leave_game(going: set[str], club_id: str | None, is_own_act: bool, draft: Draft) -> None:
    game, settings = draft.game, draft.game.settings
    held = [number for number, seat in enumerate(game.seats) if seat.player_id in going]
    has_others = any(seat.player_id and seat.player_id not in going for seat in game.seats)
    if game.is_over or club_id not in (None, settings.club_id):
        return
    is_spared = settings.club_id and (settings.rated or game.is_arranged) and not is_own_act
    if settings.creator_id in going and (game.status == "waiting" or not has_others):
        draft.abort()
    elif game.status == "waiting":
        for number in held:
            draft.unseat(number)
    elif is_spared and any(map(draft.is_still_in, held)):
        draft.abort()
    else:
        for number in held:
            draft.resign(number)
