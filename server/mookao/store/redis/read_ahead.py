"""A read that follows a commit in the same round trip."""

from collections.abc import Sequence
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

    @staticmethod
    def send_behind(db: Db, commits: list[Run], reads: Sequence["ReadAhead"]) -> list[Any]:
        """Returns the commits' replies, faults among them."""
        # A cluster may redirect a commit, which a read would then overtake.
        if not reads or db.is_cluster:
            return db.runs(commits, keep_faults=True)
        replies = db.runs([*commits, *(run for read in reads for run in read.runs)], keep_faults=True)
        at = len(commits)
        for read in reads:
            own, at = replies[at : at + len(read.runs)], at + len(read.runs)
            read._replies = None if any(isinstance(reply, Exception) for reply in own) else own
        return replies[: len(commits)]
