"""This route serves all of a player's games in one request."""

from typing import Any

import marshmallow as ma
from marshmallow import fields

from mookao.api.games import examples
from mookao.api.games.moves import MAX_TOKEN_LENGTH, SentMoveSchema
from mookao.api.games.schemas import FieldErrorSchema, HandSchema, reason, sometimes
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.body import problem_from
from mookao.api.http.fields import Answer, Bounded, Choice, Flag, Number, Request, Text, Whole, about
from mookao.json_values import Json
from mookao.service.games import moves, turns
from mookao.service.listening import MAX_WAIT_SECONDS
from mookao.service.problems import Problem

blueprint = Blueprint("turns", "One loop and one connection for any number of games.", "/v1/turns")

MAX_BATCH = 256
MAX_THINKING = 2048


class BatchMove(SentMoveSchema):
    game_id = Text(MAX_TOKEN_LENGTH, 0, required=True)
    usual_texts = ("game_id", "turn_token")


class BatchMoves(Bounded):
    """A malformed move becomes its own result, and spoils none of the others."""

    def __init__(self, item: type[BatchMove], **options: Any) -> None:
        super().__init__(fields.Nested(item), MAX_BATCH, **options)
        self._schema = item()

    def _deserialize(self, value: Any, attr: Any, data: Any, **_: Any) -> list[Any]:
        return list(map(self.read, self.check(value)))

    def read(self, item: Any) -> moves.SentMove | Problem:
        try:
            return moves.SentMove(**self._schema.load(item))
        except ma.ValidationError as error:
            return problem_from(error.messages)


def events_wanted(**options: Any) -> Choice:
    meaning = "Give each Hand its events: from its seat's last own turn move on, or from the start."
    return Choice(("none", "new", "all"), metadata=about(meaning), **options)


def finished_after(**options: Any) -> Text:
    meaning = "`now`, then the last `finished_cursor`: tell of ended games too."
    return Text(32_768, metadata=about(meaning), **options)


class TurnsRequest(Request):
    moves = BatchMoves(BatchMove, load_default=list, metadata=about("Each stands alone."))
    thinking = Bounded(
        fields.String(),
        MAX_THINKING,
        load_default=list,
        metadata=about("Tokens of turns not to hand out again."),
    )
    wait = Number(
        0, MAX_WAIT_SECONDS, load_default=0, metadata=about("Seconds to wait for something to hand out.")
    )
    limit = Whole(
        1, MAX_BATCH, load_default=64, metadata=about("The most turns, and ended games, to hand out.")
    )
    events = events_wanted(load_default="none")
    finished_after = finished_after(load_default=None)
    managed = Flag(load_default=False, metadata=about("For the caller's managed players too."))


class MoveResultSchema(Answer):
    status = fields.Integer(metadata=about("What the move would have got alone: 201, 200, or an error."))
    number = fields.Integer(metadata=sometimes("If it stands."))
    replayed = fields.Boolean(metadata=sometimes("If it stands."))
    code = fields.String(metadata=sometimes("If it was refused, as in a problem document."))
    detail = fields.String(metadata=sometimes("If it was refused."))
    reason = reason(optional=True)
    hand = fields.Nested(HandSchema, metadata=sometimes("With `stale_turn_token`."))
    errors = fields.List(fields.Nested(FieldErrorSchema), metadata=sometimes("With `invalid_request`."))


class TurnsSchema(Answer):
    results = fields.List(fields.Nested(MoveResultSchema), metadata=about("One for each move, in order."))
    turns = fields.List(
        fields.Nested(HandSchema), metadata=about("Where it is your turn, most urgent first.")
    )
    finished = fields.List(fields.Nested(HandSchema), metadata=about("Your seats in games that have ended."))
    finished_cursor = fields.String(allow_none=True)


@blueprint.post("")
@blueprint.access("player", errors=(429,), or_host=True, or_play_token=True, recalls_caller=True)
@blueprint.arguments(
    TurnsRequest(), required=False, example={"moves": [{"game_id": examples.GAME_ID, **examples.SENT_MOVE}]}
)
@blueprint.answers(200, TurnsSchema())
def take_turns(asked: Json) -> Json:
    """Make many moves, and get all your turns

    It waits only while there is nothing to hand out and no move has failed.
    A turn is offered until it is taken, so a bot that crashes loses nothing.
    With a host token, the turns are those of the seats that the club's host plays. With a play token for one
    game, they are those of that game and its rematches.

    `turns` and `finished` each stop once they pass 1 MB, so ask again for the rest. Your Hands in one ended
    game come together, unless they would take `finished` past 2 MB.
    """
    if asked["managed"]:
        context.refuse_play_token("play for managed players")
    poll = context.long_poll(asked.pop("wait"))
    return turns.take_turns(context.backend(), context.caller(), poll, turns.TurnsWanted(**asked))
