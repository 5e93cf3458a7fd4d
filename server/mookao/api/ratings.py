"""Matchmaking, the leaderboards of the rulesets' own pools, and what a game did to ratings."""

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
from mookao.api.http.responses import created, json_response
from mookao.json_values import Json
from mookao.rules.registry import MAX_SEATS, RULESETS
from mookao.service import matchmaking, ratings
from mookao.service.games.lookup import load_game
from mookao.service.pools import views

blueprint = Blueprint("ratings", "Rated games and leaderboards.")

_LEADER = {"rank": 1, "player_id": examples.PLAYER_ID, "name": "Gosia", "kind": "bot"}
_RATING = {"rating": 21.5, "mu": 29.0, "sigma": 2.5, "games": 140}
LEADERS = {"items": [_LEADER | _RATING], "next_cursor": None, "final": False}
FINAL = "The season has ended, and all that began in it has been rated. The leaderboard no longer changes."


class MatchmakingRequest(Request):
    pool_id = Text(64, metadata=about("The pool to queue in. Any other field must agree with it."))
    ruleset = Choice(RULESETS, metadata=about("With no `pool_id`, it is needed, and means its own pool."))
    table_size = Whole(
        2,
        MAX_SEATS,
        metadata=about("With no `pool_id`, it is needed. With one, it is the pool's, or else 2."),
    )
    club_id = Text(64, metadata=about("With no `pool_id`: this club's own pool for the ruleset."))
    another = Flag(
        metadata=about(
            "Take a seat even if the caller waits or plays at such a table already. "
            "By default it is false with a `pool_id`, and true with none."
        )
    )
    while_present = Flag(
        load_default=False,
        metadata=about(
            "Leave the queue after half a minute with no request open. For a managed player, only requests "
            "that are made as that player count."
        ),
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


LeaderPage = page_of(LeaderSchema, final=fields.Boolean(metadata=about(FINAL)))


class RatingChangeSchema(Answer):
    seat = fields.Integer()
    player_id = fields.String()
    before = fields.Float()
    after = fields.Float()


@blueprint.post("/matchmaking")
@blueprint.access("player", errors=(404, 409, 429, 501), idempotent=True, or_lobby_token=True)
@blueprint.arguments(MatchmakingRequest(), example={"pool_id": "makao-popular"})
@blueprint.answers(
    201,
    HandSchema(),
    example=examples.HAND,
    also={200: (HandSchema(), "The seat that the caller had already.")},
)
def find_game(match: Json) -> Response:
    """Join or open a rated game

    It seats the caller at a pool's oldest waiting table, or opens one. The game starts when its table is
    full; until then, `DELETE /v1/games/{game_id}/seats/me` leaves it.
    """
    hand, is_new = matchmaking.find_game(context.backend(), context.player(), context.dedup_id(), **match)
    return created(hand, f"/v1/games/{hand['game_id']}") if is_new else json_response(hand)


@blueprint.get("/leaderboards/<ruleset>")
@blueprint.access("public", errors=(501,), or_lobby_token=True)
@blueprint.arguments(LeaderboardQuery(), location="query")
@blueprint.answers(200, LeaderPage, example=LEADERS)
def get_leaderboard(query: Json, ruleset: str) -> Json:
    """List the rated players of a ruleset's own pool, best first"""
    return views.ruleset_leaderboard(context.backend(), context.viewer(), ruleset, **query)


@blueprint.get("/games/<game_id>/ratings")
@blueprint.access("public", errors=(501,), or_lobby_token=True)
@blueprint.answers(200, page_of(RatingChangeSchema))
def list_rating_changes(game_id: str) -> Json:
    """List what a game did to its players' ratings

    It is empty until the game has been rated: a moment after its end, or in a club's tournament after that
    has ended. A club's game is for its members.
    """
    return ratings.changes_by(context.backend(), context.viewer(), load_game(context.backend(), game_id))
