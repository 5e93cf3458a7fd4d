"""The worker's side of tournaments. Every commit says what the tournament needs next, and when."""

import logging
import math
import threading
from collections.abc import Iterator

from mookao.service.backend import Backend, now_ms
from mookao.service.tournaments import ending, rounds, tables
from mookao.service.tournaments.ledger import change_once, next_job
from mookao.store import doorbell, due, tournaments
from mookao.store.errors import StoreAway
from mookao.store.tournament_state import Stage
from mookao.store.tournaments import QUICK, SLOW

_QUICK_LEASE_MS = 2000
_SLOW_LEASE_MS = 5000
_QUICK_AT_ONCE = 8
_SLOW_AT_ONCE = 4

log = logging.getLogger(__name__)


def run_tables(backend: Backend) -> float:
    claimed = list(_claim(backend, QUICK, _QUICK_AT_ONCE, _QUICK_LEASE_MS))
    for tournament_id in claimed:
        _try_step(backend, QUICK, tournament_id)
    return 0 if claimed else math.inf


class SlowJobs:
    """Each has a thread, so that sealing a big archive holds up no other tournament's next round."""

    def __init__(self) -> None:
        self._running: set[str] = set()

    def run(self, backend: Backend) -> float:
        room = _SLOW_AT_ONCE - len(self._running)
        for tournament_id in _claim(backend, SLOW, room, _SLOW_LEASE_MS) if room > 0 else ():
            if tournament_id not in self._running:
                self._running.add(tournament_id)
                threading.Thread(target=self._work, args=(backend, tournament_id), daemon=True).start()
        return math.inf

    def _work(self, backend: Backend, tournament_id: str) -> None:
        try:
            while _try_step(backend, SLOW, tournament_id):
                pass
            self._running.discard(tournament_id)
            doorbell.ring(backend.db, doorbell.WORKERS, [SLOW])  # there is room again
        except StoreAway:
            self._running.discard(tournament_id)  # its lease brings it back


def step(backend: Backend, index: str, tournament_id: str) -> bool:
    """Does what the tournament needs, if that is due now and of this kind. Returns whether it was."""
    stored, now = tournaments.load(backend.db, tournament_id), now_ms()
    if stored is None:
        due.forget(backend.db, tournaments.partition_of(tournament_id) or 0, index, [tournament_id])
        return False
    tournament = stored.value
    job = next_job(backend, tournament, now)
    if job is None or job[0] != index or job[1] > now:
        return False
    if index == QUICK:
        tables.keep_busy(backend, tournament)
    elif tournament.stage == Stage.ANNOUNCED:
        ending.delete(backend, stored)
    elif tournament.is_open and tournament.status == "running":
        change_once(backend, stored, lambda ledger: rounds.advance(backend, ledger))
    else:
        change_once(backend, stored, lambda ledger: ending.wind_up(backend, ledger))
    return True


def _try_step(backend: Backend, index: str, tournament_id: str) -> bool:
    try:
        return step(backend, index, tournament_id)
    except StoreAway:
        raise
    except Exception:  # it is tried again when its lease ends, and holds up no other
        log.exception("A tournament's step failed", extra={"tournament": tournament_id})
        return False


def _claim(backend: Backend, index: str, most: int, lease_ms: int) -> Iterator[str]:
    now = now_ms()
    for partition, at in due.next_due(backend.db, index).items():
        if at <= now:
            yield from due.claim(backend.db, partition, index, now, most, lease_ms)
