"""Lets Ctrl-C end a wait on Windows, where it interrupts no socket, pipe or lock."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_TICK_SECONDS = 0.05

_Waits = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]


def result_of(future: Future[T]) -> T:
    while _misses_ctrl_c() and not future.done():
        with suppress(TimeoutError):
            future.exception(_TICK_SECONDS)
    return future.result()


def interruptibly(wait: Callable[[], T]) -> T:
    """On Windows another thread does the waiting, and Ctrl-C leaves it behind."""
    if not _misses_ctrl_c():
        return wait()
    _waiter().put((partial(copy_context().run, wait), outcome := Future[T]()))
    try:
        return result_of(outcome)
    except KeyboardInterrupt:
        _waiter.cache_clear()
        raise


def _misses_ctrl_c() -> bool:
    return sys.platform == "win32" and threading.current_thread() is threading.main_thread()


@cache
def _waiter() -> _Waits:
    """One thread serves every wait, since starting one takes longer than a quick bot's move."""

    def serve() -> None:
        while True:
            wait, outcome = waits.get()
            try:
                outcome.set_result(wait())
            except BaseException as error:
                outcome.set_exception(error)

    waits = _Waits()
    threading.Thread(target=serve, name="mookao-wait", daemon=True).start()
    return waits
