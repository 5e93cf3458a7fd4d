"""Long computations and blocking calls in a real thread, so that a web process's other requests go on."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from gevent import get_hub
from gevent.monkey import is_module_patched

T = TypeVar("T")

# Each busy thread makes every other request wait longer for the interpreter.
_room = threading.Semaphore(2)


def in_thread(compute: Callable[[], T], is_brief: bool = False) -> T:
    """Runs `compute`, which must not use Redis, whose connections belong to the main thread.

    A call that `is_brief` doesn't queue behind long ones.
    """
    if not is_module_patched("threading"):  # a worker has real threads already
        return compute()

    def outcome() -> tuple[T] | Exception:
        try:
            return (compute(),)
        except Exception as error:  # gevent would log it as a fault
            return error

    with nullcontext() if is_brief else _room:
        result: tuple[T] | Exception = get_hub().threadpool.apply(outcome)
    if isinstance(result, Exception):
        raise result
    return result[0]
