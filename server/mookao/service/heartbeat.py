"""Sends a web process's heartbeat, whose gaps are the outages for which players get their time back."""

from mookao.clock import now_ms
from mookao.service.faults import log_recovery, log_store_error
from mookao.store import heartbeat
from mookao.store.errors import StoreError, StoreFaulty
from mookao.store.redis.db import Db

RECONNECT_MS = 5000  # after an outage, clients need a moment to notice that the server is back
OUTAGE_AFTER_MS = 2000


class HeartbeatSender:
    def __init__(self, db: Db) -> None:
        self.fault: StoreFaulty | None = None  # why Redis refused the last beat, if it did
        self._db = db
        self._last_beat_failed = self._had_outage = False
        self._last_beat = heartbeat.Heartbeat(0, [])

    def outages_since(self, moment: int) -> heartbeat.Outages:
        """Returns the outages if any is that recent. It asks Redis only when one may just have ended."""
        is_overdue = now_ms() - self._last_beat.seen_at > OUTAGE_AFTER_MS
        if is_overdue or self._had_outage or self._last_beat_failed:
            self.beat()
        outages = self._last_beat.outages
        return outages if outages and outages[-1][1] + RECONNECT_MS > moment else []

    def note_outage(self) -> None:
        """Makes all the time since the last beat count as an outage, however short it was."""
        self._had_outage = True

    def beat(self) -> None:
        is_outage, self._had_outage = self._had_outage or self._last_beat_failed, False
        try:
            now = now_ms()
            outages = heartbeat.beat(self._db, now, 0 if is_outage else OUTAGE_AFTER_MS, RECONNECT_MS)
        except StoreError as error:
            log_store_error(error)
            self._last_beat_failed, self.fault = True, error if isinstance(error, StoreFaulty) else None
        else:
            if self._last_beat_failed:
                log_recovery()
            self._last_beat_failed, self.fault = False, None
            self._last_beat = heartbeat.Heartbeat(now, outages)
