"""Moves, one at a time."""

from typing import Any

import marshmallow as ma
from marshmallow import fields

from mookao.api import context, examples
from mookao.api.blueprint import Blueprint
from mookao.api.events import LogQuery, log_page, read_after
from mookao.api.fields import (
    Answer,
    Bounded,
    Flag,
    Query,
    Request,
    Text,
    Whole,
    about,
    one_of_so_far,
    query_flag,
)
from mookao.api.game_schemas import HandSchema, MovePage, reason
from mookao.api.games import MAX_SEATS
from mookao.rules.errors import InvalidInput, Json
from mookao.rules.move import MAX_CARD_LENGTH, MAX_CARDS, MOVE_TYPES, check_shape
from mookao.service import moves, records
from mookao.service.changes import load_game

blueprint = Blueprint("moves", "Making moves, one at a time.", "/v1/games/<game_id>/moves")

MAX_TOKEN_LENGTH = 200


class NewMove(Request):
    """For the docs: `check_shape` reads a move, here as it does offline."""

    type = one_of_so_far(MOVE_TYPES, required=True)  # open, so that a typed client can send a listed Move
    cards = Bounded(
        Text(MAX_CARD_LENGTH), MAX_CARDS, metadata=about("Bottom first, so the last ends on top.")
    )
    call = Flag(metadata=about("Say it with the play that leaves you one card."))
    demand = fields.String(metadata=about("Makao: a jack's rank, or an ace's suit."))
    moo = Flag(metadata=about("MooKao: let the top card's effect take place."))
    target = fields.Integer(metadata=about("The seat to swap with, or to catch."))


class _MoveField(fields.Nested):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Json:
        try:
            return check_shape(value)
        except InvalidInput as error:
            raise ma.ValidationError(str(error)) from None


class Submission(Request):
    move = _MoveField(NewMove, required=True)
    turn_token = Text(
        MAX_TOKEN_LENGTH, 0, metadata=about("From your Hand. `call`, `catch` and `resign` need none.")
    )
    seat = Whole(
        0, MAX_SEATS - 1, metadata=about("Which of your seats, if you hold several and send no token.")
    )


class MoveQuery(Query):
    dry_run = query_flag("Only judge the move, and say what may be added to it.")


class MoveMadeSchema(Answer):
    number = fields.Integer()
    replayed = fields.Boolean(metadata=about("It had been made before, and was not made again."))
    hand = fields.Nested(HandSchema, metadata=about("The mover's Hand as it is now."))


class DryRunSchema(Answer):
    legal = fields.Boolean()
    reason = reason(allow_none=True)
    detail = fields.String(allow_none=True)
    next_cards = fields.List(fields.String(), metadata=about("Cards that may follow those sent."))
    demands = fields.List(fields.String(), metadata=about("What these cards may demand."))
    targets = fields.List(fields.Integer(), metadata=about("Whom these cards may swap with."))


@blueprint.post("")
@blueprint.access("player", errors=(409,), idempotent=True)
@blueprint.arguments(Submission(), example=examples.SUBMISSION)
@blueprint.arguments(MoveQuery(), location="query")
@blueprint.answers(
    201,
    MoveMadeSchema(),
    "The move is stored.",
    also={
        200: (
            {"anyOf": [MoveMadeSchema(), DryRunSchema()]},
            "The move was sent before; or a dry run's verdict.",
        )
    },
)
def make_move(sent: Json, query: Json, game_id: str) -> tuple[Json, int]:
    """Make a move

    Sending the same token and move again is always safe: it is answered, and not made twice.
    An illegal move changes nothing, and its token stays good.
    """
    submission = moves.Submission(game_id, **sent)
    if query["dry_run"]:
        return moves.dry_run(context.backend(), context.player(), submission), 200
    made = moves.make_move(context.backend(), context.player(), submission)
    return made, 200 if made["replayed"] else 201


@blueprint.get("")
@blueprint.access("public")
@blueprint.arguments(LogQuery(), location="query")
@blueprint.answers(200, MovePage, example={"items": examples.MOVES, "next_cursor": None})
def list_moves(query: Json, game_id: str) -> Json:
    """List the moves so far"""
    backend, after = context.backend(), read_after(query)
    game = load_game(backend, game_id)
    return log_page(records.moves_after(backend, game, after, query["limit"]), after, game.moves)
