"""Says what a worker must do next for a tournament, and when. `driver.STEPS` does each step.

    registering ─▶ running ⇄ paused          a tournament that is left idle is cancelled

    with `starts_at`:  OPEN_CHECK_IN ─▶ START ─▶ REPEAT, which makes the next of a series
    while it runs:  NEXT_ROUND ─▶ ARRANGE_GAMES ─▶ RUN_GAME_TASKS ─▶ (its games end) ─▶ NEXT_ROUND …
    once it is closed or cancelled:  NOTE_INTERVENTIONS ─▶ SEAL ─▶ PUBLISH ─▶ ANNOUNCE ─▶ DELETE

Every commit of a tournament schedules its next step, and every step can be repeated after a crash.
"""

from enum import Enum, auto
from typing import NamedTuple

from mookao.service.server_clock import LEAST_JUMP_MS
from mookao.store.keys import Schedule
from mookao.store.tournaments.state import Stage, Tournament


class Step(Enum):
    OPEN_CHECK_IN = auto()
    START = auto()
    REPEAT = auto()
    RUN_GAME_TASKS = auto()
    ARRANGE_GAMES = auto()
    QUEUE_REPLAY = auto()
    NEXT_ROUND = auto()
    CANCEL_IDLE = auto()
    NOTE_INTERVENTIONS = auto()
    SEAL = auto()
    PUBLISH = auto()
    ANNOUNCE = auto()
    DELETE = auto()


# These keep tables busy, so they never queue behind a step that may take seconds.
_QUICK_STEPS = frozenset({Step.RUN_GAME_TASKS, Step.ARRANGE_GAMES, Step.QUEUE_REPLAY})
_ENDING = {
    Stage.OPEN: Step.NOTE_INTERVENTIONS,  # it was cancelled
    Stage.CLOSED: Step.NOTE_INTERVENTIONS,
    Stage.NOTED: Step.SEAL,
    Stage.SEALED: Step.PUBLISH,
    Stage.PUBLISHED: Step.ANNOUNCE,
}


class NotYet(Exception):
    """A step that is due has to wait for something else. It is tried again when its lease ends."""


class Due(NamedTuple):
    step: Step
    at: int

    @property
    def schedule(self) -> Schedule:
        return Schedule.TOURNAMENT_GAMES if self.step in _QUICK_STEPS else Schedule.TOURNAMENT_JOBS


def next_step(tournament: Tournament, max_live_games: int, now: int) -> Due | None:
    """Returns None while a tournament only waits for its games to end, or for its club to be deleted."""
    if tournament.tasks:
        return Due(Step.RUN_GAME_TASKS, now)
    if tournament.owes_next:
        return Due(Step.REPEAT, now)
    if tournament.stage == Stage.ANNOUNCED:
        is_kept = tournament.club_id and not tournament.expires_at
        return None if is_kept else Due(Step.DELETE, tournament.expires_at or now)
    if not tournament.is_open:
        return None if tournament.games_live else Due(_ENDING[tournament.stage], now)
    if tournament.check_in_opens_at and not tournament.check_in_opened_at:
        return Due(Step.OPEN_CHECK_IN, tournament.check_in_opens_at)
    if tournament.due_to_start_at:
        return Due(Step.START, tournament.due_to_start_at)
    if tournament.status != "running":
        return Due(Step.CANCEL_IDLE, tournament.expires_at or now)
    if tournament.ready and tournament.games_live < max_live_games:
        is_waiting = 0 < tournament.arrange_at - now < LEAST_JUMP_MS  # or the clock was put back
        return Due(Step.ARRANGE_GAMES, tournament.arrange_at if is_waiting else now)
    if tournament.games_live:
        return None
    return Due(Step.QUEUE_REPLAY if tournament.postponed else Step.NEXT_ROUND, now)
