"""Long computations in a web process, in a real thread, so that its other requests go on."""

import threading
from collections.abc import Callable
from typing import TypeVar

from gevent import get_hub
from gevent.monkey import is_module_patched

T = TypeVar("T")

# Each busy thread makes every other request wait longer for the interpreter.
_room = threading.Semaphore(2)


def in_thread(compute: Callable[[], T]) -> T:
    """`compute` must not use Redis, whose connections belong to the main thread."""

    if not is_module_patched("threading"):  # a worker has real threads already
        return compute()

    def outcome() -> tuple[T] | Exception:
        try:
            return (compute(),)
        except Exception as error:  # gevent would log it as a fault
            return error

    with _room:
        result: tuple[T] | Exception = get_hub().threadpool.apply(outcome)
    if isinstance(result, Exception):
        raise result
    return result[0]
