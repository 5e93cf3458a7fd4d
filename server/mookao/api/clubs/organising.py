"""Creating, finding, changing and deleting clubs."""

from flask import Response

from mookao.api.clubs.schemas import ClubSchema
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import Deadline, Flag, Name, PageQuery, Request, about, page_of
from mookao.api.http.responses import created
from mookao.api.rosters import link_to
from mookao.json_values import Json
from mookao.service.clubs import deleting, organising, views

blueprint = Blueprint(
    "clubs", "People who stay the same from event to event. They need a database.", "/v1/clubs"
)


class NewClub(Request):
    name = Name(required=True)


class ClubChanges(Request):
    name = Name()
    renew_invite_code = Flag(load_default=False, metadata=about("The old code stops working."))
    submissions_close_at = Deadline("From then on, no bot can be handed in.")
    host_here = Flag(
        metadata=about(
            "For the operator alone: whether `serve --host-bots` runs the club's host. A change ends the "
            "host that is running. While it is true, nobody can make or end the club's host token."
        )
    )


@blueprint.post("")
@blueprint.access("player", errors=(429, 501), idempotent=True)
@blueprint.arguments(NewClub(), example={"name": "Algorithms 2027"})
@blueprint.answers(201, ClubSchema())
def create_club(new: Json) -> Response:
    """Create a club

    The caller is its first admin.
    """
    club = organising.create(context.backend(), context.caller(), context.dedup_id(), new["name"])
    return created(_with_invite_link(club), f"/v1/clubs/{club['id']}")


@blueprint.get("")
@blueprint.access("player", errors=(501,), or_lobby_token=True)
@blueprint.arguments(PageQuery(), location="query")
@blueprint.answers(200, page_of(ClubSchema))
def list_clubs(query: Json) -> Json:
    """List the caller's clubs"""
    found = views.list_clubs(context.backend(), context.caller(), query.get("cursor"), query["limit"])
    return found | {"items": list(map(_with_invite_link, found["items"]))}


@blueprint.get("/<club_id>")
@blueprint.access("caller", errors=(501,), or_lobby_token=True)
@blueprint.answers(200, ClubSchema())
def get_club(club_id: str) -> Json:
    """Get a club

    For its members and the operator.
    """
    return _with_invite_link(views.get_club(context.backend(), context.caller(), club_id))


@blueprint.patch("/<club_id>")
@blueprint.access("caller", errors=(409, 501))
@blueprint.arguments(ClubChanges(), example={"renew_invite_code": True})
@blueprint.answers(200, ClubSchema())
def update_club(wanted: Json, club_id: str) -> Json:
    """Rename a club, renew its invite code, set its deadline, or host its bots here

    For its admins and the operator.
    """
    return _with_invite_link(organising.update(context.backend(), context.caller(), club_id, wanted))


@blueprint.delete("/<club_id>")
@blueprint.access("caller", errors=(501,))
@blueprint.answers(204)
def delete_club(club_id: str) -> None:
    """Delete a club, with its games, tournaments, ladders, submissions and ratings

    For its admins and the operator. Games under way are aborted, and tournaments cancelled. Within seconds
    they are all deleted, ended ones and archives too. Players that were made for the club are erased, unless
    they are in another club, or a game or tournament elsewhere needs them. Other members' players stay.
    """
    deleting.delete(context.backend(), context.caller(), club_id)


def _with_invite_link(club: Json) -> Json:
    code = club.get("invite_code")
    return club | {"invite_link": link_to(f"club={club['id']}", f"invite={code}")} if code else club
