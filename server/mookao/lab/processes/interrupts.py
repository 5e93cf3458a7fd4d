"""Lets Ctrl-C end a wait on Windows, where it doesn't interrupt a read of a pipe or a wait for a thread."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_TICK_SECONDS = 0.05

_Reads = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]


def result_of(future: Future[T]) -> T:
    while _misses_ctrl_c() and not future.done():
        with suppress(TimeoutError):
            future.exception(_TICK_SECONDS)
    return future.result()


def interruptibly(read: Callable[[], T]) -> T:
    """On Windows another thread reads. Ctrl-C leaves it behind, until the other end of its pipe has gone."""
    if not _misses_ctrl_c():
        return read()
    _reader().put((read, outcome := Future[T]()))
    try:
        return result_of(outcome)
    except KeyboardInterrupt:
        _reader.cache_clear()
        raise


def _misses_ctrl_c() -> bool:
    return sys.platform == "win32" and threading.current_thread() is threading.main_thread()


@cache
def _reader() -> _Reads:
    """One thread for every read, since starting one takes longer than a quick bot's move."""

    def serve() -> None:
        while True:
            read, outcome = reads.get()
            try:
                outcome.set_result(read())
            except Exception as error:
                outcome.set_exception(error)

    reads = _Reads()
    threading.Thread(target=serve, name="mookao-reader", daemon=True).start()
    return reads
