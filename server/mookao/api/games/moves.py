"""Moves, one at a time, and taking a seat back from its stand-in."""

from contextlib import suppress
from typing import Any

import marshmallow as ma
from marshmallow import fields

from mookao.api.games import examples
from mookao.api.games.events import LogQuery, log_page, read_after
from mookao.api.games.schemas import HandSchema, MovePage, reason
from mookao.api.games.seats import seat_number
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.derived import request_fields
from mookao.api.http.fields import (
    Answer,
    Flag,
    Query,
    Request,
    Text,
    Whole,
    about,
    one_of_so_far,
    query_flag,
)
from mookao.json_values import Json
from mookao.rules.errors import InvalidInput
from mookao.rules.move import MOVE_TYPES, Move, check_shape
from mookao.rules.registry import MAX_SEATS
from mookao.service.games import moves, records, stand_ins
from mookao.service.games.lookup import load_game

blueprint = Blueprint("moves", "Making moves, one at a time.", "/v1/games/<game_id>")

MAX_TOKEN_LENGTH = 200


class _WithoutFalse(Request):
    @ma.pre_load
    def _drop_false(self, data: Json, **_: Any) -> Json:
        """In a move, false is the same as leaving a field out."""
        return {name: value for name, value in data.items() if value is not False or name not in self.fields}


# The type is an open enum, so that a typed client can send a Move that was listed.
NewMove = _WithoutFalse.from_dict(
    request_fields(Move, defaults=False) | {"type": one_of_so_far(MOVE_TYPES, required=True)}, name="NewMove"
)


class _MoveField(fields.Nested):
    """The rules' own check reads a move, so that a bot is told the same as it is told offline.

    NewMove documents it, and a test checks that the two agree.
    """

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Json:
        try:
            return check_shape(value)
        except InvalidInput as error:
            raise ma.ValidationError(str(error)) from None


class SentMoveSchema(Request):
    move = _MoveField(NewMove, required=True)
    turn_token = Text(
        MAX_TOKEN_LENGTH, 0, metadata=about("From your Hand. `call`, `catch` and `resign` need none.")
    )
    seat = Whole(
        0, MAX_SEATS - 1, metadata=about("Which of your seats, if you hold several and send no token.")
    )
    fallback = Flag(
        metadata=about("Your bot failed, and this move stands in for its own. It is counted as a fault.")
    )
    usual_texts: tuple[str, ...] = ("turn_token",)

    def load(self, data: Any, **options: Any) -> Any:
        """Reads a sound move with just the usual fields by itself, since marshmallow is slow."""
        if self._is_usual(data):
            with suppress(InvalidInput):
                return data | {"move": check_shape(data["move"])}
        return super().load(data, **options)

    def _is_usual(self, data: Any) -> bool:
        if type(data) is not dict or len(data) != len(self.usual_texts) + 1 or self.has_own_hooks:
            return False
        for name in self.usual_texts:
            text = data.get(name)
            if type(text) is not str or len(text) > MAX_TOKEN_LENGTH or not text.isprintable():
                return False
        return "move" in data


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
    fitting_cards = fields.List(
        fields.String(),
        metadata=about("If the cards are refused: all that would do in the last one's place, held or not."),
    )
    demands = fields.List(fields.String(), metadata=about("What these cards may demand."))
    targets = fields.List(fields.Integer(), metadata=about("Whom these cards may swap with."))


@blueprint.post("/moves")
@blueprint.access("player", errors=(409,), idempotent=True, or_play_token=True)
@blueprint.arguments(SentMoveSchema(), example=examples.SENT_MOVE)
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

    A move after the deadline stands if the time-out hasn't been stored yet. Another seat's call or catch
    changes neither your token nor your deadline.
    """
    move = moves.SentMove(game_id, **sent)
    if query["dry_run"]:
        return moves.dry_run(context.backend(), context.caller(), move), 200
    made = moves.make_move(context.backend(), context.caller(), move)
    return made, 200 if made["replayed"] else 201


@blueprint.post("/seats/<seat>/return")
@blueprint.access("player", errors=(409,), idempotent=True, or_play_token=True)
@blueprint.answers(200, HandSchema(), example=examples.HAND)
def return_to_seat(game_id: str, seat: str) -> Json:
    """Take a seat back from the game's stand-in

    `me` is all the caller's seats. If no stand-in is playing for it, nothing changes. No clock starts afresh.

    Any move of the holder's does the same, even one that is refused as too late, and so does asking for
    turns. With a play token or `managed`, asking counts only for a player whose `kind` is `bot`, since a site
    may go on asking for a person who has walked away.
    """
    return stand_ins.return_to_seat(context.backend(), context.caller(), game_id, seat_number(seat))


@blueprint.get("/moves")
@blueprint.access("public", or_play_token=True)
@blueprint.arguments(LogQuery(), location="query")
@blueprint.answers(200, MovePage, example={"items": examples.MOVES, "next_cursor": None})
def list_moves(query: Json, game_id: str) -> Json:
    """List the moves so far"""
    backend, after = context.backend(), read_after(query)
    game = load_game(backend, game_id)
    return log_page(
        list(records.read_moves(backend, game, after + 1, after + query["limit"])), after, game.moves
    )
