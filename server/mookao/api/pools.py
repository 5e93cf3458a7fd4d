"""Creating, finding, changing and deleting pools, and their leaderboards."""

from typing import Any

from flask import Response
from marshmallow import fields

from mookao.api.games.lifecycle import stand_in
from mookao.api.games.rules_schemas import rules_in_force, rules_wanted
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import (
    Answer,
    Choice,
    Deadline,
    Name,
    Number,
    PageQuery,
    Request,
    Text,
    Whole,
    about,
    one_of_so_far,
    page_of,
    query_id,
    timestamp,
)
from mookao.api.http.responses import created
from mookao.api.ratings import FINAL, LEADERS, LeaderPage, LeaderSchema
from mookao.bots.house import HOUSE_BOTS
from mookao.json_values import Json
from mookao.rules.game import DEFAULT_TURN_MS
from mookao.rules.registry import MAX_SEATS, RULESETS
from mookao.service.pools import organising, views
from mookao.store.pools import PLAYERS, STATUSES
from mookao.store.ratings import HISTORY_LENGTH

blueprint = Blueprint("pools", "Standing queues for rated games, each with its own leaderboard.", "/v1/pools")

_PLAYERS = "The kinds of player who may queue, or be rated in it."
_ENDS_AT = "Nobody queues from then on. Whatever has begun by then still counts."


