"""Keeps a long request from holding up its web process, which runs one request at a time between waits.

Long work goes through `paced`, which pauses every few milliseconds. Paused requests go on one at a time, so
however many there are, a short request waits for a few milliseconds of their work at most.
"""

import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import gevent
from gevent.event import Event
from gevent.lock import Semaphore
from gevent.monkey import is_module_patched

T = TypeVar("T")

_SLICE_SECONDS = 0.005
_PAUSE_SECONDS = 0.001  # with 0, gevent would not look for new requests
_CATCH_UP_SECONDS = 0.005
_WOKEN_AT_ONCE = 8

_queue = Semaphore()  # gevent's own, since this module is imported before threading is patched


def paced(items: Iterable[T]) -> Iterator[T]:
    """Yields the items, with pauses. The caller's time on an item counts too. Never use it `in_thread`."""
    pause_at = time.monotonic() + _SLICE_SECONDS
    for item in items:
        if time.monotonic() > pause_at:
            pause()
            pause_at = time.monotonic() + _SLICE_SECONDS
        yield item


def paced_chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in paced(range(0, len(items), size)))


def pause() -> None:
    if is_module_patched("threading"):  # a worker has real threads, which take turns by themselves
        with _queue:
            time.sleep(_PAUSE_SECONDS)


class Line:
    """Wakes a crowd a few at a time. Woken all at once, it would do all its work before anyone else ran."""

    def __init__(self) -> None:
        self._sleepers: OrderedDict[Callable[[], None], None] = OrderedDict()
        self._is_moving = False

    def wake(self, sleepers: Iterable[Callable[[], None]]) -> None:
        """Has each called in its turn. One that is in the line already keeps its place."""
        self._sleepers.update(dict.fromkeys(sleepers))
        if not self._is_moving:
            self._is_moving = True
            gevent.spawn(self._move)

    def wait(self) -> None:
        turn = Event()
        self.wake([turn.set])
        turn.wait()

    def _move(self) -> None:
        for waiting in paced(iter(self._sleepers.__len__, 0)):
            for _ in range(min(waiting, _WOKEN_AT_ONCE)):
                self._sleepers.popitem(last=False)[0]()
            gevent.sleep(0)  # they run now, and their time counts towards the next pause
        self._is_moving = False


# After a restart or a network's failure, thousands of live connections open or close at once.
comings_and_goings = Line()


def let_the_ready_go_first() -> None:
    """Lets the requests that can run at this very moment do so, without looking for more."""
    if is_module_patched("threading"):
        gevent.sleep(0)


def let_others_catch_up() -> None:
    """Waits while the process has other requests to run, which on a quiet one is no time at all."""
    if is_module_patched("threading"):
        with gevent.Timeout(_CATCH_UP_SECONDS, False):
            gevent.idle()
