"""Webhooks."""

from mookao.service.backend import Backend
from mookao.service.worker import Duty

DUTIES: list[Duty] = []


def forget_player(backend: Backend, player_id: str) -> None:
    pass


def pending_deliveries(backend: Backend) -> int:
    return 0


def announce(
    backend: Backend, event_id: str, event_type: str, data: dict[str, object], players: set[str]
) -> None:
    """Queue an event for the webhooks of these players. The same `event_id` again queues nothing new."""