class _End(Deadline):
    """Also takes `now`, since the caller's clock may not be the server's."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        return value if value == organising.NOW else super()._deserialize(value)


class _PoolSettings(Request):
    rules = rules_wanted()
    turn_seconds = Number(
        0.1, 7 * 86400, metadata=about(f"For each turn move. By default, {DEFAULT_TURN_MS // 1000}.")
    )
    players = Choice(PLAYERS, metadata=about(f"{_PLAYERS} By default, `anyone`."))
    starts_at = Deadline("Nobody queues before it.")


class NewPool(_PoolSettings):
    name = Name(required=True)
    club_id = Text(64, metadata=about("The club whose members it is for. With none, it is public."))
    ruleset = Choice(RULESETS, required=True)
    table_size = Whole(
        2, MAX_SEATS, metadata=about("The only size of its tables. By default, players choose.")
    )
    stand_in = stand_in()
    ends_at = Deadline(_ENDS_AT)


class PoolChanges(_PoolSettings):
    name = Name()
    table_size = Whole(
        0, MAX_SEATS, metadata=about("The only size of its tables, or 0 to let players choose.")
    )
    stand_in = Choice((*HOUSE_BOTS, ""), metadata=about("A house bot's name. An empty one removes it."))
    ends_at = _End(f"{_ENDS_AT} `now` ends it at once.")


class PoolsQuery(PageQuery):
    club_id = query_id("This club's pools: for its members.")
    status = Choice(STATUSES)


class PoolSchema(Answer):
    id = fields.String()
    name = fields.String()
    club_id = fields.String(allow_none=True)
    built_in = fields.Boolean(metadata=about("It is always there, and never changes."))
    status = one_of_so_far(STATUSES, "Players queue only in an open one.")
    final = fields.Boolean(metadata=about(FINAL))
    ruleset = one_of_so_far(RULESETS)
    rules = rules_in_force(for_any_table=True)
    table_size = fields.Integer(allow_none=True, metadata=about("Null if players choose."))
    turn_seconds = fields.Float()
    stand_in = fields.String(allow_none=True)
    players = one_of_so_far(PLAYERS, _PLAYERS)
    waiting = fields.Integer(metadata=about("Players in its queues. One who waits twice counts twice."))
    playing = fields.Integer(metadata=about("Likewise, players in the games that its queues have started."))
    created_at = timestamp("Null if it is built in.", allow_none=True)
    starts_at = timestamp(allow_none=True)
    ends_at = timestamp(allow_none=True)


class RatingPointSchema(Answer):
    at = timestamp("When the game was rated.")
    rating = fields.Float()
    games = fields.Integer(metadata=about("How many had been rated, with this one."))


class PoolStandingSchema(LeaderSchema):
    history = fields.List(
        fields.Nested(RatingPointSchema),
        metadata=about(f"Its rating after each of its last {HISTORY_LENGTH} games, oldest first."),
    )
    final = fields.Boolean(metadata=about(FINAL))


@blueprint.post("")
@blueprint.access("caller", errors=(404, 409, 429, 501), idempotent=True)
@blueprint.arguments(
    NewPool(),
    example={
        "name": "Autumn season",
        "club_id": "c0_q7r2m4x6k3v5t2w7y4za",
        "ruleset": "makao",
        "rules": {"preset": "popular"},
        "turn_seconds": 30,
    },
)
@blueprint.answers(201, PoolSchema())
def create_pool(new: Json) -> Response:
    """Create a pool

    A club's admins make its pools, and the operator the public ones. With `ends_at`, it is a season.
    """
    pool = organising.create(context.backend(), context.caller(), context.dedup_id(), **new)
    return created(pool, f"/v1/pools/{pool['id']}")


@blueprint.get("")
@blueprint.access("public", errors=(404, 501), or_lobby_token=True)
@blueprint.arguments(PoolsQuery(), location="query")
@blueprint.answers(200, page_of(PoolSchema))
def list_pools(query: Json) -> Json:
    """List the public pools, or a club's

    The newest come first, and those that are built in last.
    """
    return views.list_pools(context.backend(), context.viewer(), **query)


@blueprint.get("/<pool_id>")
@blueprint.access("public", errors=(501,), or_lobby_token=True)
@blueprint.answers(200, PoolSchema())
def get_pool(pool_id: str) -> Json:
    """Get a pool

    A club's is for its members and the operator, and so is its leaderboard.
    """
    return views.get_pool(context.backend(), context.viewer(), pool_id)


@blueprint.patch("/<pool_id>")
@blueprint.access("caller", errors=(409, 501))
@blueprint.arguments(PoolChanges(), example={"turn_seconds": 45})
@blueprint.answers(200, PoolSchema())
def update_pool(wanted: Json, pool_id: str) -> Json:
    """Change a pool, or end its season

    For whoever may make it. A new `turn_seconds` or `stand_in` is for the games that start from then on.
    `rules`, which replaces them all, `table_size`, `players` and `starts_at` can change only while nobody
    waits, plays or is rated in it, and no tournament names it. After its end, only its name can change.
    """
    return organising.update(context.backend(), context.caller(), pool_id, wanted)


@blueprint.delete("/<pool_id>")
@blueprint.access("caller", errors=(409, 501))
@blueprint.answers(204)
def delete_pool(pool_id: str) -> None:
    """Delete a pool, with its ratings

    For whoever may make it, unless a tournament that isn't over names it. Its waiting tables are aborted,
    and its games under way go on, but change no rating. To keep its leaderboard, end it instead.
    """
    organising.delete(context.backend(), context.caller(), pool_id)


@blueprint.get("/<pool_id>/leaderboard")
@blueprint.access("public", errors=(501,), or_lobby_token=True)
@blueprint.arguments(PageQuery(), location="query")
@blueprint.answers(200, LeaderPage, example=LEADERS)
def get_pool_leaderboard(query: Json, pool_id: str) -> Json:
    """List a pool's rated players, best first"""
    return views.leaderboard(context.backend(), context.viewer(), pool_id, **query)


@blueprint.get("/<pool_id>/leaderboard/<player_id>")
@blueprint.access("public", errors=(501,), or_lobby_token=True)
@blueprint.answers(200, PoolStandingSchema())
def get_pool_standing(pool_id: str, player_id: str) -> Json:
    """Get one player's rank in a pool, and its rating over time

    `me` is the caller. A player who has no rating there yet is not found.
    """
    return views.standing(context.backend(), context.viewer(), pool_id, player_id)
