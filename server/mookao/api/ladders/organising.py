"""Creating, finding, changing and deleting ladders."""

from flask import Response

from mookao.api.games.rules_schemas import rules_wanted
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import (
    Bounded,
    Choice,
    Deadline,
    Flag,
    Name,
    Number,
    PageQuery,
    Request,
    Text,
    Whole,
    about,
    page_of,
)
from mookao.api.http.responses import created
from mookao.api.ladders.schemas import STATUSES, LadderSchema
from mookao.bots.house import HOUSE_BOTS
from mookao.competition.ladder_seating import LIMITS
from mookao.json_values import Json
from mookao.rules.registry import MAX_SEATS, RULESETS
from mookao.service.ladders import organising, views

blueprint = Blueprint(
    "ladders", "A club's standing competitions, which seat whoever is online.", "/v1/ladders"
)

_ENDS_AT = "From then on it is finished."
_HOSTED_ONLY = "Only bots that were handed in are seated."


def _limit(name: str, has_default: bool = False) -> Whole:
    default, most, description = LIMITS[name]
    return Whole(1, most, metadata=about(description), **({"load_default": default} if has_default else {}))


class NewLadder(Request):
    club_id = Text(64, required=True)
    name = Name(required=True)
    ruleset = Choice(RULESETS, required=True)
    table_size = Whole(2, MAX_SEATS, required=True)
    rules = rules_wanted()
    turn_seconds = Number(0.1, 3600, load_default=10, metadata=about("For each turn move."))
    game_seconds = Number(
        0.1,
        86_400,
        metadata=about(
            "A bot's thinking time for a whole game. No turn is longer than what is left of it. "
            "By default there is no such limit."
        ),
    )
    house_bots = Bounded(
        Text(80),
        len(HOUSE_BOTS),
        load_default=lambda: ["greedy"],
        metadata=about("The first anchors the ratings at 1500. By default, `greedy`."),
    )
    parallel_tables = _limit("parallel_tables", has_default=True)
    games_per_version = _limit("games_per_version", has_default=True)
    versions_per_day = _limit("versions_per_day", has_default=True)
    hosted_only = Flag(load_default=False, metadata=about(_HOSTED_ONLY))
    ends_at = Deadline(_ENDS_AT)


class LadderChanges(Request):
    name = Name()
    status = Choice(STATUSES, metadata=about("Games that are under way go on, and count."))
    parallel_tables = _limit("parallel_tables")
    games_per_version = _limit("games_per_version")
    versions_per_day = _limit("versions_per_day")
    hosted_only = Flag(metadata=about(_HOSTED_ONLY))
    ends_at = Deadline(_ENDS_AT)


class LaddersQuery(PageQuery):
    club_id = Text(64, required=True)


@blueprint.post("")
@blueprint.access("player", errors=(404, 409, 429, 501), idempotent=True)
@blueprint.arguments(
    NewLadder(),
    example={
        "club_id": "c0_q7r2m4x6k3v5t2w7y4za",
        "name": "Winter term",
        "ruleset": "mookao",
        "table_size": 2,
    },
)
@blueprint.answers(201, LadderSchema())
def create_ladder(new: Json) -> Response:
    """Create a ladder

    For the club's admins. It is running at once.
    """
    ladder = organising.create(context.backend(), context.caller(), context.dedup_id(), **new)
    return created(ladder, f"/v1/ladders/{ladder['id']}")


@blueprint.get("")
@blueprint.access("caller", errors=(404, 501), or_lobby_token=True)
@blueprint.arguments(LaddersQuery(), location="query")
@blueprint.answers(200, page_of(LadderSchema))
def list_ladders(query: Json) -> Json:
    """List a club's ladders, newest first"""
    paging = query.get("cursor"), query["limit"]
    return views.list_ladders(context.backend(), context.caller(), query["club_id"], *paging)


@blueprint.get("/<ladder_id>")
@blueprint.access("caller", errors=(501,), or_lobby_token=True)
@blueprint.answers(200, LadderSchema())
def get_ladder(ladder_id: str) -> Json:
    """Get a ladder

    For its club's members and the operator.
    """
    return views.get_ladder(context.backend(), context.caller(), ladder_id)


@blueprint.patch("/<ladder_id>")
@blueprint.access("caller", errors=(409, 501))
@blueprint.arguments(LadderChanges(), example={"status": "paused"})
@blueprint.answers(200, LadderSchema())
def update_ladder(wanted: Json, ladder_id: str) -> Json:
    """Pause, finish or change a ladder

    For its club's admins and the operator. A finished one is `final` once its games under way have been
    counted. It can be set running again, but until then keeps its `games_per_version`.
    """
    return organising.update(context.backend(), context.caller(), ladder_id, wanted)


@blueprint.delete("/<ladder_id>")
@blueprint.access("caller", errors=(501,))
@blueprint.answers(204)
def delete_ladder(ladder_id: str) -> None:
    """Delete a ladder, with its games and ratings

    For its club's admins and the operator. To keep them, set its `status` to `finished` instead.
    """
    organising.delete(context.backend(), context.caller(), ladder_id)
