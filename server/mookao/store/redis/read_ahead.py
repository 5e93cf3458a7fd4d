"""A read that follows a commit in the same round trip."""

from typing import Any

from mookao.store.redis.db import Db, Run


class ReadAhead:
    """Scripts that only read. A commit sends them behind its own, and leaves their replies here."""

    __slots__ = ("_replies", "runs")

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self._replies: list[Any] | None = None

    def take(self, db: Db) -> list[Any]:
        """The replies that the last commit left, once; or else new ones."""
        replies, self._replies = self._replies, None
        return db.runs(self.runs) if replies is None else replies

    def leave(self, replies: list[Any]) -> None:
        """A fault among them is met again when they are taken."""
        self._replies = None if any(isinstance(reply, Exception) for reply in replies) else replies
