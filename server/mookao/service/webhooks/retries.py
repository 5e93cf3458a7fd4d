"""Decides what a receiver's replies mean for its deliveries, and for its webhook. It does no I/O."""

import random
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from mookao.service.webhooks.messages import TEST
from mookao.service.webhooks.sending import Reply
from mookao.store.webhooks.outbox import Batch, Delivery

_MINUTE, _HOUR = 60, 3600
RETRY_SECONDS = (1, 5, 30, 2 * _MINUTE, 10 * _MINUTE, 30 * _MINUTE, *(n * _HOUR for n in (2, 5, 10, 24, 36)))
DISABLED_REASONS = ("gone", "failing")

_JITTER = 0.1
_LONGEST_PAUSE_SECONDS = _HOUR
_BUSY_PAUSE_SECONDS = 1
_BUSY = (429, 502, 503, 504)
_GONE = 410
_SLOW_AFTER_MS = 5000
_DISABLE_AFTER_MS = 72 * _HOUR * 1000


class BatchOutcome(NamedTuple):
    batch: Batch
    is_healthy: bool | None  # None if nothing was sent
    pause_ms: int
    disabled_reason: str | None


def judge(taken: Batch, replies: Mapping[str, Reply], disabled_reason: str | None, now: int) -> BatchOutcome:
    """`replies` are by delivery id. A delivery with none was not to be sent, and is cancelled."""
    deliveries = [_after(delivery, replies.get(delivery.id), now) for delivery in taken.deliveries]
    attempts = [reply.attempt for reply in replies.values()]
    if not attempts:
        return BatchOutcome(Batch(deliveries, taken.failing_since), None, 0, disabled_reason)
    got_through = any(attempt.outcome == "delivered" for attempt in attempts)
    failing_since = None if got_through else taken.failing_since or now
    if any(attempt.status_code == _GONE for attempt in attempts):
        disabled_reason = "gone"
    elif got_through:
        disabled_reason = None
    elif failing_since and now - failing_since >= _DISABLE_AFTER_MS:
        disabled_reason = disabled_reason or "failing"
    is_healthy = got_through and all(attempt.duration_ms < _SLOW_AFTER_MS for attempt in attempts)
    pause_ms = max(map(_pause_ms, replies.values()))
    return BatchOutcome(Batch(deliveries, failing_since), is_healthy, pause_ms, disabled_reason)


def _after(delivery: Delivery, reply: Reply | None, now: int) -> Delivery:
    if reply is None:
        return replace(delivery, status="cancelled", next_attempt_at=None)
    retries = len(delivery.attempts)
    tried = replace(delivery, attempts=[*delivery.attempts, reply.attempt], next_attempt_at=None)
    if reply.attempt.outcome == "delivered":
        tried.status = "delivered"
    elif retries >= len(RETRY_SECONDS) or delivery.type == TEST or reply.attempt.status_code == _GONE:
        tried.status = "failed"
    else:
        back_off_ms = round(RETRY_SECONDS[retries] * 1000 * random.uniform(1, 1 + _JITTER))
        tried.next_attempt_at = now + max(back_off_ms, _pause_ms(reply))
    return tried


def _pause_ms(reply: Reply) -> int:
    if reply.attempt.outcome == "delivered":
        return 0
    usual = _BUSY_PAUSE_SECONDS if reply.attempt.status_code in _BUSY else 0
    return round(min(reply.retry_after or usual, _LONGEST_PAUSE_SECONDS) * 1000)
