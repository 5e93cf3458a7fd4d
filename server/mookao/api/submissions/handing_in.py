"""A member's submissions, and its bot's logs."""

from flask import Response
from marshmallow import fields

from mookao.api.games.seats import seat_number
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.body import read_body
from mookao.api.http.fields import (
    Answer,
    Choice,
    PageQuery,
    Query,
    Text,
    about,
    one_of_so_far,
    page_of,
    query_flag,
    query_id,
    query_number,
    timestamp,
    warnings,
)
from mookao.api.http.files import FileBody, download
from mookao.api.http.responses import created
from mookao.json_values import Json
from mookao.service import membership
from mookao.service.submissions import handing_in, logs, views
from mookao_sdk.bots.archives import MAX_BYTES

blueprint = Blueprint("submissions", "Bots that a club's members hand in. The server never runs them.")

_STATUSES = ("checking", "failed", "active", "replaced")
_BYTES = "application/octet-stream"
_FILE = {"type": "string", "format": "binary"}
_UPLOAD = {
    "required": True,
    "description": f"A .py file, or a zip of a bot's folder, of up to {MAX_BYTES >> 20} MB.",
    "content": {_BYTES: {"schema": _FILE}},
}


class BotSubmissionSchema(Answer):
    id = fields.String()
    player_id = fields.String()
    version = fields.String(metadata=about("Its name on ladders: the start of the file's SHA-256."))
    file_name = fields.String(allow_none=True, metadata=about("As its sender gave it, if it did."))
    status = one_of_so_far(_STATUSES, "A failed one leaves the active one in play.")
    ladder_ids = fields.List(fields.String(), metadata=about("The running ladders on which it is in play."))
    size = fields.Integer(metadata=about("In bytes."))
    log = fields.String(
        metadata=about("What its check found, with the bot's own traceback. Empty till then.")
    )
    created_at = timestamp()
    checked_at = timestamp(allow_none=True)
    handed_in_by = fields.String(
        allow_none=True, metadata=about("The admin who sent it for its author. Null if the author did.")
    )
    late = fields.Boolean(metadata=about("It was sent after its author's deadline, as that now stands."))
    warnings = warnings()


class BotLogSchema(Answer):
    game_id = fields.String()
    seat = fields.Integer()
    submission_id = fields.String()
    text = fields.String(
        metadata=about("Empty if it printed nothing and had no fault, or is no longer kept.")
    )


class UploadQuery(Query):
    player_id = query_id("For an admin: the member whose bot it is.")
    file_name = Text(255, metadata=about("The file's or folder's name, by which its author will know it."))


class FileQuery(Query):
    to_run = query_flag("Get what the host gets.")


class SubmissionsQuery(PageQuery):
    limit = query_number(1, 100, 100, "The most items to return.")
    player_id = query_id("Only this member's.")
    status = Choice(_STATUSES)


@blueprint.post("/clubs/<club_id>/submissions")
@blueprint.doc(requestBody=_UPLOAD)
@blueprint.access(
    "player", errors=(409, 429, 501), idempotent=True, upload=FileBody(MAX_BYTES, membership.check_may_act)
)
@blueprint.arguments(UploadQuery(), location="query")
@blueprint.answers(201, BotSubmissionSchema())
def create_submission(query: Json, club_id: str) -> Response:
    """Hand a bot in

    That is the member's consent that the club's host plays its seats in the club's ladders and tournaments.
    The host checks it first, and it is `checking` until then. An admin may hand one in for another member,
    even after that member's deadline, and whatever allowances the member has used up. To go back to an
    earlier version, hand its file in again: it keeps its games on the ladders.
    """
    backend, sender, author_id = context.backend(), context.caller(), query.get("player_id", "me")
    made = handing_in.submit(
        backend, sender, club_id, author_id, context.dedup_id(), read_body(), query.get("file_name")
    )
    return created(made, f"/v1/clubs/{club_id}/submissions/{made['id']}")


@blueprint.get("/clubs/<club_id>/submissions")
@blueprint.access("caller", errors=(501,))
@blueprint.arguments(SubmissionsQuery(), location="query")
@blueprint.answers(200, page_of(BotSubmissionSchema))
def list_submissions(query: Json, club_id: str) -> Json:
    """List submissions, newest first

    A member gets its own, and an admin all.
    """
    wanted = query.get("player_id"), query.get("status"), query.get("cursor"), query["limit"]
    return views.list_submissions(context.backend(), context.caller(), club_id, *wanted)


@blueprint.get("/clubs/<club_id>/submissions/<submission_id>")
@blueprint.access("caller", errors=(501,))
@blueprint.answers(200, BotSubmissionSchema())
def get_submission(club_id: str, submission_id: str) -> Json:
    """Get a submission

    For its author and the club's admins.
    """
    return views.get_submission(context.backend(), context.caller(), club_id, submission_id)


@blueprint.get("/clubs/<club_id>/submissions/<submission_id>/file")
@blueprint.access("caller", errors=(501,), or_host=True)
@blueprint.arguments(FileQuery(), location="query")
@blueprint.answers(200, _FILE, "As it was sent.", content_type=_BYTES)
def get_submission_file(query: Json, club_id: str, submission_id: str) -> Response:
    """Get a submission's file

    For its author, and the club's admins and host. If an earlier release read the file in another way, the
    host gets a copy that plays as it did then.
    """
    to_run = query["to_run"] or context.caller().is_host
    read = views.file_reader(context.backend(), context.caller(), club_id, submission_id, to_run)
    file_id = f"{submission_id} to run" if to_run else submission_id
    return download(file_id, read, lambda start: f"{submission_id}.{'zip' if start[:2] == b'PK' else 'py'}")


@blueprint.delete("/clubs/<club_id>/submissions/<submission_id>")
@blueprint.access("caller", errors=(501,))
@blueprint.answers(204)
def delete_submission(club_id: str, submission_id: str) -> None:
    """Delete a submission

    Deleting the active one withdraws the member's consent, and no earlier one takes its place. The member
    leaves the ladders that aren't finished. It resigns its games under way there, or if an admin deleted it,
    they are aborted. Its seats in tournaments are its own again. An author can't delete any while suspended,
    or after its deadline, even one that an admin handed in.
    """
    handing_in.delete(context.backend(), context.caller(), club_id, submission_id)


@blueprint.get("/games/<game_id>/logs/<seat>")
@blueprint.access("player", errors=(501,))
@blueprint.answers(200, BotLogSchema())
def get_bot_log(game_id: str, seat: str) -> Json:
    """Get what a submission printed in a game that is over, and its faults

    For its author and the club's admins. It arrives within a few seconds of the game's end.
    """
    return logs.read(context.backend(), context.caller(), game_id, seat_number(seat))
