"""Tracks when players could move, so that nobody loses a turn because the server or Redis was away."""

import logging
import math
import os
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.faults import log_store_error
from mookao.service.heartbeat import OUTAGE_AFTER_MS, RECONNECT_MS
from mookao.store import heartbeat, metrics
from mookao.store.errors import StoreDown, StoreError, StoreEvicts, StoreFull
from mookao.store.keys import Audience
from mookao.store.redis import pubsub

_BEAT_NOW = "roll-call"  # the topic that asks every web process for a heartbeat
_BEAT_SECONDS = 0.5
_REPORT_SECONDS = 2.0
_WORKER_GRACE_SECONDS = 10  # the time that a worker gets to start, or to reconnect
# When a process has just started, even a short gap since the last heartbeat was an outage.
_OUTAGE_ON_ARRIVAL_AFTER_MS = 650
_BEAT_NOW_SECONDS = 0.1

log = logging.getLogger(__name__)


def fair_deadline(began_at: int, turn_ms: int, outages: Iterable[tuple[int, int]]) -> int:
    """Returns when a turn ends, if its clock stands still in each outage and while clients reconnect."""
    deadline, counted_until = began_at + turn_ms, began_at
    for start, end in outages:
        start, end = max(start, counted_until), end + RECONNECT_MS
        if start < min(end, deadline):
            deadline, counted_until = deadline + end - start, end
    return deadline


def web_seen_after(backend: Backend, moment: int) -> heartbeat.Heartbeat:
    """Returns the heartbeat, after asking for a new one if the last is from before that moment."""
    last_beat = heartbeat.read(backend.db)
    if last_beat.seen_at < moment and last_beat.seen_at > now_ms() - OUTAGE_AFTER_MS:
        pubsub.publish(backend.db, Audience.WEB, _BEAT_NOW)
        give_up_at = time.monotonic() + _BEAT_NOW_SECONDS
        while last_beat.seen_at < moment and time.monotonic() < give_up_at:
            time.sleep(0.003)
            last_beat = heartbeat.read(backend.db)
    return last_beat


def start_heartbeat(backend: Backend) -> None:
    """Starts a web process's background work. Raises StoreFaulty, but not if Redis is only away."""
    with suppress(StoreDown):
        heartbeat.beat(backend.db, now_ms(), _OUTAGE_ON_ARRIVAL_AFTER_MS, RECONNECT_MS)
    backend.subscriber.start()
    for work in (_send_heartbeats, _report_for_ever):
        threading.Thread(target=work, args=(backend,), daemon=True).start()


def report_web(backend: Backend) -> None:
    backend.meter.flush(backend.db)
    metrics.report_waiters(backend.db, _process_name(), backend.waiting.total, now_ms())


def report_worker(backend: Backend) -> float:
    metrics.report_worker(backend.db, _process_name(), now_ms())
    return math.inf


def _process_name() -> str:
    return f"{socket.gethostname()} {os.getpid()}"


def _send_heartbeats(backend: Backend) -> None:
    with backend.subscriber.waiter(_BEAT_NOW) as waiter:
        while not waiter.cancelled:
            backend.heartbeat.beat()
            waiter.wait(_BEAT_SECONDS)


def _report_for_ever(backend: Backend) -> None:
    """Reports metrics and who is online, watches Redis's memory, and warns when no worker is running."""
    report_at, is_alone, has_missed_a_node = 0.0, False, False
    worker_expected_at = time.monotonic() + _WORKER_GRACE_SECONDS
    while not backend.subscriber.closed:
        try:
            backend.memory.check_nearly_full()
            # A node of a cluster may have stored a move, and died before it passed the message on.
            had_missed_a_node, has_missed_a_node = has_missed_a_node, backend.memory.has_missed_a_node
            if had_missed_a_node and not has_missed_a_node and backend.subscriber.subscriptions:
                backend.subscriber.subscriptions.renew()
            with suppress(StoreFull):  # ladders start no games then
                backend.online.report()
            if time.monotonic() >= report_at:
                report_at = time.monotonic() + _REPORT_SECONDS
                report_web(backend)
                try:
                    backend.memory.refuse_if_evicting()
                except StoreEvicts as error:  # A process that is running goes on, since nothing is lost yet.
                    log_store_error(error)
                workers = metrics.count_workers(backend.db, now_ms())
                if workers and is_alone:
                    log.info("A worker is running")
                    is_alone = False
                elif not workers and not is_alone and time.monotonic() > worker_expected_at:
                    log.warning("No worker is running, so clocks, house bots and tournaments wait")
                    is_alone = True
        except StoreError as error:
            log_store_error(error)
            worker_expected_at = time.monotonic() + _WORKER_GRACE_SECONDS  # the worker was cut off too
        time.sleep(_BEAT_SECONDS)
