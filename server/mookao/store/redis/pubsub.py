"""Hands what is published in Redis to whoever listens for its topic in this process.

Workers all wait for the same few topics, and share a channel, whose messages name the topic. For web
processes each topic has its own channel, so that a process hears only what it listens for.

A listener registers first and reads second. It is told to read again when Redis confirms its subscription,
as after a broken connection, so no change can slip in between.
"""

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import redis

from mookao.store.errors import StoreError
from mookao.store.keys import Audience
from mookao.store.redis.connection import connect
from mookao.store.redis.db import Db
from mookao.store.redis.subscriptions import Subscriptions

READ_AGAIN = b""  # what a listener hears if it may have missed a message

log = logging.getLogger(__name__)


def publish(db: Db, audience: Audience, topic: str) -> None:
    db.call("PUBLISH", db.keys.channel(audience, topic), topic)


class Listener:
    """A listener hears its topics from the start of its `with` block to the end, once it has subscribed."""

    def __init__(self, subscriber: "Subscriber", topics: Iterable[str]) -> None:
        self.subscriber = subscriber
        self.topics = tuple(dict.fromkeys(topics))

    def __enter__(self) -> Self:
        with self.subscriber.lock:
            for topic in self.topics:
                self.subscriber.listeners.setdefault(topic, set()).add(self)
        return self

    def __exit__(self, *_: object) -> None:
        listeners = self.subscriber.listeners
        with self.subscriber.lock:
            for topic in self.topics:
                listeners[topic].discard(self)
                if not listeners[topic]:
                    del listeners[topic]

    def subscribe(self) -> bool:
        """Asks Redis for its topics, without waiting. Returns whether Redis has confirmed them all."""
        if subscriptions := self.subscriber.subscriptions:
            subscriptions.want(self.topics)
        return self.subscriber.is_quiet_since(self.topics, math.inf)

    def hear(self, topic: str, message: bytes) -> None:
        """Takes note of a message. It must not wait for anything, since every other listener would too."""
        raise NotImplementedError


class Waker(Listener):
    """Calls `wake` at every message."""

    def __init__(self, subscriber: "Subscriber", topics: Iterable[str], wake: Callable[[], None]) -> None:
        super().__init__(subscriber, topics)
        self._wake = wake

    def hear(self, topic: str, message: bytes) -> None:
        self._wake()

    def last_heard_at(self) -> float:
        """Returns when this process last heard any of its topics, which is the same for all who listen."""
        heard_at = self.subscriber.subscriptions.heard_at if self.subscriber.subscriptions else {}
        return max([heard_at.get(topic, 0.0) for topic in self.topics], default=0.0)


class Waiter(Listener):
    """Lets a thread sleep until there is a message on one of its topics, or something else wakes it."""

    def __init__(self, subscriber: "Subscriber", topics: Iterable[str]) -> None:
        super().__init__(subscriber, topics)
        # Held while there is no news. A bare lock is far smaller than an Event, and there are thousands.
        self._woken = threading.Lock()
        self._woken.acquire()
        self.cancelled = subscriber.closed

    def __enter__(self) -> Self:
        self.subscriber.waiters.add(self)
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self.subscriber.waiters.discard(self)

    def hear(self, topic: str, message: bytes) -> None:
        self.wake()

    def wait(self, seconds: float) -> bool:
        """Returns true if it was woken, now or since the last wait."""
        if subscriptions := self.subscriber.subscriptions:
            subscriptions.want(self.topics)
        return self.cancelled or self._woken.acquire(timeout=max(0.0, seconds))

    def sleep(self) -> None:
        """Waits with no time-out, which is far cheaper. It must have subscribed."""
        if not self.cancelled:
            self._woken.acquire()

    def wake(self) -> None:
        if self._woken.locked():
            try:  # noqa: SIM105  # `suppress` would double the cost
                self._woken.release()
            except RuntimeError:  # another thread has just woken it
                pass

    def cancel(self) -> None:
        """Ends all waiting, because the process is stopping or the client has gone."""
        self.cancelled = True
        self.wake()


class Subscriber:
    """Listens on one connection for all of the process's listeners."""

    def __init__(self, db: Db, audience: Audience) -> None:
        self._db = db
        self._audience = audience
        self.subscriptions: Subscriptions | None = None
        self.listeners: dict[str, set[Listener]] = {}
        self.waiters: set[Waiter] = set()
        self.lock = threading.Lock()
        self.closed = False

    def start(self) -> None:
        threading.Thread(target=self._listen_for_ever, name="subscriber", daemon=True).start()

    def waiter(self, *topics: str) -> Waiter:
        return Waiter(self, topics)

    def close(self) -> None:
        self.closed = True
        for waiter in list(self.waiters):
            waiter.cancel()

    def is_quiet_since(self, topics: Iterable[str], moment: float) -> bool:
        """Says whether a message on any of these topics would have been heard since then, and none was."""
        heard_at = self.subscriptions.heard_at if self.subscriptions else {}
        return all(heard_at.get(topic, math.inf) < moment for topic in topics)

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
                connection, partial(self._db.keys.channel, Audience.WEB), self.listeners
            )
            threading.Thread(target=self.subscriptions.run, name="subscriptions", daemon=True).start()
        else:
            for waiter in list(self.waiters):  # messages may have been missed
                waiter.wake()
        while not self.closed and self._db.failovers == failovers:  # a demoted primary may hear nothing
            try:
                reply = connection.read_response(disconnect_on_error=False)
            except redis.TimeoutError:
                connection.send_command("PING")  # a dead connection then times out again
                reply = connection.read_response()
            if reply[0] in (b"message", b"subscribe"):
                message = reply[2] if reply[0] == b"message" else READ_AGAIN
                self._tell((reply[1][len(channel) + 1 :] or message).decode(), message)

    def _tell(self, topic: str, message: bytes) -> None:
        if self.subscriptions:
            self.subscriptions.note(topic)
        for listener in tuple(self.listeners.get(topic, ())):
            listener.hear(topic, message)
