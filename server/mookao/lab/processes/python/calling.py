"""Calls a bot's code, async or not."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any


def call(work: Callable[[], Any], on_loop: bool) -> Any:
    """All of an async bot runs `on_loop`: its __init__ may open a session."""
    if on_loop:
        return _loop().run_until_complete(_awaited(work))
    result = work()
    is_awaitable = type(result) is not dict and inspect.isawaitable(result)
    return call(lambda: result, on_loop=True) if is_awaitable else result


async def _awaited(work: Callable[[], Any]) -> Any:
    result = work()
    return await result if inspect.isawaitable(result) else result


@cache
def _loop() -> Any:
    """One for the whole process, so that a bot can keep a session from move to move."""
    import asyncio  # here, since most bots needn't wait for it

    return asyncio.new_event_loop()
