"""Long computations in a web process, in a real thread, so that its other requests go on."""

from collections.abc import Callable
from typing import TypeVar

from gevent import get_hub

T = TypeVar("T")


def in_thread(compute: Callable[[], T]) -> T:
    """`compute` must not use Redis, whose connections belong to the main thread."""

    def outcome() -> tuple[T] | Exception:
        try:
            return (compute(),)
        except Exception as error:  # gevent would log it as a fault
            return error

    result: tuple[T] | Exception = get_hub().threadpool.apply(outcome)
    if isinstance(result, Exception):
        raise result
    return result[0]
