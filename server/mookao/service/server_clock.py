"""This job of the worker sees that nothing waits for the server's clock after it has been put back."""

import logging
import math

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.store import heartbeat
from mookao.store.keys import Schedule
from mookao.store.redis import schedules

LEAST_JUMP_MS = 30_000  # less may be only the difference between two machines
_SOON_MS = 120_000  # longer than any lease or pause

log = logging.getLogger(__name__)


def notice_if_put_back(backend: Backend) -> float:
    """A last heartbeat in the future shows such a jump. All work that was due by then is made due now."""
    db = backend.db
    old_now, now = heartbeat.read(db).seen_at, now_ms()
    if old_now > now + LEAST_JUMP_MS:
        log.warning("The clock was put back", extra={"seconds": (old_now - now) // 1000})
        for schedule in Schedule:
            until = "+inf" if schedule == Schedule.GAMES else old_now + _SOON_MS
            schedules.make_due(db, schedule, now, until)
        heartbeat.start_again(db, now)
    return math.inf
