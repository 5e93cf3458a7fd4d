"""This job of the worker empties outboxes. Its own thread talks to Redis, and a second one to receivers."""

import asyncio
import logging
import math
import secrets
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.players import auth
from mookao.service.problems import Problem
from mookao.service.webhooks import messages, retries
from mookao.service.webhooks.queueing import OUTBOXES_TOPIC
from mookao.service.webhooks.sending import Reply, Sender
from mookao.service.worker import repeat_until_stopped
from mookao.store import players
from mookao.store.keys import Schedule
from mookao.store.redis import schedules
from mookao.store.redis.pubsub import Waiter
from mookao.store.webhooks import endpoints
from mookao.store.webhooks.endpoints import Webhook
from mookao.store.webhooks.outbox import LEASE_MS, Batch, Outbox

AT_ONCE_TO_ONE = 8
# Attempts under way in one worker. Together they stay well below the usual limit of 1,024 open files.
_ROOM = {Schedule.OUTBOXES: 512, Schedule.SLOW_OUTBOXES: 128}
_CLAIMED_AT_ONCE = 16
_RENEW_AFTER_MS = LEASE_MS // 4
_GRACE_SECONDS = 1.0

log = logging.getLogger(__name__)


@dataclass
class _InFlight:
    """Holds one batch from one outbox, while its requests are under way."""

    outbox: Outbox
    schedule: Schedule
    holder: str
    renewed_at: int
    webhook: Webhook
    taken: Batch
    replies: Future[dict[str, Reply]]


class Dispatcher:
    def __init__(self, backend: Backend, waiter: Waiter) -> None:
        self._backend = backend
        self._waiter = waiter
        self._sender = Sender(backend.config.webhooks_allow_private)
        self._in_flight: list[_InFlight] = []
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="receivers", daemon=True).start()

    def work(self) -> float:
        """Returns the seconds until there is more to do, unless the waiter is woken first."""
        self._check_in_flight()
        next_at = min(self._start_due(schedule) for schedule in _ROOM)
        return min(next_at - now_ms(), _RENEW_AFTER_MS) / 1000

    def stop(self) -> None:
        """Waits a moment for the requests under way. The rest are sent again when their lease ends."""
        wait([sent.replies for sent in self._in_flight], _GRACE_SECONDS)
        self._check_in_flight()

    def _check_in_flight(self) -> None:
        for sent in list(self._in_flight):
            if sent.replies.done():
                if error := sent.replies.exception():
                    log.error("Sending a webhook failed", exc_info=error)
                else:
                    self._settle(sent, sent.replies.result())
                self._in_flight.remove(sent)
            elif (now := now_ms()) - sent.renewed_at >= _RENEW_AFTER_MS:
                sent.outbox.renew(now, sent.holder)
                sent.renewed_at = now

    def _start_due(self, schedule: Schedule) -> float:
        """Returns when the schedule next needs looking at."""
        db = self._backend.db
        earliest = schedules.next_due(db, schedule)
        for partition in sorted(earliest, key=earliest.__getitem__):
            under_way = sum(
                len(sent.taken.deliveries) for sent in self._in_flight if sent.schedule == schedule
            )
            room = (_ROOM[schedule] - under_way) // (AT_ONCE_TO_ONE if schedule == Schedule.OUTBOXES else 1)
            if room <= 0:
                return math.inf  # a batch that ends wakes the waiter
            if earliest[partition] <= now_ms():
                for name in schedules.claim(
                    db, partition, schedule, now_ms(), min(room, _CLAIMED_AT_ONCE), LEASE_MS
                ):
                    self._start(Outbox(db, partition, name), schedule)
        return min(earliest.values(), default=math.inf)

    def _start(self, outbox: Outbox, schedule: Schedule) -> None:
        db, holder, now = self._backend.db, secrets.token_hex(8), now_ms()
        webhook = endpoints.load(db, outbox.player_id, outbox.webhook_id)
        if webhook is None:
            outbox.purge()
        elif taken := outbox.take(now, holder, AT_ONCE_TO_ONE):
            wanted = [
                delivery
                for delivery in (taken.deliveries if self._is_in_good_standing(webhook.player_id) else ())
                if delivery.type == messages.TEST
                or (delivery.type in webhook.events and not webhook.disabled_reason)
            ]
            sending = self._send(webhook, messages.bodies(self._backend, wanted))
            replies = asyncio.run_coroutine_threadsafe(sending, self._loop)
            replies.add_done_callback(lambda _: self._waiter.wake())
            self._in_flight.append(_InFlight(outbox, schedule, holder, now, webhook, taken, replies))

    def _is_in_good_standing(self, player_id: str) -> bool:
        player = players.load(self._backend.db, player_id)
        with suppress(Problem):
            return bool(player and auth.check_standing(self._backend, player))
        return False

    async def _send(self, webhook: Webhook, bodies: dict[str, bytes]) -> dict[str, Reply]:
        keys = [webhook.key, *(key for key, _ in webhook.old_keys_at(now_ms()))]
        sends = (self._sender.send(webhook.url, keys, *message) for message in bodies.items())
        replies = dict(zip(bodies, await asyncio.gather(*sends), strict=True))
        for reply in replies.values():
            self._backend.meter.count("webhook_attempts", reply.attempt.outcome)
        return replies

    def _settle(self, sent: _InFlight, replies: dict[str, Reply]) -> None:
        webhook = sent.webhook
        outcome = retries.judge(sent.taken, replies, webhook.disabled_reason, now_ms())

        def note_outcome(stored: Webhook) -> None:
            if stored.url == webhook.url:  # else it was about a receiver that has been replaced
                stored.disabled_reason = outcome.disabled_reason

        if outcome.disabled_reason != webhook.disabled_reason:
            endpoints.change_one(self._backend.db, webhook.player_id, webhook.id, note_outcome)
        sent.outbox.release(now_ms(), sent.holder, outcome.batch, outcome.is_healthy, outcome.pause_ms)


def deliver(backend: Backend) -> float:
    """Sends deliveries until the worker stops, since a request may outlast any one round of a job."""
    with backend.subscriber.waiter(OUTBOXES_TOPIC) as waiter:
        dispatcher = Dispatcher(backend, waiter)
        repeat_until_stopped(waiter, "deliveries", dispatcher.work)
        dispatcher.stop()
    return math.inf
