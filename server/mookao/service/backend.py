"""What one process has to work with."""

import time
from collections import Counter

from mookao.config import Config
from mookao.service.at_hand import AtHand
from mookao.service.meter import Meter
from mookao.store import doorbell
from mookao.store.db import Db
from mookao.store.game_commit import GameWriter


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Backend:
    """Holds nothing that matters: any process can be killed at any moment."""

    def __init__(self, config: Config, audience: str = doorbell.WEB) -> None:
        self.config = config
        self.db = Db(config.redis_url, config.redis_prefix, config.partitions)
        self.writer = GameWriter(self.db, config.keep_ms)
        self.bell = doorbell.Doorbell(self.db, audience)
        self.meter = Meter()
        self.at_hand = AtHand()
        self.waiters: Counter[str] = Counter()  # requests that wait, by player or address
        self.all_waiters = 0
        self.memory_used = 0.0  # Redis's share of its limit, as last seen
