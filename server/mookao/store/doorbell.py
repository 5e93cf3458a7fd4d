"""Wakes whoever waits for a game, a player or some work. A lost ring delays, and never loses.

A waiter registers first and reads second, so nothing can slip in between.
"""

import logging
import random
import threading
import time
from collections.abc import Iterable
from typing import Any

import redis

from mookao.store.db import Db
from mookao.store.errors import StoreAway
from mookao.store.link import connect
from mookao.store.locks import brief_lock

WEB = "web"
WORKERS = "workers"

_WOKEN_AT_ONCE = 50

log = logging.getLogger(__name__)


def channel(db: Db, audience: str) -> str:
    return f"{db.prefix}:bell:{audience}"


def ring(db: Db, audience: str, topics: Iterable[str]) -> None:
    db.call("PUBLISH", channel(db, audience), " ".join(topics))


class Waiter:
    """A context manager: registered from entry to exit."""

    __slots__ = ("_bell", "_rung", "_topics", "dismissed")

    def __init__(self, bell: "Doorbell", topics: Iterable[str]) -> None:
        self._bell = bell
        self._topics = tuple(set(topics))
        # Held while there is no news. A bare lock is far smaller than an Event, and there are thousands.
        self._rung = threading.Lock()
        self._rung.acquire()
        self.dismissed = bell.closed

    def __enter__(self) -> "Waiter":
        with self._bell.lock:
            for topic in self._topics:
                self._bell.waiters.setdefault(topic, set()).add(self)
        return self

    def __exit__(self, *_: object) -> None:
        with self._bell.lock:
            for topic in self._topics:
                self._bell.waiters[topic].discard(self)
                if not self._bell.waiters[topic]:
                    del self._bell.waiters[topic]

    def wait(self, seconds: float) -> bool:
        """True if it was woken, now or since the last wait."""
        return self.dismissed or self._rung.acquire(timeout=max(0.0, seconds))

    def wake(self) -> None:
        try:  # noqa: SIM105 - this is the hot path
            self._rung.release()
        except RuntimeError:
            pass  # woken already

    def dismiss(self) -> None:
        """The process is stopping, or the client has gone."""
        self.dismissed = True
        self.wake()


class Doorbell:
    """One subscription for the whole process."""

    def __init__(self, db: Db, audience: str) -> None:
        self._db = db
        self._channel = channel(db, audience)
        self.waiters: dict[str, set[Waiter]] = {}
        self.lock = brief_lock()
        self.closed = False

    def start(self) -> None:
        threading.Thread(target=self._listen_for_ever, name="doorbell", daemon=True).start()

    def waiter(self, *topics: str) -> Waiter:
        return Waiter(self, topics)

    def close(self) -> None:
        self.closed = True
        for waiter in self._everybody():
            waiter.dismiss()

    def _everybody(self) -> set[Waiter]:
        with self.lock:
            return {waiter for waiters in self.waiters.values() for waiter in waiters}

    def _listen_for_ever(self) -> None:
        while not self.closed:
            try:
                connection = connect(random.choice(self._db.nodes()))
                try:
                    self._listen(connection)
                finally:
                    connection.disconnect()
            except (StoreAway, redis.RedisError, OSError):
                pass
            except Exception:
                log.exception("The doorbell failed")
            time.sleep(0.1)

    def _listen(self, connection: Any) -> None:
        connection.send_command("SUBSCRIBE", self._channel)
        connection.read_response()
        # Rings may have been missed. Everybody looks again, a few at a time, so as not to swamp Redis.
        for count, waiter in enumerate(self._everybody(), 1):
            waiter.wake()
            if count % _WOKEN_AT_ONCE == 0:
                time.sleep(0.02)
        while not self.closed:
            try:
                reply = connection.read_response(disconnect_on_error=False)
            except redis.TimeoutError:
                connection.send_command("PING")  # a dead connection then times out again
                reply = connection.read_response()
            if reply[0] == b"message":
                with self.lock:
                    topics = self.waiters.keys() & reply[2].decode().split()
                    woken = [waiter for topic in topics for waiter in self.waiters[topic]]
                for waiter in woken:
                    waiter.wake()
