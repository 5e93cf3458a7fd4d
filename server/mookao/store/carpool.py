"""Lets threads share trips to Redis: whoever finds the way free takes along all who are waiting."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from mookao.store.locks import brief_lock

T = TypeVar("T")
R = TypeVar("R")


class _Rider(Generic[T, R]):
    __slots__ = ("bell", "errand", "outcome")

    def __init__(self, errand: T) -> None:
        self.errand = errand
        self.outcome: tuple[R] | BaseException | None = None
        self.bell: threading.Lock | None = None  # released when it has arrived, or is to drive


class Carpool(Generic[T, R]):
    """`trip` does some errands, and returns the result of each. Nobody waits for company."""

    def __init__(self, trip: Callable[[list[T]], list[R]]) -> None:
        self._trip = trip
        self._lock = brief_lock()
        self._waiting: list[_Rider[T, R]] = []
        self._is_busy = False

    def ride(self, errand: T) -> R:
        rider: _Rider[T, R] = _Rider(errand)
        with self._lock:
            self._waiting.append(rider)
            if self._is_busy:
                rider.bell = threading.Lock()
                rider.bell.acquire()
            self._is_busy = True
        if rider.bell:
            rider.bell.acquire()
        if rider.outcome is None:
            self._drive()
        if not isinstance(rider.outcome, tuple):
            raise rider.outcome or AssertionError
        return rider.outcome[0]

    def _drive(self) -> None:
        with self._lock:
            riders, self._waiting = self._waiting, []
        failure: BaseException | None = None
        try:
            for rider, result in zip(riders, self._trip([rider.errand for rider in riders]), strict=True):
                rider.outcome = (result,)
        except BaseException as error:
            failure = error
        with self._lock:
            if failure:  # those in the queue fail with it, or each would wait out a time-out of its own
                riders, self._waiting = riders + self._waiting, []
            self._is_busy = bool(self._waiting)
            to_wake = self._waiting[:1] + riders[1:]
        for rider in riders if failure else ():
            rider.outcome = failure
        for rider in to_wake:
            assert rider.bell
            rider.bell.release()
