"""Keeps a web process's connection subscribed to the topics that it listens for."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any

import redis

_AT_ONCE = 100
_PAUSE_SECONDS = 0.02
# A topic is kept for at least so long after its last wait, since the next usually follows at once.
KEPT_SECONDS = 5.0


class Subscriptions:
    """Each connection has one of these. `run` does its writing, so that no request waits for that."""

    def __init__(self, connection: Any, channel_of: Callable[[str], str], awaited: Collection[str]) -> None:
        """`awaited` always holds the topics that have a listener."""
        self._connection, self._channel_of, self._awaited = connection, channel_of, awaited
        self._is_recent = dict.fromkeys(awaited, True)  # for every topic that is subscribed, or soon will be
        self._unsent = deque(self._is_recent)
        self.heard_at: dict[str, float] = {}  # for each confirmed topic: when, or its last message's time
        self._has_work, self._is_closed = threading.Event(), False

    def want(self, topics: Iterable[str]) -> None:
        for topic in topics:
            if topic not in self._is_recent:
                self._unsent.appendleft(topic)
                self._has_work.set()
            self._is_recent[topic] = True

    def note(self, topic: str) -> None:
        """Notes that Redis has confirmed a topic, or sent a message on it."""
        if topic in self._is_recent:
            self.heard_at[topic] = time.monotonic()

    def renew(self) -> None:
        """Subscribes to everything again, so that each listener reads again, a few at a time."""
        self._unsent = deque(self._is_recent)
        self._has_work.set()

    def close(self) -> None:
        self._is_closed = True
        self._has_work.set()

    def run(self) -> None:
        sweep_at = time.monotonic() + KEPT_SECONDS
        try:
            with suppress(redis.RedisError, OSError):
                while not self._is_closed:
                    self._has_work.clear()
                    self._send(
                        "SUBSCRIBE", [self._unsent.popleft() for _ in range(min(_AT_ONCE, len(self._unsent)))]
                    )
                    if self._unsent:  # each one's listeners read again, and mustn't swamp Redis
                        time.sleep(_PAUSE_SECONDS)
                    elif (left := sweep_at - time.monotonic()) > 0:
                        self._has_work.wait(left)
                    else:
                        self._sweep()
                        sweep_at = time.monotonic() + KEPT_SECONDS
        finally:
            self._connection.disconnect()  # so its reader starts again

    def _sweep(self) -> None:
        kept = {
            topic: False
            for topic, is_recent in self._is_recent.items()
            if is_recent or topic in self._awaited
        }
        idle, self._is_recent = self._is_recent.keys() - kept.keys(), kept
        for topic in idle:
            self.heard_at.pop(topic, None)
        self._send("UNSUBSCRIBE", idle)

    def _send(self, command: str, topics: Collection[str]) -> None:
        if topics:
            self._connection.send_command(command, *map(self._channel_of, topics))
