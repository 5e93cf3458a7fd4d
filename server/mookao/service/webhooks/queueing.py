"""Puts a delivery for each event in every outbox that wants it. Doing that twice adds nothing."""

import math
from collections import defaultdict
from collections.abc import Iterable

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.service.backend import Backend
from mookao.service.webhooks import messages
from mookao.store import players
from mookao.store.keys import Audience, Stream
from mookao.store.redis import pubsub, queues
from mookao.store.webhooks import endpoints, listeners
from mookao.store.webhooks.listeners import listeners_to
from mookao.store.webhooks.outbox import Delivery, Outbox

OUTBOXES_TOPIC = "outboxes"
MAX_BACKLOG = 10_000
# Turns are many and soon stale, so they must not crowd out the results.
MAX_BACKLOG_FOR_TURNS = 5_000

_NOTICES_AT_ONCE = 64
_DELIVERIES_AT_ONCE = 500
# The game commit wakes no worker for a notice: it doesn't know whether it wrote one.
_POLL_SECONDS = 0.1


def announce(backend: Backend, event_id: str, event_type: str, data: Json, player_ids: set[str]) -> None:
    """Queues an event for the webhooks of these players and their owners. `event_id` makes it repeatable."""
    delivery = messages.about_other(event_id, event_type, now_ms(), data)
    owners = {one.owner_id for one in players.load_many(backend.db, player_ids).values() if one.owner_id}
    _queue(backend, [(delivery, player_ids | owners)])


def read_notices(backend: Backend) -> float:
    """This job of the worker turns the notices that games' commits leave into deliveries."""
    queue = queues.Queue(backend.db, Stream.NOTICES)
    items = queue.take(_NOTICES_AT_ONCE)
    if not items:
        return _POLL_SECONDS if listeners.are_there_any(backend.db) else math.inf
    notices = [notice for item in items for notice in listeners.read_notices(item.content)]
    _queue(backend, _news(backend, notices))
    queue.finish(items)
    return 0


def follow_partitions(backend: Backend) -> float:
    listeners.copy_to_new_partitions(backend.db)
    return math.inf


def wake_dispatcher(backend: Backend) -> None:
    pubsub.publish(backend.db, Audience.WORKERS, OUTBOXES_TOPIC)


def _news(backend: Backend, notices: list[listeners.Notice]) -> list[tuple[Delivery, set[str]]]:
    loaded = backend.games.load_many({game_id for game_id, _, _ in notices})
    notices = [notice for notice in notices if notice[0] in loaded]
    news = []
    for (game_id, first, _), log in zip(notices, backend.games.read_events(notices), strict=True):
        game = loaded[game_id]
        audience = listeners_to(game)
        # An event that is newer than the game as it was loaded has a notice of its own.
        for seq, logged in zip(range(first, game.version + 1), log, strict=False):
            if delivery := messages.about_game(game, seq, logged):
                news.append((delivery, audience))
    return news


def _queue(backend: Backend, news: Iterable[tuple[Delivery, set[str]]]) -> None:
    by_player: dict[str, list[Delivery]] = defaultdict(list)
    for delivery, audience in news:
        for player_id in audience:
            by_player[player_id].append(delivery)
    has_queued = False
    for webhook in endpoints.of_players(backend.db, by_player):
        wanted = [
            (delivery, MAX_BACKLOG_FOR_TURNS if delivery.type == messages.TURN_STARTED else MAX_BACKLOG)
            for delivery in by_player[webhook.player_id]
            if delivery.type in webhook.events and not webhook.disabled_reason
        ]
        for start in range(0, len(wanted), _DELIVERIES_AT_ONCE):
            Outbox.of(backend.db, webhook).add(now_ms(), wanted[start : start + _DELIVERIES_AT_ONCE])
            has_queued = True
    if has_queued:
        wake_dispatcher(backend)
