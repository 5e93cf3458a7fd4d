"""A game's events, by long poll or as server-sent events."""

from collections.abc import Iterator

from flask import Response, request

from mookao.api import context, examples
from mookao.api.blueprint import Blueprint, no_content
from mookao.api.fields import Query, Text, about, query_number, query_wait
from mookao.api.game_schemas import EventPage
from mookao.rules.errors import Json
from mookao.service import watching
from mookao.service.changes import load_game
from mookao.service.problems import invalid

blueprint = Blueprint(
    "events", "What happens in a game, for its seats and for spectators.", "/v1/games/<game_id>"
)

_MOST_ITEMS = 10_000
_MESSAGE = {
    "description": "One message of the stream.",
    "properties": {
        "id": {"type": "string"},
        "data": {
            "type": "string",
            "contentMediaType": "application/json",
            "contentSchema": {"$ref": "#/components/schemas/Event"},
        },
    },
}
_LAST_EVENT_ID = {
    "name": "Last-Event-ID",
    "in": "header",
    "description": "Resume after this seq. It overrides `after`.",
    "schema": {"type": "string", "pattern": "^[0-9]{0,9}$"},
}


class StreamQuery(Query):
    after = query_number(0, 999_999_999, 0, "Start after this one.")


class LogQuery(StreamQuery):
    limit = query_number(1, _MOST_ITEMS, _MOST_ITEMS, "The most items to return.")
    cursor = Text(200, metadata=about("The last page's `next_cursor`. It overrides `after`."))


class EventsQuery(LogQuery):
    wait = query_wait("there is an event, or the game is over")


def read_after(query: Json) -> int:
    return _read_count(query["cursor"], "cursor") if "cursor" in query else int(query["after"])


def log_page(items: list[Json], after: int, total: int) -> Json:
    last = after + len(items)
    return {"items": items, "next_cursor": str(last) if last < total else None}


@blueprint.get("/events")
@blueprint.access("public", errors=(429,))
@blueprint.arguments(EventsQuery(), location="query")
@blueprint.answers(200, EventPage, example={"items": examples.EVENTS, "next_cursor": None})
def list_events(query: Json, game_id: str) -> Json:
    """List a game's events

    With a token, `drew` and `swapped` have the cards of the caller's own seats.
    """
    after, patience = read_after(query), context.patience(query["wait"])
    game, events = watching.poll_events(
        context.backend(), _viewer_id(), game_id, after, query["limit"], patience
    )
    return log_page(events, after, game.version)


@blueprint.get("/events/stream")
@blueprint.doc(**{"x-parameters": [_LAST_EVENT_ID]})
@blueprint.access("public", errors=(429,))
@blueprint.arguments(StreamQuery(), location="query")
@blueprint.answers(
    200,
    _MESSAGE,
    "Unnamed messages, each an Event whose `id` is its seq; and a comment every 15 s.",
    also={204: (None, "The game is over, and there is no later event.")},
    content_type="text/event-stream",
)
def stream_events(query: Json, game_id: str) -> Response:
    """Follow a game's events as server-sent events

    The stream closes after the game's last event.
    """
    resume_from = request.headers.get("Last-Event-ID")
    after = _read_count(resume_from, "Last-Event-ID") if resume_from else query["after"]
    game = load_game(context.backend(), game_id)
    if game.is_over and after >= game.version:
        return no_content()
    batches = watching.stream_events(context.backend(), _viewer_id(), game_id, after, context.patience(0))
    next(batches)  # if there is no place for it, say so while a status can still be sent
    response = Response(_messages(batches), headers={"X-Accel-Buffering": "no"}, mimetype="text/event-stream")
    response.call_on_close(batches.close)
    return response


def _messages(batches: Iterator[list[Json]]) -> Iterator[bytes]:
    yield b": connected\n\n"
    for events in batches:
        messages = (b"id: %d\ndata: %b\n\n" % (event["seq"], context.encode_json(event)) for event in events)
        yield b"".join(messages) or b": still here\n\n"


def _viewer_id() -> str | None:
    viewer = context.viewer()
    return viewer.id if viewer else None


def _read_count(text: str, name: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 9):
        raise invalid(f"{name} must be a whole number of at most nine digits.")
    return int(text)
