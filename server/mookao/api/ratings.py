"""Matchmaking and leaderboards."""

from flask import Response
from marshmallow import fields

from mookao.api.games import examples
from mookao.api.games.schemas import HandSchema, sometimes
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import (
    Answer,
    Choice,
    Flag,
    PageQuery,
    Request,
    Text,
    Whole,
    about,
    one_of_so_far,
    page_of,
    query_id,
)
from mookao.api.http.responses import created
from mookao.json_values import Json
from mookao.rules.registry import MAX_SEATS, RULESETS
from mookao.service import matchmaking, ratings
from mookao.service.games.lookup import load_game

blueprint = Blueprint("ratings", "Rated games and leaderboards.")

_LEADER = {"rank": 1, "player_id": examples.PLAYER_ID, "name": "Gosia", "kind": "bot"}
_RATING = {"rating": 21.5, "mu": 29.0, "sigma": 2.5, "games": 140}


class MatchmakingRequest(Request):
    ruleset = Choice(RULESETS, required=True)
    table_size = Whole(2, MAX_SEATS, required=True)
    club_id = Text(64, metadata=about("Meet only this club's members, and be rated on its own leaderboard."))
    while_present = Flag(
        load_default=False, metadata=about("Leave the queue after half a minute with no request open.")
    )


class LeaderboardQuery(PageQuery):
    club_id = query_id("This club's own leaderboard: for its members.")


class RatingSchema(Answer):
    rating = fields.Float(metadata=about("`mu - 3 * sigma`: a skill that the player almost surely has."))
    mu = fields.Float(metadata=about("The estimate of skill. It starts at 25."))
    sigma = fields.Float(metadata=about("How unsure that is."))
    games = fields.Integer()


class LeaderSchema(RatingSchema):
    rank = fields.Integer()
    player_id = fields.String()
    name = fields.String()
    kind = one_of_so_far(("human", "bot"))
    external_id = fields.String(allow_none=True, metadata=sometimes("For the admins of a club."))


class RatingChangeSchema(Answer):
    seat = fields.Integer()
    player_id = fields.String()
    before = fields.Float()
    after = fields.Float()


@blueprint.post("/matchmaking")
@blueprint.access("player", errors=(404, 429, 501), idempotent=True)
@blueprint.arguments(MatchmakingRequest(), example={"ruleset": "makao", "table_size": 2})
@blueprint.answers(201, HandSchema(), example=examples.HAND)
def find_game(match: Json) -> Response:
    """Join or open a rated game

    Each request takes a seat in one more game, with the default rules. It starts when its table is full;
    until then, `DELETE /v1/games/{game_id}/seats/me` leaves it.
    """
    hand = matchmaking.find_game(context.backend(), context.player(), context.dedup_id(), **match)
    return created(hand, f"/v1/games/{hand['game_id']}")


@blueprint.get("/leaderboards/<ruleset>")
@blueprint.access("public", errors=(501,))
@blueprint.arguments(LeaderboardQuery(), location="query")
@blueprint.answers(200, page_of(LeaderSchema), example={"items": [_LEADER | _RATING], "next_cursor": None})
def get_leaderboard(query: Json, ruleset: str) -> Json:
    """List a ruleset's rated players, best first"""
    backend, paging = context.backend(), (query.get("cursor"), query["limit"])
    if "club_id" in query:
        return ratings.club_leaderboard(backend, context.caller(), query["club_id"], ruleset, *paging)
    return ratings.leaderboard(backend, ruleset, *paging)


@blueprint.get("/games/<game_id>/ratings")
@blueprint.access("public", errors=(501,))
@blueprint.answers(200, page_of(RatingChangeSchema))
def list_rating_changes(game_id: str) -> Json:
    """List what a game did to its players' ratings

    It is empty until the game has been rated: a moment after its end, or in a club's tournament after that
    has ended. A club's game is for its members.
    """
    return ratings.changes_by(context.backend(), context.viewer(), load_game(context.backend(), game_id))
