"""Whether players could reach the server. Nobody loses a turn because it was away."""

import logging
import os
import socket
import threading
import time

from mookao.service.backend import Backend, now_ms
from mookao.store import counters, doorbell, heartbeat, tallies
from mookao.store.errors import NewerFormat, StoreAway

_ROLL_CALL = "roll-call"
_BEAT_SECONDS = 0.5
_REPORT_SECONDS = 2.0
_OUTAGE_AFTER_MS = 2000
# A process that has just started, or just failed to beat, knows that a short silence was no hiccup.
_OUTAGE_ON_ARRIVAL_AFTER_MS = 650
_ROLL_CALL_SECONDS = 0.1

log = logging.getLogger(__name__)


def start_beating(backend: Backend) -> None:
    """Before a web process serves: a game made before the first beat would seem to predate an outage."""
    try:
        heartbeat.beat(backend.db, now_ms(), _OUTAGE_ON_ARRIVAL_AFTER_MS)
    except NewerFormat:
        raise
    except StoreAway:
        pass  # it serves 503s until Redis comes
    backend.bell.start()
    threading.Thread(target=_beat_for_ever, args=(backend,), name="heartbeat", daemon=True).start()


def web_seen_after(backend: Backend, moment: int) -> heartbeat.Heartbeat:
    """The heartbeat, after a roll call if the last beat is from before that moment."""
    pulse = heartbeat.read(backend.db)
    if pulse.seen_at < moment and pulse.seen_at > now_ms() - _OUTAGE_AFTER_MS:
        doorbell.ring(backend.db, doorbell.WEB, [_ROLL_CALL])
        give_up_at = time.monotonic() + _ROLL_CALL_SECONDS
        while pulse.seen_at < moment and time.monotonic() < give_up_at:
            time.sleep(0.003)
            pulse = heartbeat.read(backend.db)
    return pulse


def report(backend: Backend) -> None:
    backend.meter.flush(backend.db)
    tallies.report_waiters(backend.db, f"{socket.gethostname()} {os.getpid()}", backend.all_waiters, now_ms())


def _beat_for_ever(backend: Backend) -> None:
    has_just_arrived, has_failed, report_at = True, False, 0.0
    with backend.bell.waiter(_ROLL_CALL) as waiter:
        while not waiter.dismissed:
            try:
                if is_report_due := time.monotonic() >= report_at:
                    report_at = time.monotonic() + _REPORT_SECONDS
                    backend.memory_used = counters.memory_used(backend.db)
                silence = _OUTAGE_ON_ARRIVAL_AFTER_MS if has_just_arrived else _OUTAGE_AFTER_MS
                heartbeat.beat(backend.db, now_ms(), silence)
                if is_report_due:
                    report(backend)
                if has_failed:
                    log.info("Redis is back")
                has_just_arrived = has_failed = False
            except StoreAway as error:
                if not has_failed:
                    log.warning("Redis is away", extra={"cause": str(error)})
                has_just_arrived = has_failed = True
            waiter.wait(_BEAT_SECONDS)
