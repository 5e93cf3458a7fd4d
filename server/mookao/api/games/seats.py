"""Seats, and each one's view of its game."""

from mookao.api.games import examples
from mookao.api.games.lifecycle import moo_ms
from mookao.api.games.schemas import GameSchema, HandSchema
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import Query, Request, Text, about, query_wait
from mookao.json_values import Json
from mookao.service.games import challenges, hands, seats
from mookao.service.problems import not_found

blueprint = Blueprint("seats", "Sitting down, and a seat's own view of its game.", "/v1/games/<game_id>")

_ALREADY_SEATED = {200: (HandSchema(), "The caller sits there already.")}


class Rematch(Request):
    moo_ms = moo_ms()


class NewSeat(Rematch):
    join_code = Text(128, 0)
    bot = Text(64, metadata=about("The creator fills the seat with this house bot."))


class HandQuery(Query):
    wait = query_wait("it is this seat's turn, or the game is over")


@blueprint.post("/seats")
@blueprint.access("player", errors=(409, 429), idempotent=True, or_play_token=True)
@blueprint.arguments(NewSeat(), required=False, example={"moo_ms": 1800})
@blueprint.answers(
    201,
    {"anyOf": [HandSchema(), GameSchema()]},
    "The caller's Hand; or the Game, if a house bot was seated.",
    also=_ALREADY_SEATED,
)
def join_game(new: Json, game_id: str) -> tuple[Json, int]:
    """Take the first open seat, or give it to a house bot"""
    backend, caller = context.backend(), context.caller()
    if "bot" in new:
        return seats.add_bot(backend, caller, game_id, context.dedup_id(), new["bot"]), 201
    hand, is_new = seats.join(backend, caller, game_id, new["moo_ms"], new.get("join_code"))
    return hand, 201 if is_new else 200


@blueprint.delete("/seats/<seat>")
@blueprint.access("player", errors=(409,), or_play_token=True)
@blueprint.answers(204)
def leave_game(game_id: str, seat: str) -> None:
    """Leave a seat before the start

    The creator may free a house bot's seat too, or release a seat that is kept for a player, so that anybody
    can take it. A table that its creator has left is aborted as soon as no player sits at it.
    """
    seats.leave(context.backend(), context.caller(), game_id, seat_number(seat))


@blueprint.post("/decline")
@blueprint.access("player", errors=(409,), or_lobby_token=True)
@blueprint.answers(200, GameSchema())
def decline_game(game_id: str) -> Json:
    """Say no to a challenge

    For a player whose kept seat is empty, or its owner. The game is aborted, and says `declined_by`.
    """
    return challenges.decline(context.backend(), context.caller(), game_id)


@blueprint.get("/hands/<seat>")
@blueprint.access("player", errors=(429,), or_play_token=True)
@blueprint.arguments(HandQuery(), location="query")
@blueprint.answers(200, HandSchema(), example=examples.HAND)
def get_hand(query: Json, game_id: str, seat: str) -> Json:
    """Get a seat's Hand

    For the seat's holder only. `me` is the caller's seat: the one to move, if it holds several.
    """
    poll = context.long_poll(query["wait"])
    return hands.get_hand(context.backend(), context.caller(), game_id, seat_number(seat), poll)


@blueprint.post("/rematch")
@blueprint.access("player", errors=(409, 429), idempotent=True, or_play_token=True)
@blueprint.arguments(Rematch(), required=False, example={})
@blueprint.answers(201, HandSchema(), also=_ALREADY_SEATED)
def rematch(new: Json, game_id: str) -> tuple[Json, int]:
    """Take the same seat in the next game

    It has the same settings and a fresh deal, and starts once every player has asked for it or joined it.
    Each seat is kept for its player, as in a challenge, until whoever asked first releases it. If it is
    called off, asking again makes another. A club's game stays in its club. No rematch is rated, and after a
    rated game or a club's, `warnings` says so.
    """
    hand, is_new = seats.rematch(context.backend(), context.caller(), game_id, new["moo_ms"])
    return hand, 201 if is_new else 200


def seat_number(text: str) -> int | None:
    if text == "me":
        return None
    if not (text.isascii() and text.isdigit() and len(text) <= 3):
        raise not_found("seat", text)
    return int(text)
