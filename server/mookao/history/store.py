"""The rest of the server uses history through this. Only a process that has a database imports it."""

from collections.abc import Collection

from mookao.history import expiry, ladders, search, stats
from mookao.history.database import Database
from mookao.history.files import Files
from mookao.history.games import GameRows
from mookao.history.questions import LadderSums, PairSums, Place, Search, SearchPage, Stats
from mookao.store.redis.db import Db


class HistoryStore:
    def __init__(self, url: str, db: Db, lost_id: str = "") -> None:
        self.database = Database(url, db, lost_id)
        self.games = GameRows(self.database)
        self.files = Files(self.database)

    def find(self, wanted: Search, after: Place | None, limit: int, oldest_first: bool = False) -> SearchPage:
        return search.find(self.database, wanted, after, limit, oldest_first)

    def stats_of(self, wanted: Search) -> list[Stats]:
        return stats.of_player(self.database, wanted)

    def ladder_sums(self, ladder_id: str, current: Collection[int], most: int) -> LadderSums:
        return ladders.sums_of(self.database, ladder_id, current, most)

    def ladder_pairs(self, ladder_id: str, some: Collection[int], others: Collection[int]) -> list[PairSums]:
        return ladders.pairs_of(self.database, ladder_id, some, others)

    def delete_expired(self, now: int) -> list[str]:
        return expiry.delete_expired(self.database, now)

    def expire_list(self, list_name: str, now: int) -> None:
        expiry.expire_list(self.database, list_name, now)

    def keep_at_least(self, keep_ms: int) -> None:
        expiry.keep_at_least(self.database, keep_ms)
