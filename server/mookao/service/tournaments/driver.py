"""The worker takes the tournaments that are due, and does the next step of each."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.faults import logging_failure
from mookao.service.tournaments import ending, rounds, series, starting, tables
from mookao.service.tournaments.changes import change_once
from mookao.service.tournaments.steps import NotYet, Step, next_step
from mookao.store.errors import StoreDown
from mookao.store.ids import TOURNAMENT, partition_of
from mookao.store.keys import Audience, Schedule
from mookao.store.redis import pubsub, schedules
from mookao.store.redis.commit import Stored
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Tournament

Action = Callable[[Backend, Stored[Tournament]], None]

_QUICK_LEASE_MS = 2000
_SLOW_LEASE_MS = 5000
_QUICK_AT_ONCE = 8
_SLOW_AT_ONCE = 4


def _in_one_commit(edit: Callable[[Backend, TournamentDraft], None]) -> Action:
    return lambda backend, stored: change_once(backend, stored, partial(edit, backend))


STEPS: dict[Step, Action] = {
    Step.OPEN_CHECK_IN: _in_one_commit(starting.open_check_in),
    Step.START: starting.start_on_time,
    Step.REPEAT: series.make_next,
    Step.RUN_GAME_TASKS: tables.run_game_tasks,
    Step.ARRANGE_GAMES: tables.arrange_games,
    Step.QUEUE_REPLAY: _in_one_commit(tables.queue_replay),
    Step.NEXT_ROUND: _in_one_commit(rounds.advance),
    Step.CANCEL_IDLE: _in_one_commit(ending.cancel_idle),
    Step.NOTE_INTERVENTIONS: _in_one_commit(ending.note_interventions),
    Step.SEAL: _in_one_commit(ending.seal),
    Step.PUBLISH: _in_one_commit(ending.publish),
    Step.ANNOUNCE: _in_one_commit(ending.announce),
    Step.DELETE: ending.delete,
}


def run_quick_steps(backend: Backend) -> float:
    claimed = list(_claim(backend, Schedule.TOURNAMENT_GAMES, _QUICK_AT_ONCE, _QUICK_LEASE_MS))
    for tournament_id in claimed:
        _try_step(backend, Schedule.TOURNAMENT_GAMES, tournament_id)
    return 0 if claimed else math.inf


class SlowSteps:
    """Gives each tournament a thread, so that writing a big archive holds up no other's next round."""

    def __init__(self) -> None:
        self._running: set[str] = set()

    def run(self, backend: Backend) -> float:
        room = _SLOW_AT_ONCE - len(self._running)
        for tournament_id in (
            _claim(backend, Schedule.TOURNAMENT_JOBS, room, _SLOW_LEASE_MS) if room > 0 else ()
        ):
            if tournament_id not in self._running:
                self._running.add(tournament_id)
                threading.Thread(target=self._work, args=(backend, tournament_id), daemon=True).start()
        return math.inf

    def _work(self, backend: Backend, tournament_id: str) -> None:
        try:
            while _try_step(backend, Schedule.TOURNAMENT_JOBS, tournament_id):
                pass
            self._running.discard(tournament_id)
            pubsub.publish(backend.db, Audience.WORKERS, Schedule.TOURNAMENT_JOBS)  # there is room again
        except StoreDown:
            self._running.discard(tournament_id)  # its lease brings it back


def _step(backend: Backend, schedule: Schedule, tournament_id: str) -> bool:
    """Does the tournament's next step, if that is due now and in this schedule. Returns whether it was."""
    stored, now = queries.load(backend.db, tournament_id), now_ms()
    if stored is None:
        schedules.forget(backend.db, partition_of(tournament_id, TOURNAMENT) or 0, schedule, [tournament_id])
        return False
    due = next_step(stored.value, backend.config.max_live_games, now)
    if due is None or due.schedule != schedule or due.at > now:
        return False
    STEPS[due.step](backend, stored)
    return True


def _try_step(backend: Backend, schedule: Schedule, tournament_id: str) -> bool:
    with logging_failure("A tournament's step failed", tournament=tournament_id), suppress(NotYet):
        return _step(backend, schedule, tournament_id)
    return False  # it is tried again when its lease ends


def _claim(backend: Backend, schedule: Schedule, most: int, lease_ms: int) -> Iterator[str]:
    for _, tournament_ids in schedules.claim_due(backend.db, schedule, now_ms(), most, lease_ms):
        yield from tournament_ids
