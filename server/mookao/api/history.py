"""Ended games: lists, exports and stats."""

from flask import Response
from marshmallow import fields

from mookao.api.games.schemas import GamePage, RecordSchema
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import (
    Answer,
    Choice,
    Moment,
    PageQuery,
    Query,
    about,
    one_of_so_far,
    page_of,
    query_flag,
    query_id,
)
from mookao.api.http.responses import streamed
from mookao.json_values import Json
from mookao.rules.registry import RULESETS
from mookao.service.history import queries

blueprint = Blueprint("history", "Games that have ended. A server needs a database for these.")

_JSON_LINES = "application/x-ndjson"


class StatsFilters(Query):
    tournament_id = query_id("This tournament's games: for its organiser, its entrants and its club.")
    club_id = query_id("This club's games: for its members.")
    ladder_id = query_id("This ladder's games: for its club's members.")
    opponent_id = query_id("Only those in which this player sat too.")
    ruleset = Choice(RULESETS)
    since = Moment("Only those that ended then or later. A date alone is its midnight in UTC.")
    until = Moment("Only those that ended before then.")
    won = query_flag("Only those won, or only those lost. An aborted game is neither.", default=None)


class HistoryFilters(StatsFilters):
    player_id = query_id("This player's games: for itself, its owner or the operator.")
    managed = query_flag("Those of all the caller's managed players.")


class HistoryQuery(HistoryFilters, PageQuery):
    pass


class StatsSchema(Answer):
    ruleset = one_of_so_far(RULESETS)
    games = fields.Integer(metadata=about("Finished games that it sat in, and that are still kept."))
    wins = fields.Integer(metadata=about("First places, shared ones included."))
    score = fields.Float(metadata=about("The mean, from 0 for last place to 1 for first."))
    timeouts = fields.Integer(metadata=about("Turns that it lost to the clock."))


@blueprint.get("/history")
@blueprint.access("caller", errors=(404, 501), or_lobby_token=True)
@blueprint.arguments(HistoryQuery(), location="query")
@blueprint.answers(200, GamePage)
def list_history(query: Json) -> Json:
    """List ended games, latest first

    With no `player_id`, `managed`, `club_id`, `ladder_id` or `tournament_id`: those that the caller sat in or
    made, or for the operator all. A game is here within a few seconds of its end.

    The server looks at up to 5,000 games for a page, so with a rare filter one may be short or empty.
    """
    cursor, limit = query.pop("cursor", None), query.pop("limit")
    return queries.list_history(context.backend(), context.caller(), queries.Filters(**query), cursor, limit)


@blueprint.get("/history/export")
@blueprint.access("caller", errors=(404, 429, 501))
@blueprint.arguments(HistoryFilters(), location="query")
@blueprint.answers(200, RecordSchema(), "One record to a line.", content_type=_JSON_LINES)
def export_history(query: Json) -> Response:
    """Export the records of ended games, oldest first

    It takes the filters of the list. If the server fails on the way, the connection is broken, not ended, so
    that a part can't be mistaken for the whole. A damaged game is left out.
    """
    return streamed(
        queries.export(context.backend(), context.caller(), queries.Filters(**query)), _JSON_LINES
    )


@blueprint.get("/players/<player_id>/stats")
@blueprint.access("caller", errors=(501,), or_lobby_token=True)
@blueprint.arguments(StatsFilters(), location="query")
@blueprint.answers(200, page_of(StatsSchema))
def list_player_stats(query: Json, player_id: str) -> Json:
    """List a player's stats, by ruleset

    For the player, its owner or the operator. It takes the filters of `/v1/history`.

    They equal what you would count from an export. They go by places alone, so unlike a tournament's
    standings they include games that were voided or forfeited. Several seats in one game count once.
    """
    return queries.stats(context.backend(), context.caller(), player_id, queries.Filters(**query))
