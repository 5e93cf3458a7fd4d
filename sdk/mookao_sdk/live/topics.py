"""The topics that a live connection follows, and where each is to be resumed."""

import time
from typing import Any

from mookao_sdk.errors import MookaoError
from mookao_sdk.retries import Backoff, asked_pause

Message = dict[str, Any]

_ENDS = ("finished", "aborted")


def topic_of(message: Message) -> str | None:
    if message["type"] == "events":
        return f"game:{message['game_id']}"
    return "turns" if message["type"] in ("turns", "finished") else message.get("topic")


class Topics:
    def __init__(self) -> None:
        self._follows: dict[str, Message] = {}  # the request that would resume each
        self._lost: set[str] = set()
        self._resuming: set[str] = set()  # asked for again, and not yet answered
        self._not_before, self._backoff = 0.0, Backoff()

    def __contains__(self, topic: object) -> bool:
        return topic in self._follows

    def add(self, follow: Message) -> None:
        self.remove(follow["topic"])
        self._follows[follow["topic"]] = dict(follow)

    def remove(self, topic: str) -> None:
        self._follows.pop(topic, None)
        self._lost.discard(topic)
        self._resuming.discard(topic)

    def note(self, topic: str, message: Message) -> bool:
        """Moves the topic's place on, past this message. Returns False if resuming will tell it again."""
        if message["type"] == "following":
            self._resuming.discard(topic)
        if topic in self._lost or topic in self._resuming:
            return False
        follow = self._follows[topic]
        if message["type"] == "events":
            last = message["events"][-1] if message["events"] else {}
            follow["after"] = last.get("seq", follow["after"])
            if last.get("type") in _ENDS or (message.get("state") or {}).get("status") in _ENDS:
                self.remove(topic)
        elif cursor := message.get("finished_cursor"):
            follow["finished_after"] = cursor
        if not (self._lost or self._resuming):
            self._backoff.succeeded()
        return True

    def lose(self, topic: str, error: MookaoError) -> None:
        """It is followed again after a pause, which those that are lost together share."""
        if not self._lost:
            self._not_before = time.monotonic() + max(self._backoff.pause_after(error), asked_pause(error))
        self._lost.add(topic)

    def lose_all(self) -> None:
        self._lost, self._not_before = set(self._follows), 0.0

    def to_resume(self) -> list[Message]:
        """Gives the requests that are due, once."""
        if not self._lost or time.monotonic() < self._not_before:
            return []
        lost, self._lost = self._lost, set()
        self._resuming |= lost
        return [follow for topic, follow in self._follows.items() if topic in lost]
