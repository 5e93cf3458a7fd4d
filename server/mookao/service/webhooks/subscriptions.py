"""Makes, shows, changes, tests and deletes a player's webhooks."""

import secrets
from collections.abc import Callable

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.rules.times import write_optional_time, write_time
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.problems import Problem, invalid, not_found
from mookao.service.webhooks import messages, queueing
from mookao.service.webhooks.addresses import Refused, read_url
from mookao.service.webhooks.sending import show_secret
from mookao.store import players
from mookao.store.errors import PlayerBarred
from mookao.store.ids import make_id
from mookao.store.news import Notice
from mookao.store.players import Player
from mookao.store.webhooks import endpoints, listeners, outbox
from mookao.store.webhooks.endpoints import Webhook
from mookao.store.webhooks.outbox import Delivery, Outbox

WEBHOOKS_PER_HOUR = 100
CHANGES_PER_HOUR = 100
TESTS_PER_HOUR = 60
MAX_OLD_SECRETS = 5

_KEY_BYTES = 32
_ROOM_FOR_TESTS = 100  # beyond a full backlog, which is just when a test is wanted


def create(backend: Backend, player: Player, dedup_id: str, url: str, events: list[str]) -> Json:
    db, url = backend.db, _checked_url(backend, url)
    webhook_id = make_id(endpoints.KIND, dedup_id)
    key, partition = secrets.token_bytes(_KEY_BYTES), secrets.choice(db.partitions)
    new = Webhook(webhook_id, player.id, partition, url, list(dict.fromkeys(events)), key, now_ms())

    def add(stored: list[Webhook]) -> list[Webhook]:
        if any(one.id == webhook_id for one in stored):
            return stored
        limits.check_quota(backend, "webhooks", backend.config.max_webhooks, lambda: len(stored))
        return [*stored, new]

    limits.check_room(backend)
    add(endpoints.of_players(db, [player.id]))  # a refusal should cost nothing
    limits.spend(backend, "new webhooks", player.answerable_id, WEBHOOKS_PER_HOUR)
    # It is added before, in case of a crash, and after, in case its last webhook was just being deleted.
    listeners.add(db, player.id)
    [made] = [one for one in endpoints.change(db, player.id, add) if one.id == webhook_id]
    listeners.add(db, player.id)
    if players.is_barred(db, player.id):  # else whoever erases the player will see this webhook
        _delete(backend, player.id, lambda webhook: webhook.id == webhook_id)
        raise PlayerBarred
    return _show(backend, [made])[0] | {"secret": show_secret(key) if made.key == key else None}


def get(backend: Backend, player: Player, webhook_id: str) -> Json:
    return _show(backend, [_find(backend, player, webhook_id)])[0]


def list_own(backend: Backend, player: Player, cursor: str | None, limit: int) -> Json:
    by_place = {
        f"{one.created_at:013}:{one.id}": one for one in endpoints.of_players(backend.db, [player.id])
    }
    places = sorted(place for place in by_place if place > (cursor or ""))
    items = _show(backend, [by_place[place] for place in places[:limit]])
    return {"items": items, "next_cursor": places[limit - 1] if len(places) > limit else None}


def update(
    backend: Backend, player: Player, webhook_id: str, url: str | None = None, events: list[str] | None = None
) -> Json:
    new_url = url and _checked_url(backend, url)

    def edit(webhook: Webhook) -> None:
        if new_url:
            webhook.url, webhook.disabled_reason = new_url, None
        if events:
            webhook.events = list(dict.fromkeys(events))

    before = _find(backend, player, webhook_id)
    changed = _change(backend, player, webhook_id, edit)
    if (changed.url, changed.disabled_reason) != (before.url, before.disabled_reason):
        Outbox.of(backend.db, changed).start_afresh(now_ms())
        queueing.wake_dispatcher(backend)
    return _show(backend, [changed])[0]


def rotate_secret(backend: Backend, player: Player, webhook_id: str, overlap_seconds: int) -> Json:
    """Makes a new secret. All the old ones sign for a while too, as the last answer may have been lost."""
    new_key, now = secrets.token_bytes(_KEY_BYTES), now_ms()
    until = now + overlap_seconds * 1000

    def edit(webhook: Webhook) -> None:
        old = [(webhook.key, until), *((key, min(end, until)) for key, end in webhook.old_keys_at(now))]
        if overlap_seconds and len(old) > MAX_OLD_SECRETS:
            detail = (
                f"{MAX_OLD_SECRETS} old secrets are still signing. Wait, or end them with an overlap of 0."
            )
            raise Problem(409, "too_many_secrets", detail)
        webhook.key, webhook.old_keys = new_key, old if overlap_seconds else []

    _find(backend, player, webhook_id)
    return _show(backend, [_change(backend, player, webhook_id, edit)])[0] | {"secret": show_secret(new_key)}


