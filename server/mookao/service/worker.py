"""The worker's loop. Any number of workers may run, and any may be killed at any moment."""

import logging
import threading
from collections.abc import Callable
from typing import NamedTuple

from mookao.service.backend import Backend
from mookao.store.due import WORKER_NAP_MS
from mookao.store.errors import StoreAway

_NAP_SECONDS = WORKER_NAP_MS / 1000
_RETRY_SECONDS = 0.25

log = logging.getLogger(__name__)


class Duty(NamedTuple):
    """Each has a thread of its own, so a slow one delays no other."""

    name: str  # also the topic that wakes it, on the workers' doorbell
    # One short round. Returns the seconds until the next is needed; it is called every second anyway.
    run: Callable[[Backend], float]


def start_duties(backend: Backend, duties: list[Duty]) -> list[threading.Thread]:
    """They run until the backend's doorbell is closed."""
    backend.bell.start()
    threads = [
        threading.Thread(target=_serve, args=(backend, duty), name=duty.name, daemon=True) for duty in duties
    ]
    for thread in threads:
        thread.start()
    return threads


def flush_metrics(backend: Backend) -> float:
    backend.meter.flush(backend.db)
    return _NAP_SECONDS


def _serve(backend: Backend, duty: Duty) -> None:
    is_away = False
    with backend.bell.waiter(duty.name) as waiter:
        while not waiter.dismissed:
            try:
                seconds, is_away = duty.run(backend), False
            except StoreAway as error:
                if not is_away:
                    log.warning("Redis is away", extra={"duty": duty.name, "cause": str(error)})
                seconds, is_away = _RETRY_SECONDS, True
            except Exception:
                log.exception("A worker's duty failed", extra={"duty": duty.name})
                seconds = _NAP_SECONDS
            waiter.wait(min(seconds, _NAP_SECONDS))
