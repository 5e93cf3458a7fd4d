"""The state machine alone: no Redis, and the time is passed in."""

import pytest

from mookao.competition.options import Options
from mookao.service.tournaments.driver import STEPS
from mookao.service.tournaments.steps import Step, next_step
from mookao.store.keys import Schedule
from mookao.store.tournaments.state import Stage, Tournament

NOW, EXPIRY, MOST_LIVE = 1000, 9000, 5
GAMES, JOBS = Schedule.TOURNAMENT_GAMES, Schedule.TOURNAMENT_JOBS
BY_HAND = Options.from_request(ruleset="makao", table_size=2, rounds=1)
TIMED = {"options": BY_HAND.changed(starts_at=500_000)}
WITH_CHECK_IN = {"options": BY_HAND.changed(starts_at=500_000, check_in_minutes=5)}
CASES = [
    ("registering", TIMED, (Step.START, 500_000, JOBS)),
    ("registering", WITH_CHECK_IN, (Step.OPEN_CHECK_IN, 200_000, JOBS)),
    ("registering", WITH_CHECK_IN | {"check_in_opened_at": 200_100}, (Step.START, 500_000, JOBS)),
    ("registering", WITH_CHECK_IN | {"has_missed_start": True}, (Step.CANCEL_IDLE, EXPIRY, JOBS)),
    ("running", WITH_CHECK_IN | {"owes_next": True}, (Step.REPEAT, NOW, JOBS)),
    ("cancelled", WITH_CHECK_IN | {"owes_next": True}, (Step.REPEAT, NOW, JOBS)),
    ("paused", WITH_CHECK_IN, (Step.CANCEL_IDLE, EXPIRY, JOBS)),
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
    usual = {"options": BY_HAND, "seed": "seed", "created_at": 0, "expires_at": EXPIRY}
    tournament = Tournament("t", "Cup", "u", status=status, **usual | state)
    due = next_step(tournament, MOST_LIVE, NOW)
    assert (due and (*due, due.schedule)) == expected


def test_every_step_is_reached_and_has_an_action():
    assert {expected[0] for *_, expected in CASES if expected} == set(STEPS) == set(Step)