def delete(backend: Backend, player: Player, webhook_id: str) -> None:
    doomed = _find(backend, player, webhook_id)
    _delete(backend, player.id, lambda webhook: webhook.id == doomed.id)


def forget_player(backend: Backend, player_id: str) -> None:
    _delete(backend, player_id, lambda _: True)


def send_test(backend: Backend, player: Player, webhook_id: str, dedup_id: str) -> Json:
    webhook, now = _find(backend, player, webhook_id), now_ms()
    limits.check_room(backend)
    limits.spend(backend, "test deliveries", player.answerable_id, TESTS_PER_HOUR)
    delivery = queueing.delivery_of(Notice(messages.TEST, {"webhook_id": webhook.id}, now, dedup_id))
    room = queueing.MAX_BACKLOG + _ROOM_FOR_TESTS
    Outbox.of(backend.db, webhook).add(now, [(delivery, room)], urgent=True)
    queueing.wake_dispatcher(backend)
    return _show_delivery(delivery)


def list_deliveries(
    backend: Backend, player: Player, webhook_id: str, cursor: str | None, limit: int
) -> Json:
    its_outbox = Outbox.of(backend.db, _find(backend, player, webhook_id))
    if cursor is not None and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 16):
        raise invalid("cursor: Must be the last page's next_cursor.")
    found = its_outbox.log(int(cursor) if cursor else None, limit + 1)
    return {
        "items": [_show_delivery(delivery) for _, delivery in found[:limit]],
        "next_cursor": str(found[limit - 1][0]) if len(found) > limit else None,
    }


def _checked_url(backend: Backend, url: str) -> str:
    try:
        # A name is looked up only when sending: here, a resolver that hangs would hold up a web process.
        read_url(url.strip(), backend.config.webhooks_allow_private)
    except Refused as error:
        errors = [{"field": "url", "detail": str(error)}]
        raise Problem(422, "invalid_request", f"url: {error}", errors=errors) from None
    return url.strip()


def _change(backend: Backend, player: Player, webhook_id: str, edit: Callable[[Webhook], None]) -> Webhook:
    limits.spend(backend, "webhook changes", player.answerable_id, CHANGES_PER_HOUR)
    return _found(endpoints.change_one(backend.db, player.id, webhook_id, edit), webhook_id)


def _find(backend: Backend, player: Player, webhook_id: str) -> Webhook:
    return _found(endpoints.load(backend.db, player.id, webhook_id), webhook_id)


def _found(webhook: Webhook | None, webhook_id: str) -> Webhook:
    if webhook is None:
        raise not_found("webhook of yours with the id", webhook_id)
    return webhook


def _delete(backend: Backend, player_id: str, is_doomed: Callable[[Webhook], bool]) -> None:
    db = backend.db
    doomed = list(filter(is_doomed, endpoints.of_players(db, [player_id])))
    if not doomed:
        return
    if not endpoints.change(db, player_id, lambda stored: [one for one in stored if not is_doomed(one)]):
        listeners.remove(db, player_id)
        if endpoints.of_players(db, [player_id]):  # one was made meanwhile
            listeners.add(db, player_id)
    for webhook in doomed:
        Outbox.of(db, webhook).purge()


def _show(backend: Backend, some: list[Webhook]) -> list[Json]:
    backlogs = outbox.backlogs(backend.db, [Outbox.of(backend.db, webhook) for webhook in some])
    return [
        {
            "id": webhook.id,
            "url": webhook.url,
            "events": webhook.events,
            "created_at": write_time(webhook.created_at),
            "disabled_reason": webhook.disabled_reason,
            "old_secret_expires_at": write_optional_time(
                max((until for _, until in webhook.old_keys_at(now_ms())), default=None)
            ),
            "pending": pending,
            "dropped": dropped,
        }
        for webhook, (pending, dropped) in zip(some, backlogs, strict=True)
    ]


def _show_delivery(delivery: Delivery) -> Json:
    return {
        "id": delivery.id,
        "type": delivery.type,
        "timestamp": write_time(delivery.at),
        "game_id": delivery.game_id,
        "status": delivery.status,
        "next_attempt_at": write_optional_time(delivery.next_attempt_at),
        "attempts": [
            {
                "at": write_time(attempt.at),
                "duration_ms": attempt.duration_ms,
                "outcome": attempt.outcome,
                "status_code": attempt.status_code,
            }
            for attempt in delivery.attempts
        ],
    }
