"""What shares a commit's round trip: a check that goes before it, and a read that follows it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mookao.store.redis.db import Db, Run

Revisions = dict[str, bytes]  # of documents that have been read, by key


class Assumption:
    """That some documents are as they were when last read. A commit that guards them proves it for free.

    `recheck` does what was skipped on the strength of it, and may raise.
    """

    __slots__ = ("_db", "_recheck", "revisions")

    def __init__(self, db: Db, revisions: Revisions, recheck: Callable[[], object]) -> None:
        self._db, self._recheck = db, recheck
        self.revisions = revisions  # none, once it is settled

    def prove(self) -> None:
        self.revisions = {}

    def settle(self) -> None:
        """Asks Redis, unless a commit has."""
        if revisions := self.revisions:
            stored = self._db.calls([("GETRANGE", key, 0, len(was) - 1) for key, was in revisions.items()])
            if stored != list(revisions.values()):
                self._recheck()
            self.revisions = {}


class ReadAhead:
    """Scripts that only read. A commit sends them behind its own, and leaves their replies here."""

    __slots__ = ("_replies", "runs")

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self._replies: list[Any] | None = None

    def leave(self, replies: list[Any]) -> None:
        """A fault among them is met again when they are taken."""
        self._replies = None if any(isinstance(reply, Exception) for reply in replies) else replies

    def take(self, db: Db) -> list[Any]:
        """The replies that the last commit left, once; or else new ones."""
        replies, self._replies = self._replies, None
        return db.runs(self.runs) if replies is None else replies


class Piggyback(NamedTuple):
    assumption: Assumption | None = None
    read: ReadAhead | None = None


NOTHING = Piggyback()
