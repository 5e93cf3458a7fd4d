"""Batches the work of concurrent requests, so that they share one round trip to Redis."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from mookao.pacing import let_others_catch_up, let_the_ready_go_first

T = TypeVar("T")
R = TypeVar("R")
_ARRIVALS_REMEMBERED = 32


class _Call(Generic[T, R]):
    __slots__ = ("item", "outcome", "wake_up")

    def __init__(self, item: T) -> None:
        self.item = item
        self.outcome: tuple[R] | BaseException | None = None
        self.wake_up: threading.Lock | None = None  # released when it has an outcome, or must run a batch


class Batcher(Generic[T, R]):
    """`run_batch` takes a list of items, and returns a result for each.

    An item that is submitted while no batch runs starts one. Those submitted while one runs make up the next
    batch, which the first of their threads runs.
    """

    def __init__(self, run_batch: Callable[[list[T]], list[R]]) -> None:
        self._run_batch = run_batch
        self._lock = threading.Lock()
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
        self._note_arrival(len(self._waiting))
        if call.wake_up:
            call.wake_up.acquire()
        if call.outcome is None:
            self._gather()
            self._run_waiting()
        if not isinstance(call.outcome, tuple):
            raise call.outcome or AssertionError
        return call.outcome[0]

    def _note_arrival(self, waiting: int) -> None:
        """A subclass can hear here of each item that arrives."""

    def _gather(self) -> None:
        """Waits while other items join the batch."""
        let_the_ready_go_first()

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


class SharedReads(Batcher[Callable[[], Any], Any]):
    """Runs reads one at a time, so that each can use what the last kept. All that wait share a failure."""

    def __init__(self) -> None:
        super().__init__(lambda reads: [read() for read in reads])


class PatientBatcher(Batcher[T, R]):
    """Batches work that costs much less when shared, such as a commit with its disk flush.

    A batch waits up to `seconds` for as many items as have lately been here at once, and then for the
    process's other requests to catch up. So items that come one at a time never wait.
    """

    def __init__(self, run_batch: Callable[[list[T]], list[R]], seconds: float) -> None:
        super().__init__(run_batch)
        self._seconds = seconds
        self._here = 0
        self._lately_here = deque([1], _ARRIVALS_REMEMBERED)
        self._all_have_come = threading.Event()

    def submit(self, item: T) -> R:
        self._here += 1
        self._lately_here.append(self._here)
        try:
            return super().submit(item)
        finally:
            self._here -= 1

    def _note_arrival(self, waiting: int) -> None:
        if waiting >= max(self._lately_here):
            self._all_have_come.set()

    def _gather(self) -> None:
        self._all_have_come.clear()
        if self._seconds and len(self._waiting) < max(self._lately_here):
            self._all_have_come.wait(self._seconds)
        let_others_catch_up()
