"""A long poll is a request that waits for news. Only so many may wait at once."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import Problem
from mookao.store.keys import token_of
from mookao.store.redis.pubsub import Waiter

T = TypeVar("T")
MAX_WAIT_SECONDS = 25  # hosted routers cut a silent request at 30


@dataclass(slots=True)
class LongPoll:
    """Holds how long a request may wait for news, and how long it has waited."""

    caller: Caller | None
    who: str  # whose limit it counts towards: the caller's id, or an address
    seconds: float
    # Calls its argument if the client hangs up; returns what stops the watching.
    on_hang_up: Callable[[Callable[[], None]], Callable[[], None]]
    check_token: Callable[[], object]  # raises a Problem if the request's token is no longer good
    waited: float = 0.0
    was_cut: bool = False  # the client has hung up, or the process is stopping

    @property
    def token_ends_at(self) -> float:
        """Returns a play token's end by `time.monotonic`, a millisecond late so that it has surely come."""
        token = self.caller.play_token if self.caller else None
        return time.monotonic() + (token.expires_at + 1 - now_ms()) / 1000 if token else math.inf


@contextmanager
def waiter_slot(backend: Backend, poll: LongPoll, waiter: Waiter) -> Iterator[None]:
    config, who = backend.config, poll.who
    if backend.waiting.total >= config.max_waiters:
        raise Problem(503, "overloaded", "Too many requests are waiting on this server.", retry_after=2)
    if config.rate_limits and backend.waiting.by_caller[who] >= config.max_waiters_each:
        detail = f"You may have {config.max_waiters_each} requests waiting at once. /v1/turns needs only one."
        raise Problem(429, "too_many_waiters", detail, retry_after=2)
    stop_watching = poll.on_hang_up(waiter.cancel)
    try:
        with backend.waiting.counting(who):
            yield
    finally:
        stop_watching()


def waiter_for(backend: Backend, poll: LongPoll, topics: list[str]) -> Waiter:
    """Makes a waiter, to be entered before the first read. It also wakes if the token may have ended."""
    return backend.subscriber.waiter(*topics, *map(token_of, poll.caller.rests_on if poll.caller else ()))


def wait_for(backend: Backend, poll: LongPoll, topics: list[str], read: Callable[[], tuple[T, bool]]) -> T:
    """`read` returns an answer and whether it is worth sending. When time is up, the last one is sent."""
    if not poll.seconds:
        return read()[0]
    with waiter_for(backend, poll, topics) as waiter:
        return wait_with(backend, poll, waiter, read)


def wait_with(backend: Backend, poll: LongPoll, waiter: Waiter, read: Callable[[], tuple[T, bool]]) -> T:
    until = min(time.monotonic() + poll.seconds, poll.token_ends_at)
    answer, is_news = read()
    if is_news or not poll.seconds:
        return answer
    with waiter_slot(backend, poll, waiter):
        while not is_news and (began := time.monotonic()) < until:
            waiter.wait(until - began)
            poll.waited += time.monotonic() - began
            if waiter.cancelled:
                poll.was_cut = True
                break
            answer, is_news = read()
            poll.check_token()  # after the read, so that nothing newer than the token's end is sent
    return answer
