"""Puts a delivery for each notice in every outbox that wants it. Doing that twice adds nothing."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from mookao.clock import now_ms
from mookao.json_values import encode_json
from mookao.service.backend import Backend
from mookao.service.notices import SOON_STALE
from mookao.store.games.logs import Span
from mookao.store.games.notices import notices_of
from mookao.store.ids import make_id
from mookao.store.keys import Audience, Stream
from mookao.store.news import Notice
from mookao.store.redis import pubsub, queues
from mookao.store.webhooks import endpoints, listeners
from mookao.store.webhooks.outbox import Delivery, Outbox

OUTBOXES_TOPIC = "outboxes"
MAX_BACKLOG = 10_000
# Turns and changes are many and soon stale, so they must not crowd out the results.
MAX_BACKLOG_FOR_TURNS = 5_000

_NOTICES_AT_ONCE = 64
_DELIVERIES_AT_ONCE = 500
# The game commit wakes no worker for a notice: it doesn't know whether it wrote one.
_POLL_SECONDS = 0.1


def message_id_of(notice: Notice) -> str:
    return make_id("msg", notice.id)


def delivery_of(notice: Notice) -> Delivery:
    if "seq" in notice.data:
        return Delivery(
            message_id_of(notice), notice.event, notice.at, notice.data["game_id"], notice.data["seq"]
        )
    return Delivery(message_id_of(notice), notice.event, notice.at, data=encode_json(notice.data))


def read_notices(backend: Backend) -> float:
    """This job of the worker turns the notices that games' commits leave into deliveries."""
    stream = queues.Queue(backend.db, Stream.NOTICES)
    items = stream.take(_NOTICES_AT_ONCE)
    if not items:
        return _POLL_SECONDS if listeners.are_there_any(backend.db) else math.inf
    spans = [span for item in items for span in listeners.read_spans(item.content)]
    queue(backend, _notices_in(backend, spans))
    stream.finish(items)
    return 0


def follow_partitions(backend: Backend) -> float:
    listeners.copy_to_new_partitions(backend.db)
    return math.inf


def wake_dispatcher(backend: Backend) -> None:
    pubsub.publish(backend.db, Audience.WORKERS, OUTBOXES_TOPIC)


def _notices_in(backend: Backend, spans: list[Span]) -> Iterator[Notice]:
    loaded = backend.games.load_many({game_id for game_id, _, _ in spans})
    spans = [span for span in spans if span[0] in loaded]
    # An event that is newer than the game as it was loaded has a span of its own.
    logs = backend.games.read_events(
        [(game_id, first or 1, min(last, loaded[game_id].version)) for game_id, first, last in spans]
    )
    for (game_id, first, _), log in zip(spans, logs, strict=True):
        yield from notices_of(loaded[game_id], first, log)


def queue(backend: Backend, notices: Iterable[Notice]) -> None:
    by_player: dict[str, list[Delivery]] = defaultdict(list)
    for notice in notices:
        delivery = delivery_of(notice)
        for player_id in notice.players:
            by_player[player_id].append(delivery)
    has_queued = False
    for webhook in endpoints.of_players(backend.db, by_player):
        wanted = [
            (delivery, MAX_BACKLOG_FOR_TURNS if delivery.type in SOON_STALE else MAX_BACKLOG)
            for delivery in by_player[webhook.player_id]
            if delivery.type in webhook.events and not webhook.disabled_reason
        ]
        for start in range(0, len(wanted), _DELIVERIES_AT_ONCE):
            Outbox.of(backend.db, webhook).add(now_ms(), wanted[start : start + _DELIVERIES_AT_ONCE])
            has_queued = True
    if has_queued:
        wake_dispatcher(backend)
