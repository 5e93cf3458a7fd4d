"""Webhooks and their deliveries."""

from typing import TypedDict


class Webhook(TypedDict):
    id: str
    url: str
    events: list[str]
    created_at: str
    disabled_reason: str | None
    old_secret_expires_at: str | None
    pending: int
    dropped: int


class WebhookWithSecret(Webhook):
    secret: str | None  # None only when you repeat an `idempotency_key` of your own


class DeliveryAttempt(TypedDict):
    at: str
    duration_ms: int
    outcome: str
    status_code: int | None


class Delivery(TypedDict):
    id: str
    type: str
    timestamp: str
    game_id: str | None
    status: str  # pending, delivered, failed or cancelled
    next_attempt_at: str | None
    attempts: list[DeliveryAttempt]
