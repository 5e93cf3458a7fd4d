"""Calls a bot's code: a function, or a class with one instance for each seat. Either may be async."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

Call = Callable[..., Any]  # takes a function and its arguments


def check_bot(code: Any, events: str | None = None) -> str:
    """Returns the events that the bot wants: "none", "new" or "all"."""
    if not callable(_play_of(code)):
        raise TypeError("A bot is a function that takes a Hand, or a class with a play method.")
    events = events or getattr(code, "events", None) or "none"
    if events not in ("none", "new", "all"):
        raise ValueError(f'A bot\'s events must be "none", "new" or "all", not {events!r:.48}.')
    return events


def _play_of(code: Any) -> Any:
    return getattr(code, "play", None) if isinstance(code, type) else code


def _call(function: Callable[..., Any], *args: object) -> Any:
    result = function(*args)
    is_awaitable = type(result) is not dict and inspect.isawaitable(result)
    return _call_on_loop(lambda: result) if is_awaitable else result


def _call_on_loop(function: Callable[..., Any], *args: object) -> Any:
    async def run() -> Any:
        result = function(*args)
        return await result if inspect.isawaitable(result) else result

    return _loop().run_until_complete(run())


@cache
def _loop() -> Any:
    """The whole process has one loop, so that a bot can keep a session from move to move."""
    import asyncio  # here, since most bots needn't wait for it

    return asyncio.new_event_loop()


class SeatedBot:
    """The bot in one seat of one game. A caller with threads or a loop of its own says how to call it."""

    def __init__(self, code: Any, call: Call = _call, call_on_loop: Call = _call_on_loop) -> None:
        play = _play_of(code)
        # All of an async bot runs on the loop: its __init__ may open a session.
        is_async = inspect.iscoroutinefunction(play) or inspect.iscoroutinefunction(type(play).__call__)
        self._code, self._call = code, call_on_loop if is_async else call
        self._instance: Any = None

    def begin(self) -> None:
        """Makes a class's instance, unless it has one."""
        if self._instance is None and isinstance(self._code, type):
            self._instance = self._call(self._code)

    def play(self, hand: Any) -> Any:
        self.begin()
        return self._call(self._code if self._instance is None else self._instance.play, hand)

    def finished(self, hand: Any) -> None:
        if isinstance(self._code, type) and hasattr(self._code, "finished"):
            self.begin()
            self._call(self._instance.finished, hand)
