"""What a tournament's roster and a club's share: the upload, the preview, and the links to hand out."""

from collections.abc import Sequence
from typing import get_args

from flask import Response, request
from marshmallow import fields

from mookao.api.games.schemas import sometimes
from mookao.api.http import context
from mookao.api.http.body import read_body
from mookao.api.http.csv_files import CSV_CONTENT, FormatQuery, csv_file
from mookao.api.http.fields import Answer, Choice, Text, about, one_of_so_far, query_flag, warnings
from mookao.api.http.responses import json_response
from mookao.json_values import Json
from mookao.service.rosters import Outcome, Upload
from mookao.uploads.rosters import LeftOutReason

KINDS = ("human", "bot")
_MOST_ROWS_IN_HEADER = 200
_LEFT_OUT_HEADER = {
    "Rows-Left-Out": {
        "description": f"With CSV: the first {_MOST_ROWS_IN_HEADER} rows of `left_out`, if there are any.",
        "schema": {"type": "string"},
    }
}
ROSTER_DOCS = {
    "requestBody": {
        "required": True,
        "description": "The file as it was saved. Its content tells its kind, whatever the Content-Type.",
        "content": {
            "text/csv": {"schema": {"type": "string"}, "example": "Imię i nazwisko\nGosia Nowak\nJan Żuk\n"},
            "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
        },
    },
    "responses": {code: {"content": CSV_CONTENT, "headers": _LEFT_OUT_HEADER} for code in (200, 201)},
}


class RosterQuery(FormatQuery):
    dry_run = query_flag("Only read the names, and add nobody.")
    column = Text(
        500, 0, metadata=about("Where the names are: a heading, a letter or a number. `+` joins several.")
    )
    id_column = Text(
        500,
        0,
        metadata=about(
            "Likewise, a column to keep as each one's `external_id`. By default, one whose heading says that "
            "it has student numbers, such as `Nr albumu`, unless any of them is unusable. An empty one keeps "
            "none."
        ),
    )
    encoding = Text(40, 0, metadata=about("Of a text file that isn't UTF-8: `cp1250` or `utf-16`, say."))
    kind = Choice(KINDS, load_default="human", metadata=about("Of the new players."))


class LeftOutSchema(Answer):
    row = fields.Integer()
    name = fields.String()
    reason = one_of_so_far(
        (*get_args(LeftOutReason), "already_member", "already_entered", "suspended", "banned")
    )
    detail = fields.String()
    entrant_id = fields.String(metadata=sometimes("With `already_entered`."))
    status = fields.String(metadata=sometimes("That entrant's. Unless it is `active`, it can be reinstated."))


class RosterNameSchema(Answer):
    name = fields.String()
    external_id = fields.String(allow_none=True)


class AboutARoster(Answer):
    next_cursor = fields.String(allow_none=True, metadata=about("Always null."))
    left_out = fields.List(fields.Nested(LeftOutSchema), metadata=about("Rows that added nobody, and why."))
    warnings = warnings()


class RosterPreviewSchema(AboutARoster):
    items = fields.List(fields.Nested(RosterNameSchema), metadata=about("In file order."))
    other_columns = fields.Dict(
        values=fields.String(), metadata=about("Headings by letter: the choices for `id_column`.")
    )
    id_column = fields.String(allow_none=True, metadata=about("The letter of the one that would be kept."))


class WithToken(Answer):
    is_new_player = fields.Boolean(metadata=about("Whether this request made the player; in a repeat too."))
    token = fields.String(allow_none=True, metadata=about("Of a new player. Shown once: null in a repeat."))
    join_link = fields.String(
        allow_none=True, metadata=about("Signs it in, in a browser. As secret as the token.")
    )


def read_upload(query: Json) -> Upload:
    columns = query.get("column"), query.get("id_column")
    return Upload(read_body(), *columns, query.get("encoding"), query["kind"], query["dry_run"])


def roster_response(query: Json, outcome: Outcome, page: str, its_warnings: Sequence[Json] = ()) -> Response:
    """Answers an upload, as JSON or CSV. `page` is where a join link leads, as `link_to` takes it."""
    items = outcome.items if query["dry_run"] else [with_link(item, page) for item in outcome.items]
    if query["format"] == "csv":
        header = ["name"] if query["dry_run"] else ["name", "token", "join_link"]
        header += ["external_id"] * bool(outcome.id_column)
        response = csv_file(query, "tokens.csv", header, items)
        if rows := [str(one["row"]) for one in outcome.left_out[:_MOST_ROWS_IN_HEADER]]:
            response.headers["Rows-Left-Out"] = ", ".join(rows)
    else:
        more = {"next_cursor": None, "left_out": outcome.left_out, "warnings": list(its_warnings)}
        offered = {"other_columns": outcome.other_columns, "id_column": outcome.id_column}
        response = json_response({"items": items} | more | (offered if query["dry_run"] else {}))
    response.status_code = 200 if query["dry_run"] else 201
    return response


def with_link(added: Json, page: str) -> Json:
    """Adds the join link. `added` has a `token` only if its player is new; in a repeat, that is None."""
    token = added.get("token")
    link = token and link_to(page, f"token={token}")
    return added | {"is_new_player": "token" in added, "token": token, "join_link": link}


def link_to(page: str, secret: str) -> str:
    """Links to a `page` such as `club=…`. The secret goes in the fragment, which no server is sent."""
    return f"{(context.backend().config.public_url or request.url_root).rstrip('/')}/?{page}#{secret}"
