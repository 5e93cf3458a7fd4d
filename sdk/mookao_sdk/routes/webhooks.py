"""Being told when something happens."""

from collections.abc import Iterator, Sequence
from typing import cast

from mookao_sdk.routes.base import Routes, segment
from mookao_sdk.types import Delivery, Webhook, WebhookWithSecret


class WebhookRoutes(Routes):
    def create_webhook(
        self, url: str, events: Sequence[str], *, idempotency_key: str | None = None
    ) -> WebhookWithSecret:
        """Creates a webhook. Keep its `secret`: the server can't show it again."""
        made: WebhookWithSecret = self._create(
            "/v1/webhooks", {"url": url, "events": events}, idempotency_key
        )
        if made["secret"] or idempotency_key is not None:
            return made
        # The one answer that held the secret was lost.
        self.delete_webhook(made["id"])
        return self.create_webhook(url, events)

    def list_webhooks(self, *, page_size: int | None = None) -> Iterator[Webhook]:
        return self._items("/v1/webhooks", limit=page_size)

    def get_webhook(self, webhook_id: str) -> Webhook:
        return cast(Webhook, self._request("GET", _path(webhook_id)))

    def update_webhook(
        self, webhook_id: str, *, url: str | None = None, events: Sequence[str] | None = None
    ) -> Webhook:
        """Setting `url` also enables one that was disabled."""
        return cast(Webhook, self._request("PATCH", _path(webhook_id), {"url": url, "events": events}))

    def rotate_webhook_secret(
        self, webhook_id: str, *, overlap_seconds: int | None = None
    ) -> WebhookWithSecret:
        """Keep the new `secret`. The old one signs too for a day, or for `overlap_seconds`."""
        # No Idempotency-Key: a repeated answer would have no secret, while a repeated request makes one.
        rotation = {"overlap_seconds": overlap_seconds}
        return cast(WebhookWithSecret, self._request("POST", f"{_path(webhook_id)}/secret", rotation))

    def delete_webhook(self, webhook_id: str) -> None:
        self._request("DELETE", _path(webhook_id), done_if=(404,))

    def list_deliveries(self, webhook_id: str, *, page_size: int | None = None) -> Iterator[Delivery]:
        """Lists a webhook's deliveries, newest first."""
        return self._items(f"{_path(webhook_id)}/deliveries", limit=page_size)

    def send_test_delivery(self, webhook_id: str) -> Delivery:
        """Queues a test delivery. `list_deliveries` then says how it went."""
        return cast(Delivery, self._create(f"{_path(webhook_id)}/test", {}))


def _path(webhook_id: str) -> str:
    return f"/v1/webhooks/{segment(webhook_id)}"
