"""A tournament's rounds, standings and archive."""

from flask import Response

from mookao.api.http import context
from mookao.api.http.csv_files import CSV_CONTENT, StandingsQuery, csv_file
from mookao.api.http.fields import PageQuery, page_of
from mookao.api.http.files import attachment
from mookao.api.http.responses import streamed
from mookao.api.tournaments import examples
from mookao.api.tournaments.common import blueprint
from mookao.api.tournaments.schemas import ArchiveSchema, RoundSchema, StandingSchema
from mookao.json_values import Json
from mookao.service.tournaments import archive, changes, views
from mookao.service.tournaments.admission import MAX_ENTRANTS

_COLUMNS = (
    *("rank", "name", "score", "interval_low", "interval_high", "games", "wins", "forfeits", "walkovers"),
    *("status", "entrant_id", "faults", "timeouts", "few_games", "external_id", "ranking_score", "by_lot"),
    "may_be_luck",
)


@blueprint.get("/<tournament_id>/rounds")
@blueprint.access("public", or_lobby_token=True)
@blueprint.arguments(PageQuery(), location="query")
@blueprint.answers(200, page_of(RoundSchema), example=examples.page(examples.ROUND))
def list_rounds(query: Json, tournament_id: str) -> Json:
    """List the rounds paired so far, with their tables and games

    A page holds about 20,000 seats at most, so it may have fewer rounds than `limit`.
    """
    return views.list_rounds(context.backend(), tournament_id, query.get("cursor"), query["limit"])


@blueprint.get("/<tournament_id>/standings")
@blueprint.doc(responses={200: {"content": CSV_CONTENT}})
@blueprint.access("public", or_lobby_token=True)
@blueprint.arguments(StandingsQuery(), location="query")
@blueprint.answers(200, page_of(StandingSchema), example=examples.page(examples.STANDING))
def list_standings(query: Json, tournament_id: str) -> Json | Response:
    """List the standings, best first

    By `ranking_score`, then more wins and walkovers, then fewer forfeits; those still level share a rank.
    In a knockout, how far an entrant got comes before all that. The organiser, or a club's admin, also gets
    each `external_id`.
    """
    backend = context.backend()
    tournament = changes.load(backend, tournament_id)
    with_ids = views.shows_external_ids(backend, tournament, context.viewer())
    if query["format"] == "json":
        return views.list_standings(backend, tournament, query.get("cursor"), query["limit"], with_ids)
    rows = views.list_standings(backend, tournament, None, MAX_ENTRANTS, with_ids)["items"]
    for row in rows:
        row["interval_low"], row["interval_high"] = row["interval"]
        row |= {flag: int(row[flag]) for flag in ("few_games", "by_lot", "may_be_luck")}
    columns = [column for column in _COLUMNS if with_ids or column != "external_id"]
    return csv_file(query, "standings.csv", columns, rows)


@blueprint.get("/<tournament_id>/archive")
@blueprint.access("public", errors=(409, 429), or_lobby_token=True)
@blueprint.answers(200, ArchiveSchema())
def get_archive(tournament_id: str) -> Response:
    """Get the archive of a tournament that is over

    The whole event, with every game's record, for `mookao verify`.
    """
    viewer = context.viewer()
    pieces = archive.download(context.backend(), tournament_id, viewer.id if viewer else context.address())
    return attachment(streamed(pieces), f"{tournament_id}.json")
