"""The state machine alone: no Redis, and the time is passed in."""

import pytest

from mookao.service.tournaments.driver import STEPS
from mookao.service.tournaments.steps import Step, next_step
from mookao.store.keys import Schedule
from mookao.store.tournaments.state import Stage, Tournament

NOW, EXPIRY, MOST_LIVE = 1000, 9000, 5
GAMES, JOBS = Schedule.TOURNAMENT_GAMES, Schedule.TOURNAMENT_JOBS
CASES = [
    ("registering", {}, (Step.CANCEL_IDLE, EXPIRY, JOBS)),
    ("running", {}, (Step.NEXT_ROUND, NOW, JOBS)),
    ("running", {"ready": 2}, (Step.ARRANGE_GAMES, NOW, GAMES)),
    ("running", {"ready": 2, "games_live": MOST_LIVE - 1}, (Step.ARRANGE_GAMES, NOW, GAMES)),
    ("running", {"ready": 2, "games_live": MOST_LIVE}, None),
    ("running", {"ready": 2, "games_live": 1, "tasks": 1}, (Step.RUN_GAME_TASKS, NOW, GAMES)),
    ("running", {"games_live": 1, "postponed": [(1, 1)]}, None),
    ("running", {"ready": 1, "postponed": [(1, 1)]}, (Step.ARRANGE_GAMES, NOW, GAMES)),
    ("running", {"postponed": [(1, 1)]}, (Step.QUEUE_REPLAY, NOW, GAMES)),
    ("paused", {"games_live": 1, "tasks": 1}, (Step.RUN_GAME_TASKS, NOW, GAMES)),
    ("paused", {"ready": 2, "games_live": 1}, (Step.CANCEL_IDLE, EXPIRY, JOBS)),
    ("cancelled", {"games_live": 2, "tasks": 2}, (Step.RUN_GAME_TASKS, NOW, GAMES)),
    ("cancelled", {"games_live": 2}, None),
    ("cancelled", {"ready": 2}, (Step.NOTE_INTERVENTIONS, NOW, JOBS)),
    ("running", {"stage": Stage.CLOSED}, (Step.NOTE_INTERVENTIONS, NOW, JOBS)),
    ("running", {"stage": Stage.NOTED}, (Step.SEAL, NOW, JOBS)),
    ("cancelled", {"stage": Stage.SEALED}, (Step.PUBLISH, NOW, JOBS)),
    ("finished", {"stage": Stage.PUBLISHED}, (Step.ANNOUNCE, NOW, JOBS)),
    ("finished", {"stage": Stage.ANNOUNCED}, (Step.DELETE, EXPIRY, JOBS)),
]


@pytest.mark.parametrize(("status", "state", "expected"), CASES)
def test_each_state_has_its_next_step(status, state, expected):
    tournament = Tournament("t", "Cup", "u", None, "seed", 0, status, expires_at=EXPIRY, **state)
    due = next_step(tournament, MOST_LIVE, NOW)
    assert (due and (*due, due.schedule)) == expected


def test_every_step_is_reached_and_has_an_action():
    assert {expected[0] for *_, expected in CASES if expected} == set(STEPS) == set(Step)
