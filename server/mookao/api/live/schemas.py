"""The messages of a live connection."""

from typing import Any

import marshmallow as ma
from marshmallow import fields, validate

from mookao.api.games.schemas import (
    STATUSES,
    EventSchema,
    HandSchema,
    ProblemSchema,
    ResultSchema,
    SeatSchema,
    TableSchema,
    sometimes,
)
from mookao.api.games.turns import (
    MAX_BATCH,
    BatchMove,
    BatchMoves,
    MoveResultSchema,
    events_wanted,
    finished_after,
)
from mookao.api.http.fields import Answer, Flag, Request, Text, Whole, about, one_of_so_far
from mookao.api.notices import notice_data
from mookao.json_values import Json, quote
from mookao.service.notices import EVENTS

MAX_TOPIC_LENGTH = 100
_MAX_ID_LENGTH = 200


def _type(name: str) -> fields.String:
    return fields.String(required=True, validate=validate.OneOf([name]))


def _topic() -> Text:
    topics = "`turns`, `me`, `lobby`, `game:ID`, `tournament:ID`, `pool:ID`, `club:ID` or `ladder:ID`."
    return Text(MAX_TOPIC_LENGTH, required=True, metadata=about(topics))


class RequestId(fields.Field[str | int]):
    def __init__(self, **metadata: Any) -> None:
        kinds = [{"type": "string", "maxLength": _MAX_ID_LENGTH}, {"type": "integer"}]
        super().__init__(required=True, metadata=about("Your own, for the answer.", anyOf=kinds, **metadata))

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> str | int:
        if not is_request_id(value):
            raise ma.ValidationError(
                f"Must be a whole number or up to {_MAX_ID_LENGTH} characters, not {quote(value)}."
            )
        return value  # type: ignore[no-any-return]


def is_request_id(value: object) -> bool:
    return type(value) is int or (type(value) is str and len(value) <= _MAX_ID_LENGTH)


class LiveHello(Request):
    type = _type("hello")
    token = Text(8192, metadata=about("A spectator sends none."))
    act_as = Text(64, metadata=about("As the `Act-As` header."))
    managed = Flag(
        load_default=False, metadata=about("`turns`, `me` and moves are the managed players' too.")
    )


class LiveFollow(Request):
    type = _type("follow")
    topic = _topic()
    after = Whole(0, 999_999_999, metadata=about("For a game: start after this seq."))
    state = Flag(metadata=about("For a game: send its `state` with its events."))
    events = events_wanted()
    finished_after = finished_after()


class LiveUnfollow(Request):
    type = _type("unfollow")
    topic = _topic()


_MOVES = BatchMoves(BatchMove, required=True, metadata=about("Each stands alone."))


class LiveMoves(Request):
    type = _type("moves")
    id = RequestId()
    moves = _MOVES

    def load(self, data: Any, **options: Any) -> Any:
        """Nearly every message is one of these, so a sound one is spared marshmallow, as its moves are."""
        moves, is_sound = data.get("moves"), data.keys() == self.fields.keys() and is_request_id(data["id"])
        if is_sound and type(moves) is list and len(moves) <= MAX_BATCH and not self.has_own_hooks:
            return data | {"moves": list(map(_MOVES.read, moves))}
        return super().load(data, **options)


class LivePing(Request):
    type = _type("ping")


class LiveReady(Answer):
    type = _type("ready")


class LiveFollowing(Answer):
    type = _type("following")
    topic = fields.String()
    finished_cursor = fields.String(metadata=sometimes("For `turns` with `finished_after`."))


class LiveTurns(Answer):
    type = _type("turns")
    turns = fields.List(fields.Nested(HandSchema))


class LiveFinished(Answer):
    type = _type("finished")
    finished = fields.List(fields.Nested(HandSchema), metadata=about("Your seats in games that have ended."))
    finished_cursor = fields.String()


class LiveGameState(Answer):
    status = one_of_so_far(STATUSES)
    version = fields.Integer()
    seats = fields.List(fields.Nested(SeatSchema))
    table = fields.Nested(TableSchema, allow_none=True)
    result = fields.Nested(ResultSchema, allow_none=True)
    hands = fields.List(fields.Nested(HandSchema), metadata=about("One for each of your seats."))


class LiveEvents(Answer):
    type = _type("events")
    game_id = fields.String()
    events = fields.List(fields.Nested(EventSchema))
    state = fields.Nested(LiveGameState, metadata=sometimes("If it was asked for, once you are up to date."))


class LiveNotice(Answer):
    type = _type("notice")
    topic = fields.String()
    event = one_of_so_far(EVENTS)
    data = notice_data("event", EVENTS)


class LiveResults(Answer):
    type = _type("results")
    id = RequestId()
    results = fields.List(fields.Nested(MoveResultSchema), metadata=about("One for each move, in order."))


class LivePong(Answer):
    type = _type("pong")


class LiveProblem(ProblemSchema):
    type = _type("problem")
    topic = fields.String(metadata=sometimes("The topic that is refused, or has ended."))
    id = RequestId(optional=True)
    retry_after = fields.Integer(metadata=sometimes("Seconds to wait."))


REQUESTS: dict[str, ma.Schema] = {
    "hello": LiveHello(),
    "follow": LiveFollow(),
    "unfollow": LiveUnfollow(),
    "moves": LiveMoves(),
    "ping": LivePing(),
}
MESSAGES = (
    LiveReady,
    LiveFollowing,
    LiveTurns,
    LiveFinished,
    LiveEvents,
    LiveNotice,
    LiveResults,
    LivePong,
    LiveProblem,
)
UNIONS: dict[str, Json] = {
    "LiveRequest": {"description": "What a client sends on `/v1/live`.", "oneOf": list(REQUESTS.values())},
    "LiveMessage": {"description": "What `/v1/live` sends. More may be added.", "oneOf": list(MESSAGES)},
}
