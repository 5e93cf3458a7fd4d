"""Stores each player's webhooks, in one document. `outbox` has their deliveries."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from mookao.store.redis.commit import NEW, Commit, Reader
from mookao.store.redis.db import Db
from mookao.store.redis.retries import commit_with_retries

KIND = "w"


class Webhook(Struct, omit_defaults=True):
    id: str
    player_id: str
    partition: int  # where its outbox is
    url: str
    events: list[str]
    key: bytes  # signs its deliveries
    created_at: int
    disabled_reason: str | None = None
    old_keys: list[tuple[bytes, int]] = []  # those that were rotated out, each with when it stops signing

    def old_keys_at(self, now: int) -> list[tuple[bytes, int]]:
        return [(key, until) for key, until in self.old_keys if until > now]


_lists = Reader(list[Webhook])


def of_players(db: Db, player_ids: Iterable[str]) -> list[Webhook]:
    """Returns these players' webhooks, each one's oldest first."""
    found = _lists.get_many(db, [db.keys.webhooks(player_id) for player_id in player_ids])
    return [webhook for stored in found if stored for webhook in stored.value]


def load(db: Db, player_id: str, webhook_id: str) -> Webhook | None:
    return next((webhook for webhook in of_players(db, [player_id]) if webhook.id == webhook_id), None)


def change(db: Db, player_id: str, edit: Callable[[list[Webhook]], list[Webhook]]) -> list[Webhook]:
    """Replaces a player's webhooks by what `edit` makes of them, and returns that."""
    key = db.keys.webhooks(player_id)

    def attempt(commit: Commit) -> list[Webhook]:
        webhooks, revision = _lists.get(db, key) or ([], NEW)
        if edited := edit(webhooks):
            commit.put(key, revision, edited)
        else:
            commit.guard(key, revision)
            commit.remove("DEL", key)
        return edited

    return commit_with_retries(db, key, attempt)


def change_one(db: Db, player_id: str, webhook_id: str, edit: Callable[[Webhook], None]) -> Webhook | None:
    """Edits one webhook and returns it, or None if it has been deleted."""

    def edit_list(webhooks: list[Webhook]) -> list[Webhook]:
        for webhook in webhooks:
            if webhook.id == webhook_id:
                edit(webhook)
        return webhooks

    return next((webhook for webhook in change(db, player_id, edit_list) if webhook.id == webhook_id), None)
