"""A check that goes before a commit, and a read that follows it, can share its round trip."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mookao.store.redis.db import Db, Run

Revisions = dict[str, bytes]  # of documents that have been read, by key


class Assumption:
    """Assumes that some documents are as they were last read. A commit that guards them proves that.

    `recheck` does what was skipped on the strength of it, and may raise.
    """

    __slots__ = ("_db", "_recheck", "revisions")

    def __init__(self, db: Db, revisions: Revisions, recheck: Callable[[], object]) -> None:
        self._db, self._recheck = db, recheck
        self.revisions = revisions  # none, once it is settled

    def prove(self) -> None:
        self.revisions = {}

    def settle(self) -> None:
        """Checks the assumption with Redis, unless a commit has proved it."""
        if revisions := self.revisions:
            stored = self._db.calls([("GETRANGE", key, 0, len(was) - 1) for key, was in revisions.items()])
            if stored != list(revisions.values()):
                self._recheck()
            self.revisions = {}


class ReadAhead:
    """Holds scripts that only read. A commit sends them behind its own, and leaves their replies here."""

    __slots__ = ("_replies", "runs")

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self._replies: list[Any] | None = None

    def leave(self, replies: list[Any]) -> None:
        """Keeps the replies, unless one is a fault, which `take` then meets again."""
        self._replies = None if any(isinstance(reply, Exception) for reply in replies) else replies

    def take(self, db: Db) -> list[Any]:
        """Returns the replies that the last commit left, once; or else runs the scripts."""
        replies, self._replies = self._replies, None
        return db.runs(self.runs) if replies is None else replies


class Piggyback(NamedTuple):
    assumption: Assumption | None = None
    read: ReadAhead | None = None


NOTHING = Piggyback()
