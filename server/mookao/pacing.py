"""Keeps a long request from holding up its web process, which runs one request at a time between waits.

Long work goes through `paced`, which pauses every few milliseconds. Paused requests go on one at a time, so
however many there are, a short request waits for a few milliseconds of their work at most.
"""

import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeVar

import gevent
from gevent.monkey import is_module_patched

T = TypeVar("T")

_SLICE_SECONDS = 0.005
_PAUSE_SECONDS = 0.001  # with 0, gevent would not look for new requests
_CATCH_UP_SECONDS = 0.005
_WOKEN_AT_ONCE = 100

_queue = threading.Lock()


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


def wake_all(sleepers: Collection[Callable[[], None]]) -> None:
    """Calls each. A crowd is woken a few at a time, since each has work to do before anyone else can run."""
    if len(sleepers) > _WOKEN_AT_ONCE:
        gevent.spawn(_wake_in_turn, list(sleepers))
        return
    for wake in sleepers:
        wake()


def _wake_in_turn(sleepers: list[Callable[[], None]]) -> None:
    for start in range(0, len(sleepers), _WOKEN_AT_ONCE):
        wake_all(sleepers[start : start + _WOKEN_AT_ONCE])
        pause()


def let_the_ready_go_first() -> None:
    """Lets the requests that can run at this very moment do so, without looking for more."""
    if is_module_patched("threading"):
        gevent.sleep(0)


def let_others_catch_up() -> None:
    """Waits while the process has other requests to run, which on a quiet one is no time at all."""
    if is_module_patched("threading"):
        with gevent.Timeout(_CATCH_UP_SECONDS, False):
            gevent.idle()
