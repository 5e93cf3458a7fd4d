"""This is the worker's loop. Any number of workers may run, and any may be killed at any moment."""

import logging
import threading
from collections.abc import Callable
from typing import NamedTuple

from mookao.service.backend import Backend
from mookao.service.faults import log_store_error
from mookao.store.errors import StoreError
from mookao.store.redis.pubsub import Waiter
from mookao.store.redis.schedules import WORKER_POLL_MS

_POLL_SECONDS = WORKER_POLL_MS / 1000
_RETRY_SECONDS = 0.25

log = logging.getLogger(__name__)


class Job(NamedTuple):
    """Each job has a thread of its own, so a slow one delays no other."""

    name: str  # also the topic that wakes it, on the workers' channel
    # One short round. Returns the seconds until the next is needed; it is called every second anyway.
    run: Callable[[Backend], float]


def start_jobs(backend: Backend, jobs: list[Job]) -> list[threading.Thread]:
    """Starts the jobs, which run until the backend's subscriber is closed."""
    backend.subscriber.start()
    threads = [
        threading.Thread(target=_serve, args=(backend, job), name=job.name, daemon=True) for job in jobs
    ]
    for thread in threads:
        thread.start()
    return threads


def flush_metrics(backend: Backend) -> float:
    backend.meter.flush(backend.db)
    return _POLL_SECONDS


def repeat_until_stopped(waiter: Waiter, job_name: str, work: Callable[[], float]) -> None:
    """Calls `work` whenever the waiter is woken, or the seconds that it last returned have passed."""
    while not waiter.cancelled:
        try:
            seconds = work()
        except StoreError as error:
            log_store_error(error)
            seconds = _RETRY_SECONDS
        except Exception:
            log.exception("A worker's job failed", extra={"job": job_name})
            seconds = _POLL_SECONDS
        waiter.wait(min(seconds, _POLL_SECONDS))


def _serve(backend: Backend, job: Job) -> None:
    with backend.subscriber.waiter(job.name) as waiter:
        repeat_until_stopped(waiter, job.name, lambda: job.run(backend))
