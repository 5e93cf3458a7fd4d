"""A game's events, by long poll or as server-sent events."""

from collections.abc import Iterator, Sequence
from functools import wraps
from typing import Any

from flask import Response, request
from msgspec import Raw

from mookao.api.games import examples
from mookao.api.games.schemas import EventPage
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint, View
from mookao.api.http.errors import EVENT_STREAM, problem_for, reconnect_later
from mookao.api.http.fields import Query, Text, about, query_number, query_wait
from mookao.api.http.responses import no_content
from mookao.json_values import Json
from mookao.service.games.events import follow_events, poll_events
from mookao.service.games.lookup import load_game
from mookao.service.problems import Problem, invalid
from mookao.store.errors import StoreError

blueprint = Blueprint(
    "events", "What happens in a game, for its seats and for spectators.", "/v1/games/<game_id>"
)

_MOST_ITEMS = 10_000
_MESSAGE = {
    "title": "StreamMessage",
    "description": "One message of the stream.",
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "data": {
            "type": "string",
            "contentMediaType": "application/json",
            "contentSchema": {"$ref": "#/components/schemas/Event"},
        },
    },
}
# OpenAPI 3.1 has no word for a stream. Generators take this for the whole body, and testers for each message.
_STREAM = {"anyOf": [{"type": "string", "description": "The whole stream."}, _MESSAGE]}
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


def log_page(items: Sequence[object], after: int, total: int) -> Json:
    last = after + len(items)
    return {"items": items, "next_cursor": str(last) if last < total else None}


@blueprint.get("/events")
@blueprint.access("public", errors=(429,), or_play_token=True)
@blueprint.arguments(EventsQuery(), location="query")
@blueprint.answers(200, EventPage, example={"items": examples.EVENTS, "next_cursor": None})
def list_events(query: Json, game_id: str) -> Json:
    """List a game's events

    With a token, `drew` and `swapped` have the cards of the caller's own seats.

    `turn` comes again for the same seat when it has drawn a card, when its clock is reset, after
    `clock_resumed`, or when a waiting seat resigns.
    """
    after, poll = read_after(query), context.long_poll(query["wait"])
    game, events = poll_events(context.backend(), _viewer_id(), game_id, after, query["limit"], poll)
    return log_page(events, after, game.version)


def _asking_to_reconnect(view: View) -> View:
    """Any status but 200 would close an EventSource for good, so a 503 is told as a stream that ends."""

    @wraps(view)
    def answer(**path: Any) -> Any:
        try:
            return view(**path)
        except (StoreError, Problem) as error:
            problem = problem_for(context.backend(), error)
            if problem.status != 503 or EVENT_STREAM not in request.headers.get("Accept", ""):
                raise
            return Response(reconnect_later(problem), mimetype=EVENT_STREAM)

    return answer


@blueprint.get("/events/stream")
@_asking_to_reconnect
@blueprint.doc(**{"x-parameters": [_LAST_EVENT_ID]})
@blueprint.access("public", errors=(429,), or_play_token=True)
@blueprint.arguments(StreamQuery(), location="query")
@blueprint.answers(
    200,
    _STREAM,
    "Unnamed messages, each an Event whose `id` is its seq; and a comment every 15 s.",
    also={204: (None, "The game is over, and there is no later event.")},
    content_type=EVENT_STREAM,
)
def stream_events(query: Json, game_id: str) -> Response:
    """Follow a game's events as server-sent events

    The stream closes after the game's last event, or when its token ends. With `Accept: text/event-stream`,
    as an EventSource sends it, a 503 comes instead as a stream that names its cause in a comment, sets
    `retry`, and ends, since a 503 would close an EventSource for good.

    Each event's `id` is its `seq`, and a comment comes every 15 s. A request to resume after the last event
    gets 204.
    """
    resume_from = request.headers.get("Last-Event-ID")
    after = _read_count(resume_from, "Last-Event-ID") if resume_from else query["after"]
    game = load_game(context.backend(), game_id)
    if game.is_over and after >= game.version:
        return no_content()
    batches = follow_events(context.backend(), _viewer_id(), game_id, after, context.long_poll(0))
    next(batches)  # if there is no place for it, say so while a status can still be sent
    response = Response(_messages(batches, after), headers={"X-Accel-Buffering": "no"}, mimetype=EVENT_STREAM)
    response.call_on_close(batches.close)
    return response


def _messages(batches: Iterator[list[Raw]], after: int) -> Iterator[bytes]:
    yield b": connected\n\n"
    for events in batches:
        messages = (b"id: %d\ndata: %b\n\n" % numbered for numbered in enumerate(events, after + 1))
        yield b"".join(messages) or b": still here\n\n"
        after += len(events)


def _viewer_id() -> str | None:
    viewer = context.viewer()
    return viewer.id if viewer else None


def _read_count(text: str, name: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 9):
        raise invalid(f"{name} must be a whole number of at most nine digits.")
    return int(text)
