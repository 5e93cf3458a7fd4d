"""Batches the work of concurrent requests, so that they share one round trip to Redis."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from mookao.store.redis.locks import native_lock

T = TypeVar("T")
R = TypeVar("R")


class _Call(Generic[T, R]):
    __slots__ = ("item", "outcome", "wake_up")

    def __init__(self, item: T) -> None:
        self.item = item
        self.outcome: tuple[R] | BaseException | None = None
        self.wake_up: threading.Lock | None = None  # released when it has an outcome, or must run a batch


class Batcher(Generic[T, R]):
    """`run_batch` takes a list of items, and returns a result for each.

    An item that is submitted while no batch runs is run at once. Those submitted while one runs make up the
    next batch, which the first of their threads runs. `gather` is called before each, for more to join.
    """

    def __init__(
        self, run_batch: Callable[[list[T]], list[R]], gather: Callable[[], None] | None = None
    ) -> None:
        self._run_batch, self._gather = run_batch, gather
        self._lock = native_lock()
        self._waiting: list[_Call[T, R]] = []
        self._is_busy = False

    def submit(self, item: T) -> R:
        call: _Call[T, R] = _Call(item)
        with self._lock:
            self._waiting.append(call)
            if self._is_busy:
                call.wake_up = threading.Lock()
                call.wake_up.acquire()
            self._is_busy = True
        if call.wake_up:
            call.wake_up.acquire()
        if call.outcome is None:
            if self._gather:
                self._gather()
            self._run_waiting()
        if not isinstance(call.outcome, tuple):
            raise call.outcome or AssertionError
        return call.outcome[0]

    def _run_waiting(self) -> None:
        with self._lock:
            calls, self._waiting = self._waiting, []
        failure: BaseException | None = None
        try:
            for call, result in zip(calls, self._run_batch([call.item for call in calls]), strict=True):
                call.outcome = (result,)
        except BaseException as error:
            failure = error
        with self._lock:
            if failure:  # those in the queue fail with it, or each would wait out a time-out of its own
                calls, self._waiting = calls + self._waiting, []
            self._is_busy = bool(self._waiting)
            to_wake = self._waiting[:1] + calls[1:]
        for call in calls if failure else ():
            call.outcome = failure
        for call in to_wake:
            assert call.wake_up
            call.wake_up.release()
