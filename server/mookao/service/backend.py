"""Every service function is given a Backend."""

from typing import TYPE_CHECKING

from mookao.config import Config
from mookao.service.caller import Caller
from mookao.service.heartbeat import HeartbeatSender
from mookao.service.hub import Hub
from mookao.service.meter import Meter
from mookao.service.online import OnlineTracker
from mookao.service.open_requests import OpenRequests
from mookao.service.problems import Problem
from mookao.store.games.repository import GameRepository
from mookao.store.keys import Audience
from mookao.store.redis.db import Db
from mookao.store.redis.memory import RedisMemory
from mookao.store.redis.pubsub import Subscriber

if TYPE_CHECKING:
    from mookao.history.store import HistoryStore

_CACHED_GAMES = 4096


class Backend:
    """Bundles one process's settings, its connections to the stores, and its caches and counters."""

    def __init__(self, config: Config, audience: Audience = Audience.WEB) -> None:
        self.config = config
        self.db = Db(config.redis_url, config.redis_prefix, config.partitions, not config.database_url)
        self.history: HistoryStore | None = None
        if config.database_url:
            # Imported here: a process with no database needn't wait for SQLAlchemy to load.
            from mookao.history import store

            self.history = store.HistoryStore(config.database_url, self.db, config.lost_history)
        self.subscriber = Subscriber(self.db, audience)
        self.hub = Hub(self.subscriber)
        self.meter = Meter()
        # A worker comes to a game after players have changed it, so its copies would be out of date.
        cache_size = _CACHED_GAMES if audience == Audience.WEB else 0
        self.games = GameRepository(
            self.db,
            config,
            cache_size,
            self.meter.count_changes,
            self.history.games if self.history else None,
        )
        self.memory = RedisMemory(self.db)
        self.heartbeat = HeartbeatSender(self.db)
        self.online = OnlineTracker(self.db)
        self.recent_callers: dict[tuple[bytes, str | None], tuple[Caller, float]] = {}
        self.waiting = OpenRequests()  # long polls, streams and live connections
        self.uploading = OpenRequests()


def need_database(backend: Backend) -> "HistoryStore":
    if backend.history is None:
        detail = (
            "This server has no database, so no history or clubs. Its operator can set MOOKAO_DATABASE_URL."
        )
        raise Problem(501, "needs_database", detail)
    return backend.history
