"""Entering and withdrawing."""

from flask import Response, request

from mookao.api.http import context
from mookao.api.http.body import read_body
from mookao.api.http.fields import Choice, Name, Request, Text, about, page_of, query_flag
from mookao.api.http.responses import json_response
from mookao.api.tournaments import examples
from mookao.api.tournaments.common import CSV_CONTENT, FormatQuery, LongPageQuery, blueprint, csv_file
from mookao.api.tournaments.schemas import EnteredSchema, EntrantSchema, RosterPreviewSchema, RosterSchema
from mookao.competition.rosters import MAX_BYTES
from mookao.json_values import Json
from mookao.service.problems import Problem, invalid
from mookao.service.tournaments import entrants, views

_KINDS = ("human", "bot")
_ROSTER_BODY = {
    "required": True,
    "description": "The file as it was saved. Its kind is told from its content, whatever the Content-Type.",
    "content": {
        "text/csv": {"schema": {"type": "string"}, "example": "Imię i nazwisko\nGosia Nowak\nJan Żuk\n"},
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
    },
}


class NewEntrant(Request):
    name = Name(metadata=about("Of a new player, or of the house bot."))
    bot = Text(64, metadata=about("A house bot, as `/v1/bots` lists them."))
    kind = Choice(_KINDS, metadata=about("Of a new player. By default, `human`."))


class RosterQuery(FormatQuery):
    dry_run = query_flag("Only read the names, and enter nobody.")
    column = Text(
        500, 0, metadata=about("Where the names are: a heading, a letter or a number. `+` joins several.")
    )
    kind = Choice(_KINDS, load_default="human", metadata=about("Of the new players."))


@blueprint.post("/<tournament_id>/entrants")
@blueprint.access("player", errors=(409, 429), idempotent=True)
@blueprint.arguments(NewEntrant(), required=False, example={"name": "Gosia"})
@blueprint.answers(
    201,
    EnteredSchema(),
    also={200: (EnteredSchema(), "The caller is entered already.")},
    example=examples.INVITED,
)
def add_entrant(new: Json, tournament_id: str) -> tuple[Json, int]:
    """Enter the caller, a new player or a house bot

    `{}` enters the caller, if `entry` is `open`. The organiser may send `{"name"}` for a new player, whose
    token comes back once, or `{"bot"}`.
    """
    backend, player, is_new = context.backend(), context.player(), True
    if "kind" in new and ("bot" in new or "name" not in new):
        raise invalid("kind: Only a new player has one, so send it with `name` alone.")
    if "bot" in new:
        entrant = entrants.add_bot(
            backend, player, tournament_id, context.dedup_id(), new["bot"], new.get("name")
        )
    elif "name" in new:
        kind = new.get("kind", "human")
        entrant = entrants.invite(backend, player, tournament_id, context.dedup_id(), new["name"], kind)
    else:
        entrant, is_new = entrants.enter(backend, player, tournament_id)
    return _with_link(entrant, tournament_id), 201 if is_new else 200


@blueprint.post("/<tournament_id>/roster")
@blueprint.doc(requestBody=_ROSTER_BODY, responses={code: {"content": CSV_CONTENT} for code in (200, 201)})
@blueprint.access("player", errors=(409, 429), idempotent=True, body_limit=MAX_BYTES)
@blueprint.arguments(RosterQuery(), location="query")
@blueprint.answers(
    201,
    RosterSchema(),
    also={200: (RosterPreviewSchema(), "A dry run.")},
    example=examples.page(examples.INVITED),
)
def upload_roster(query: Json, tournament_id: str) -> Response:
    """Enter everyone on a sign-up sheet, or nobody

    The body is a CSV, TSV or xlsx file, or one name to a line: at most 2 MB and 10,000 rows. Each name
    becomes a new player, whose token comes back once. A refusal has a `reason`, and the `rows` at fault.
    """
    if request.mimetype.startswith("multipart/"):
        raise Problem(
            415, "unsupported_media_type", "Send the file itself as the body, as `curl --data-binary` does."
        )
    data = read_body(request, MAX_BYTES)
    options = {"column": query.get("column"), "kind": query["kind"], "dry_run": query["dry_run"]}
    items = entrants.enter_roster(
        context.backend(), context.player(), tournament_id, context.dedup_id(), data, **options
    )
    if not query["dry_run"]:
        items = [_with_link(entrant, tournament_id) for entrant in items]
    if query["format"] == "csv":
        header = ["name"] if query["dry_run"] else ["name", "token", "join_link"]
        response = csv_file(
            query, "tokens.csv", header, ([item[field] for field in header] for item in items)
        )
    else:
        response = json_response({"items": items, "next_cursor": None})
    response.status_code = 200 if query["dry_run"] else 201
    return response


@blueprint.get("/<tournament_id>/entrants")
@blueprint.access("public")
@blueprint.arguments(LongPageQuery(), location="query")
@blueprint.answers(200, page_of(EntrantSchema), example=examples.page(examples.ENTRANT))
def list_entrants(query: Json, tournament_id: str) -> Json:
    """List a tournament's entrants, in order of entry"""
    return views.list_entrants(context.backend(), tournament_id, query.get("cursor"), query["limit"])


@blueprint.delete("/<tournament_id>/entrants/<entrant_id>")
@blueprint.access("player", errors=(409,))
@blueprint.answers(204)
def withdraw_entrant(tournament_id: str, entrant_id: str) -> None:
    """Withdraw an entrant

    It is seated in no further game; one under way goes on. For itself (`me`), its owner or the organiser.
    """
    entrants.withdraw(context.backend(), context.player(), tournament_id, entrant_id)


def _with_link(entrant: Json, tournament_id: str) -> Json:
    """The token is in the fragment, which a browser sends to no server."""
    base, token = (context.backend().config.public_url or request.url_root).rstrip("/"), entrant.get("token")
    return entrant | {
        "token": token,
        "join_link": token and f"{base}/?tournament={tournament_id}#token={token}",
    }
