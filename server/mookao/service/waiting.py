"""Requests that wait for news: how many may, and how."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from mookao.service.backend import Backend
from mookao.service.problems import Problem
from mookao.store.doorbell import Waiter

T = TypeVar("T")
MAX_WAIT_SECONDS = 25  # hosted routers cut a silent request at 30


@dataclass(slots=True)
class Patience:
    """One request's side of a wait."""

    who: str  # a player's id, or an address
    seconds: float
    # Calls its argument if the client hangs up; returns what stops the watching.
    on_hang_up: Callable[[Callable[[], None]], Callable[[], None]]
    waited: float = 0.0


@contextmanager
def taking_a_place(backend: Backend, patience: Patience, waiter: Waiter) -> Iterator[None]:
    config, who = backend.config, patience.who
    if backend.all_waiters >= config.max_waiters:
        raise Problem(503, "overloaded", "Too many requests are waiting on this server.", retry_after=2)
    if config.rate_limits and backend.waiters[who] >= config.max_waiters_each:
        detail = f"You may have {config.max_waiters_each} requests waiting at once. /v1/turns needs only one."
        raise Problem(429, "too_many_waiters", detail, retry_after=2)
    stop_watching = patience.on_hang_up(waiter.dismiss)
    backend.waiters[who] += 1
    backend.all_waiters += 1
    try:
        yield
    finally:
        stop_watching()
        backend.all_waiters -= 1
        backend.waiters[who] -= 1
        if not backend.waiters[who]:
            del backend.waiters[who]


def wait_for(
    backend: Backend, patience: Patience, topics: list[str], look: Callable[[], tuple[T, bool]]
) -> T:
    """`look` returns an answer and whether it is worth sending. When time is up, the last one is sent."""
    if not patience.seconds:
        return look()[0]
    until = time.monotonic() + patience.seconds
    with backend.bell.waiter(*topics) as waiter:
        answer, is_news = look()
        if is_news:
            return answer
        with taking_a_place(backend, patience, waiter):
            while not is_news and (began := time.monotonic()) < until:
                waiter.wait(until - began)
                patience.waited += time.monotonic() - began
                if waiter.dismissed:
                    break
                answer, is_news = look()
    return answer
