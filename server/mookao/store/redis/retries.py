"""Tries a commit again after it has lost a race, so that many writers at once all get through."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import TypeVar
from weakref import WeakValueDictionary

from mookao.store.errors import StoreContended
from mookao.store.redis.commit import Commit
from mookao.store.redis.db import Db

R = TypeVar("R")

GIVE_UP_SECONDS = 15.0  # less than a client waits for its answer
_LONGEST_PAUSE_SECONDS = 0.05


class _Queue:
    """Wraps a lock that can be weakly referenced."""

    def __init__(self) -> None:
        self.lock = threading.Lock()


_queues: WeakValueDictionary[str, _Queue] = WeakValueDictionary()


@contextmanager
def one_at_a_time(key: str) -> Iterator[None]:
    """This process's writers to one key queue up, and so race only against other processes."""
    queue = _queues.setdefault(key, _Queue())
    if not queue.lock.acquire(timeout=GIVE_UP_SECONDS):
        raise StoreContended(f"Too many requests are queued for {key}.")
    try:
        yield
    finally:
        queue.lock.release()


def attempts(what: str) -> Iterator[int]:
    """Counts from 0 until time is up, with random pauses so that the losers don't collide again."""
    give_up_at = time.monotonic() + GIVE_UP_SECONDS
    for attempt in count():
        yield attempt
        if time.monotonic() > give_up_at:
            raise StoreContended(f"Too many writers are changing {what}.")
        if attempt:
            time.sleep(random.uniform(0, min(_LONGEST_PAUSE_SECONDS, attempt / 500)))


def commit_with_retries(db: Db, key: str, attempt: Callable[[Commit], R], allow_when_full: bool = False) -> R:
    """Calls `attempt`, which reads afresh and fills a commit, until that commit wins the race for `key`."""
    with one_at_a_time(key):
        tries = attempts(key)
        while True:
            next(tries)
            commit = Commit(db, allow_when_full)
            result = attempt(commit)
            if not commit.send():
                return result
