"""Between asyncio and the SDK's blocking code: a call goes to a thread, and a coroutine back to the loop."""

import asyncio
import contextvars
import inspect
import os
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from functools import cache
from typing import Any, NamedTuple, TypeVar

from mookao_sdk.interrupts import result_of

T = TypeVar("T")


class _Caller(NamedTuple):
    """The task that awaits what this thread is doing."""

    loop: asyncio.AbstractEventLoop
    cancelled: Future[Any]  # done once it has been


_caller = contextvars.ContextVar[_Caller | None]("mookao_caller", default=None)


def start_thread(work: Callable[[], object], name: str) -> threading.Thread:
    """The new thread works for the same caller as this one, and never holds up Ctrl-C."""
    thread = threading.Thread(target=contextvars.copy_context().run, args=[work], name=name, daemon=True)
    thread.start()
    return thread


async def in_thread(work: Callable[[], T]) -> T:
    """The work gets a thread of its own: long polls would fill asyncio's pool, and delay the exit."""
    caller, outcome = _Caller(asyncio.get_running_loop(), Future()), Future[T]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        _caller.set(caller)
        try:
            outcome.set_result(work())
        except StopIteration as error:  # which asyncio's futures refuse
            outcome.set_exception(RuntimeError(f"A bot raised {error!r}"))
        except BaseException as error:
            outcome.set_exception(error)

    start_thread(run, "mookao-call")
    try:
        return await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        caller.cancelled.set_result(None)
        raise


def raise_if_cancelled() -> None:
    """A thread can't be interrupted, so it asks before it does anything more."""
    if (caller := _caller.get()) and caller.cancelled.done():
        raise asyncio.CancelledError


def sleep(seconds: float) -> None:
    if caller := _caller.get():
        wait([caller.cancelled], seconds)
        raise_if_cancelled()
    else:
        time.sleep(seconds)


def call(function: Callable[..., T | Awaitable[T]], *args: object) -> T:
    """Calls the function in this thread. If it returns something to await, that is awaited on the loop."""
    result = function(*args)
    if type(result) is not dict and inspect.isawaitable(result):
        return call_on_loop(lambda: result)
    return result


def call_back(function: Callable[..., T | Awaitable[T]], *args: object) -> T:
    """Calls the function where the SDK was called from: on an AsyncClient's loop, or else in this thread."""
    return call_on_loop(function, *args) if _caller.get() else call(function, *args)


def call_on_loop(function: Callable[..., T | Awaitable[T]], *args: object) -> T:
    """Calls the function on the loop that awaits this thread, or else on one that the SDK keeps."""
    caller, outcome = _caller.get(), Future[T]()

    async def run() -> None:
        _caller.set(None)
        try:
            result = function(*args)
            outcome.set_result(await result if inspect.isawaitable(result) else result)
        except BaseException as error:  # sys.exit() too, which would stop the loop
            outcome.set_exception(error)

    raise_if_cancelled()
    task = asyncio.run_coroutine_threadsafe(run(), caller.loop if caller else _own_loop(os.getpid()))
    try:
        if caller:
            wait([outcome, caller.cancelled], return_when="FIRST_COMPLETED")
            raise_if_cancelled()
        return result_of(outcome)
    finally:
        if not outcome.done():
            task.cancel()


_loop_lock = threading.Lock()


def _own_loop(pid: int) -> asyncio.AbstractEventLoop:
    """Each process has one loop, so that a bot can keep a session or a lock from move to move."""
    with _loop_lock:
        return _start_loop(pid)


@cache
def _start_loop(_pid: int) -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    start_thread(loop.run_forever, "mookao-loop")
    return loop
