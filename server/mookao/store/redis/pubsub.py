"""Wakes whoever waits for a game, a player or some work, through Redis's pub/sub.

A message names a topic and carries no data, so a lost one only delays. A waiter registers first and reads
second, so no change can slip in between.

Workers all wait for the same few topics, and share a channel. For web processes each topic has its own, so
that a process hears only what it waits for. It subscribes when a waiter first has to wait. Once Redis
confirms that, the waiter reads again, and so misses nothing.
"""

import logging
import random
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import redis

from mookao.store.errors import StoreError
from mookao.store.keys import Audience
from mookao.store.redis.connection import connect
from mookao.store.redis.db import Db
from mookao.store.redis.subscriptions import Subscriptions

log = logging.getLogger(__name__)


def publish(db: Db, audience: Audience, topic: str) -> None:
    db.call("PUBLISH", db.keys.channel(audience, topic), topic)


class Waiter:
    """A waiter hears of its topics from the start of its `with` block to the end."""

    __slots__ = ("_subscriber", "_topics", "_woken", "cancelled")

    def __init__(self, subscriber: "Subscriber", topics: Iterable[str]) -> None:
        self._subscriber = subscriber
        self._topics = tuple(set(topics))
        # Held while there is no news. A bare lock is far smaller than an Event, and there are thousands.
        self._woken = threading.Lock()
        self._woken.acquire()
        self.cancelled = subscriber.closed

    def __enter__(self) -> "Waiter":
        with self._subscriber.lock:
            for topic in self._topics:
                self._subscriber.waiters.setdefault(topic, set()).add(self)
        return self

    def __exit__(self, *_: object) -> None:
        with self._subscriber.lock:
            for topic in self._topics:
                self._subscriber.waiters[topic].discard(self)
                if not self._subscriber.waiters[topic]:
                    del self._subscriber.waiters[topic]

    def wait(self, seconds: float) -> bool:
        """Returns true if it was woken, now or since the last wait."""
        if subscriptions := self._subscriber.subscriptions:
            subscriptions.want(self._topics)
        return self.cancelled or self._woken.acquire(timeout=max(0.0, seconds))

    def wake(self) -> None:
        with suppress(RuntimeError):  # woken already
            self._woken.release()

    def cancel(self) -> None:
        """Ends all waiting, because the process is stopping or the client has gone."""
        self.cancelled = True
        self.wake()


class Subscriber:
    """Listens on one connection for all of the process's waiters."""

    def __init__(self, db: Db, audience: Audience) -> None:
        self._db = db
        self._audience = audience
        self.subscriptions: Subscriptions | None = None
        self.waiters: dict[str, set[Waiter]] = {}
        self.lock = threading.Lock()
        self.closed = False

    def start(self) -> None:
        threading.Thread(target=self._listen_for_ever, name="subscriber", daemon=True).start()

    def waiter(self, *topics: str) -> Waiter:
        return Waiter(self, topics)

    def close(self) -> None:
        self.closed = True
        for waiter in self._all_waiters():
            waiter.cancel()

    def _all_waiters(self) -> set[Waiter]:
        with self.lock:
            return {waiter for waiters in self.waiters.values() for waiter in waiters}

    def _listen_for_ever(self) -> None:
        while not self.closed:
            try:
                connection = connect(random.choice(self._db.nodes()))
                try:
                    self._listen(connection)
                finally:
                    if self.subscriptions:
                        self.subscriptions.close()
                    self.subscriptions = None
                    connection.disconnect()
            except (StoreError, redis.RedisError, OSError):
                pass
            except Exception:
                log.exception("The subscription failed")
            time.sleep(0.1)

    def _listen(self, connection: Any) -> None:
        failovers = self._db.failovers
        channel = self._db.keys.channel(self._audience)
        connection.send_command("SUBSCRIBE", channel)
        connection.read_response()
        if self._audience == Audience.WEB:
            self.subscriptions = Subscriptions(
                connection, partial(self._db.keys.channel, Audience.WEB), self.waiters
            )
            threading.Thread(target=self.subscriptions.run, name="subscriptions", daemon=True).start()
        else:
            for waiter in self._all_waiters():  # messages may have been missed
                waiter.wake()
        while not self.closed and self._db.failovers == failovers:  # a demoted primary may hear nothing
            try:
                reply = connection.read_response(disconnect_on_error=False)
            except redis.TimeoutError:
                connection.send_command("PING")  # a dead connection then times out again
                reply = connection.read_response()
            if reply[0] == b"message":
                self._wake(reply[2].decode())
            elif reply[0] == b"subscribe":
                self._wake(reply[1].decode().removeprefix(f"{channel}:"))

    def _wake(self, topic: str) -> None:
        with self.lock:
            woken = list(self.waiters.get(topic, ()))
        for waiter in woken:
            waiter.wake()
