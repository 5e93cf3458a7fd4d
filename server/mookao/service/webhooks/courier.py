"""The worker's duty that empties outboxes. Its own thread talks to Redis, and a second one to receivers."""

import asyncio
import logging
import math
import secrets
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass

from msgspec.structs import replace

from mookao.service.backend import Backend, now_ms
from mookao.service.webhooks import messages, retries
from mookao.service.webhooks.queueing import BELL
from mookao.service.webhooks.sending import Reply, Sender
from mookao.store import due, players, webhooks
from mookao.store.doorbell import Waiter
from mookao.store.errors import StoreAway
from mookao.store.outbox import LEASE_MS, QUICK_LANE, SLOW_LANE, Outbox, Round
from mookao.store.webhooks import Webhook

AT_ONCE_TO_ONE = 8
# Attempts under way in one worker. Together they stay well below the usual limit of 1,024 open files.
_ROOM = {QUICK_LANE: 512, SLOW_LANE: 128}
_CLAIMED_AT_ONCE = 16
_RENEW_AFTER_MS = LEASE_MS // 4
_GRACE_SECONDS = 1.0

log = logging.getLogger(__name__)


@dataclass
class _Trip:
    """One round of one outbox, while its requests are under way."""

    outbox: Outbox
    lane: str
    holder: str
    renewed_at: int
    webhook: Webhook
    taken: Round
    replies: Future[dict[str, Reply]]


class Courier:
    def __init__(self, backend: Backend, waiter: Waiter) -> None:
        self._backend = backend
        self._waiter = waiter
        self._sender = Sender(backend.config.webhooks_allow_private)
        self._trips: list[_Trip] = []
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="receivers", daemon=True).start()

    def work(self) -> float:
        """Returns the seconds until there is more to do, unless the waiter is woken first."""
        self._tend_trips()
        next_at = min(self._start_trips(lane) for lane in _ROOM)
        return min(next_at - now_ms(), _RENEW_AFTER_MS) / 1000

    def stop(self) -> None:
        """What is still under way after a moment's grace is sent again, when its lease ends."""
        wait([trip.replies for trip in self._trips], _GRACE_SECONDS)
        self._tend_trips()

    def _tend_trips(self) -> None:
        for trip in list(self._trips):
            if trip.replies.done():
                if error := trip.replies.exception():
                    log.error("Sending a webhook failed", exc_info=error)
                else:
                    self._settle(trip, trip.replies.result())
                self._trips.remove(trip)
            elif (now := now_ms()) - trip.renewed_at >= _RENEW_AFTER_MS:
                trip.outbox.renew(now, trip.holder)
                trip.renewed_at = now

    def _start_trips(self, lane: str) -> float:
        """Returns when the lane next needs looking at."""
        db = self._backend.db
        earliest = due.next_due(db, lane)
        for partition in sorted(earliest, key=earliest.__getitem__):
            under_way = sum(len(trip.taken.deliveries) for trip in self._trips if trip.lane == lane)
            room = (_ROOM[lane] - under_way) // (AT_ONCE_TO_ONE if lane == QUICK_LANE else 1)
            if room <= 0:
                return math.inf  # a trip that ends wakes the waiter
            if earliest[partition] <= now_ms():
                for name in due.claim(db, partition, lane, now_ms(), min(room, _CLAIMED_AT_ONCE), LEASE_MS):
                    self._start(Outbox(db, partition, name), lane)
        return min(earliest.values(), default=math.inf)

    def _start(self, outbox: Outbox, lane: str) -> None:
        db, holder, now = self._backend.db, secrets.token_hex(8), now_ms()
        webhook = webhooks.load(db, outbox.player_id, outbox.webhook_id)
        if webhook is None:
            outbox.purge()
        elif taken := outbox.take(now, holder, AT_ONCE_TO_ONE):
            wanted = [
                delivery
                for delivery in (taken.deliveries if self._is_in_good_standing(webhook.player_id) else ())
                if delivery.type == messages.TEST or not webhook.disabled_reason
            ]
            sending = self._send(webhook, messages.bodies(self._backend, wanted))
            replies = asyncio.run_coroutine_threadsafe(sending, self._loop)
            replies.add_done_callback(lambda _: self._waiter.wake())
            self._trips.append(_Trip(outbox, lane, holder, now, webhook, taken, replies))

    def _is_in_good_standing(self, player_id: str) -> bool:
        player = players.load(self._backend.db, player_id)
        if player is None or player.banned:
            return False
        return player.owner_id is None or self._is_in_good_standing(player.owner_id)

    async def _send(self, webhook: Webhook, bodies: dict[str, bytes]) -> dict[str, Reply]:
        sends = (self._sender.send(webhook.url, webhook.key, *message) for message in bodies.items())
        replies = dict(zip(bodies, await asyncio.gather(*sends), strict=True))
        for reply in replies.values():
            self._backend.meter.count("webhook_attempts", reply.attempt.outcome)
        return replies

    def _settle(self, trip: _Trip, replies: dict[str, Reply]) -> None:
        webhook = trip.webhook
        verdict = retries.judge(trip.taken, replies, webhook.disabled_reason, now_ms())
        if verdict.disabled_reason != webhook.disabled_reason:
            changed = replace(webhook, disabled_reason=verdict.disabled_reason)
            webhooks.change(
                self._backend.db,
                webhook.player_id,
                lambda stored: [changed if one.id == webhook.id else one for one in stored],
            )
        trip.outbox.release(now_ms(), trip.holder, verdict.round, verdict.is_healthy, verdict.pause_ms)


def deliver(backend: Backend) -> float:
    """A worker's duty. It returns only when the worker stops, as its requests outlast any one round."""
    with backend.bell.waiter(BELL) as waiter:
        courier = Courier(backend, waiter)
        while not waiter.dismissed:
            try:
                waiter.wait(courier.work())
            except StoreAway:
                time.sleep(0.25)  # the other duties say so
            except Exception:
                log.exception("A worker's duty failed", extra={"duty": "deliveries"})
                time.sleep(0.25)
        courier.stop()
    return math.inf
