"""A ladder's entrants, and how they stand."""

from flask import Response

from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.csv_files import CSV_CONTENT, StandingsQuery, csv_file
from mookao.api.http.fields import LongPageQuery, Name, PageQuery, Request, Text, about, page_of, query_number
from mookao.api.ladders.schemas import (
    CrosstableRowSchema,
    LadderStandingPage,
    VersionSchema,
)
from mookao.json_values import Json
from mookao.service.ladders import entrants, views
from mookao.service.problems import invalid

blueprint = Blueprint("ladder entrants", "`me` stands for the caller's id.", "/v1/ladders/<ladder_id>")

_COLUMNS = (
    *("rank", "name", "rating", "rating_low", "rating_high", "games", "score", "faults", "timeouts"),
    *("version", "hosted", "player_id", "external_id", "resignations", "status", "final"),
)


class NewVersion(Request):
    version = Name(metadata=about("For a member: any name for its bot as it is now, of up to 64 characters."))
    submission_id = Text(
        64,
        metadata=about("An active one: for the club's host; or for its author or an admin, to put it back."),
    )


class CrosstableQuery(PageQuery):
    limit = query_number(1, 100, 100, "The most rows to return.")


@blueprint.post("/entrants")
@blueprint.access("player", errors=(409, 429, 501), or_host=True)
@blueprint.arguments(NewVersion(), example={"version": "counts-cards-2"})
@blueprint.answers(201, VersionSchema(), also={200: (VersionSchema(), "It was the current one already.")})
def enter_ladder(new: Json, ladder_id: str) -> tuple[Json, int]:
    """Enter a ladder, or start the next version

    A new version's rating starts afresh, and an earlier one goes on with the games that it had. The member is
    then seated whenever it is asking `/v1/turns` for its turns, until the club's deadline for submissions.
    """
    caller = context.caller()
    if len(new) != 1 or (caller.is_host and "version" in new):
        raise invalid("Give either version or submission_id. The club's host gives submission_id.")
    [(field, value)] = new.items()
    enter = entrants.enter if field == "version" else entrants.enter_submission
    version, is_new = enter(context.backend(), caller, ladder_id, value)
    return version, 201 if is_new else 200


@blueprint.delete("/entrants/<player_id>")
@blueprint.access("caller", errors=(409, 501))
@blueprint.answers(204)
def leave_ladder(ladder_id: str, player_id: str) -> None:
    """Leave a ladder, or take an entrant off it

    Its games that are under way go on. If it enters again, it has its versions as before. Nobody can leave
    while suspended, or after the club's deadline for submissions.
    """
    entrants.leave(context.backend(), context.caller(), ladder_id, player_id)


@blueprint.get("/entrants/<player_id>/versions")
@blueprint.access("caller", errors=(501,), or_lobby_token=True)
@blueprint.arguments(LongPageQuery(), location="query")
@blueprint.answers(200, page_of(VersionSchema))
def list_versions(query: Json, ladder_id: str, player_id: str) -> Json:
    """List an entrant's versions, oldest first"""
    paging = query.get("cursor"), query["limit"]
    return views.list_versions(context.backend(), context.caller(), ladder_id, player_id, *paging)


@blueprint.get("/standings")
@blueprint.doc(responses={200: {"content": CSV_CONTENT}})
@blueprint.access("caller", errors=(501,), or_lobby_token=True)
@blueprint.arguments(StandingsQuery(), location="query")
@blueprint.answers(200, LadderStandingPage)
def list_ladder_standings(query: Json, ladder_id: str) -> Json | Response:
    """List each entrant's current version, best first

    Those with no rank yet come last. Admins also get each `external_id`. The CSV is for grading: its `rank`
    is the `member_rank`, and it has a row for every member, with a `status`.

    In the CSV, a member who isn't on the ladder is `withdrawn`, `not_entered` (its bot passed the check),
    `checking`, `failed` or `no_bot`. Only admins can tell the last four apart.

    Its other columns are `name`, `rating`, `rating_low`, `rating_high`, `games`, `score`, `faults`,
    `timeouts`, `version`, `player_id`, `resignations`, `hosted` (1 for a bot that was handed in) and `final`
    (1 once the standings are). Each game's `metadata` names the version in each seat, so anyone can count the
    standings again from an export.
    """
    backend, caller = context.backend(), context.caller()
    if query["format"] == "json":
        return views.list_standings(backend, caller, ladder_id, query.get("cursor"), query["limit"])
    rows = views.list_grades(backend, caller, ladder_id)
    for row in rows:
        row["rating_low"], row["rating_high"] = row.get("rating_interval") or (None, None)
        row["rank"] = row.get("member_rank")
        row |= {key: int(row[key]) for key in row.keys() & {"hosted", "final"}}
    with_ids = any("external_id" in row for row in rows)
    columns = [column for column in _COLUMNS if with_ids or column != "external_id"]
    return csv_file(query, "standings.csv", columns, rows)


@blueprint.get("/crosstable")
@blueprint.access("caller", errors=(501,), or_lobby_token=True)
@blueprint.arguments(CrosstableQuery(), location="query")
@blueprint.answers(200, page_of(CrosstableRowSchema))
def list_crosstable(query: Json, ladder_id: str) -> Json:
    """List each pair's games and score

    Of the current versions, in the order of the standings.
    """
    paging = query.get("cursor"), query["limit"]
    return views.list_crosstable(context.backend(), context.caller(), ladder_id, *paging)
