"""Lets Ctrl-C end a wait on Windows, where it interrupts no socket, pipe or lock."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
_TICK_SECONDS = 0.05


def interruptibly(block: Callable[[], T]) -> T:
    """There it blocks another thread, which Ctrl-C leaves behind, while this one wakes now and then."""
    is_windows = sys.platform == "win32"
    if not is_windows or threading.current_thread() is not threading.main_thread():
        return block()
    outcome = Future[T]()

    def run() -> None:
        try:
            outcome.set_result(block())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], name="mookao-wait", daemon=True).start()
    while not wait([outcome], _TICK_SECONDS).done:
        pass
    return outcome.result()
