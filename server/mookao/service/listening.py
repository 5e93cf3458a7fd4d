"""A long poll, a stream and a live connection all wait for news in the same way. Only so many may wait."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.players.auth import SEEN_CLOSELY_EVERY_MS
from mookao.service.problems import Problem
from mookao.store.keys import connected, token_of
from mookao.store.redis.pubsub import READ_AGAIN, Waiter

T = TypeVar("T")
MAX_WAIT_SECONDS = 25  # hosted routers cut a silent request at 30
_WARY_SECONDS = 5


class Follower(Protocol):
    """Follows one thing for one caller, and wakes the caller's waiter when there is news of it."""

    def subscribe(self) -> bool:
        """Asks for its news, without waiting. Returns whether they are being heard already."""


class CallerWaiter(Waiter):
    """Waits on a caller's behalf. Its followers wake it, and so does news that its token may have ended."""

    def __init__(
        self, backend: Backend, caller: Caller | None, authenticate: Callable[[], object], checked_at: float
    ) -> None:
        """`authenticate` refuses a token that has ended. It last began at `checked_at`."""
        super().__init__(backend.subscriber, map(token_of, caller.rests_on if caller else ()))
        self._authenticate, self.checked_at = authenticate, checked_at
        self._online, self._names = backend.online, [connected(caller.id)] if caller else []
        self._quiet_on: object = False  # the subscriptions on which nothing has been heard since then
        self._wary_until = 0.0
        token = caller.play_token if caller else None
        # A millisecond late, so that the end has surely come.
        self.token_ends_at = (
            time.monotonic() + (token.expires_at + 1 - now_ms()) / 1000 if token else math.inf
        )

    def __enter__(self) -> Self:
        if self.subscribe() and not self.subscriber.is_quiet_since(self.topics, self.checked_at):
            self.wake()  # the news came between the check and now
        self._online.begin(self._names)
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        self._online.end(self._names, has_hung_up=self.cancelled)
        super().__exit__()

    def hear(self, topic: str, message: bytes) -> None:
        self._quiet_on = False
        if message != READ_AGAIN:  # it may be a warning, which comes just before the token's end
            self._wary_until = time.monotonic() + _WARY_SECONDS
        self.wake()

    def wait(self, seconds: float) -> bool:
        return super().wait(min(seconds, self.token_ends_at - time.monotonic()))

    def check_token_if_before(self, moment: float) -> None:
        if self.checked_at < moment:
            self.check_token(even_if_quiet=True)

    def check_token(self, even_if_quiet: bool = False) -> None:
        """Refuses a token that has ended. Call it after a read, and before what was read is sent."""
        now, subscriptions = time.monotonic(), self.subscriber.subscriptions
        if self._quiet_on is not subscriptions and self.subscriber.is_quiet_since(
            self.topics, self.checked_at
        ):
            self._quiet_on = subscriptions
        if (
            even_if_quiet
            or self._quiet_on is not subscriptions
            or not self._wary_until <= now < self.token_ends_at
        ):
            self._authenticate()
            self.checked_at = now


@dataclass(slots=True)
class LongPoll:
    """Holds how long a request may wait for news, and how long it has waited."""

    waiter: CallerWaiter
    who: str  # whose limit it counts towards: the caller's id, or an address
    seconds: float
    # Calls its argument if the client hangs up; returns what stops the watching.
    on_hang_up: Callable[[Callable[[], None]], Callable[[], None]]
    received_at: float
    waited: float = 0.0


@contextmanager
def place_to_wait(backend: Backend, who: str) -> Iterator[None]:
    config = backend.config
    if backend.waiting.total >= config.max_waiters:
        raise Problem(503, "overloaded", "Too many requests are waiting on this server.", retry_after=2)
    if config.rate_limits and backend.waiting.by_caller[who] >= config.max_waiters_each:
        detail = (
            f"You may have {config.max_waiters_each} requests waiting at once. "
            "/v1/turns and /v1/live need only one."
        )
        raise Problem(429, "too_many_waiters", detail, retry_after=2)
    with backend.waiting.counting(who):
        yield


@contextmanager
def waiting(backend: Backend, poll: LongPoll) -> Iterator[None]:
    with place_to_wait(backend, poll.who), poll.waiter:
        stop_watching = poll.on_hang_up(poll.waiter.cancel)
        try:
            yield
        finally:
            stop_watching()


def wait_for(backend: Backend, poll: LongPoll, follower: Follower, take: Callable[[], tuple[T, bool]]) -> T:
    """`take` returns an answer and whether it is worth sending. When time is up, the last one is sent."""
    until, waiter = time.monotonic() + poll.seconds, poll.waiter
    answer, is_news = take()
    if is_news or not poll.seconds:
        return answer
    with waiting(backend, poll):
        while not is_news and (began := time.monotonic()) < until:
            follower.subscribe()
            waiter.wait(until - began)
            poll.waited += time.monotonic() - began
            if waiter.cancelled:
                break
            answer, is_news = take()
            waiter.check_token()
    waiter.check_token_if_before(time.monotonic() - SEEN_CLOSELY_EVERY_MS / 1000)  # which shows it present
    return answer
