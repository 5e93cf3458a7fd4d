"""A club's members."""

from flask import Response

from mookao.api.clubs.schemas import ROLES, AddedMemberSchema, ClubRosterSchema, MemberSchema
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import (
    Choice,
    Deadline,
    ExternalId,
    Flag,
    LongPageQuery,
    Name,
    Request,
    Text,
    about,
    page_of,
)
from mookao.api.http.files import FileBody
from mookao.api.rosters import (
    KINDS,
    ROSTER_DOCS,
    RosterPreviewSchema,
    RosterQuery,
    read_upload,
    roster_response,
    with_link,
)
from mookao.json_values import Json
from mookao.service import membership
from mookao.service.clubs import joining, members, rosters, views
from mookao.service.problems import invalid
from mookao.uploads.rosters import MAX_BYTES, Person

blueprint = Blueprint("members", "A club's members. `me` stands for the caller's id.", "/v1/clubs/<club_id>")

# Each way in, with the other fields that it takes.
_WAYS = {
    "name": {"external_id", "managed", "kind"},
    "player_id": {"external_id"},
    "invite_code": {"recoverable"},
}


class NewMember(Request):
    name = Name(metadata=about("For an admin: of a new player."))
    managed = Flag(metadata=about("The admin owns the new player, and acts as it with `Act-As`."))
    kind = Choice(KINDS, metadata=about("Of the new player. By default, `human`."))
    player_id = Text(64, metadata=about("For an admin: its own managed player."))
    external_id = ExternalId(
        metadata=about("Your own id for it, such as a student number. Only admins see it.")
    )
    invite_code = Text(128, metadata=about("For anybody, to join."))
    recoverable = Flag(
        metadata=about(
            "With `invite_code`: while it is a member, the admins may replace its token if it is lost, and "
            "so could act as it. Joining again with false takes that back."
        )
    )


class MemberChanges(Request):
    role = Choice(ROLES)
    suspended = Flag(
        metadata=about(
            "It is withdrawn from the club's tournaments, and its games that count there are aborted."
        )
    )
    name = Name(metadata=about("In this club alone."))
    external_id = ExternalId(may_be_empty=True, metadata=about("An empty one removes it."))
    submissions_close_at = Deadline("Its own deadline for bots, which replaces the club's.")


class MembersQuery(LongPageQuery):
    external_id = ExternalId(metadata=about("For admins: only the member who has it."))


@blueprint.post("/members")
@blueprint.access("player", errors=(409, 429, 501), idempotent=True)
@blueprint.arguments(NewMember(), example={"name": "Gosia Nowak", "external_id": "412345"})
@blueprint.answers(201, AddedMemberSchema(), also={200: (AddedMemberSchema(), "It is a member already.")})
def add_member(new: Json, club_id: str) -> tuple[Json, int]:
    """Join a club, or add a member

    Anybody sends `{"invite_code"}` to join. An admin sends `{"name"}` for a new player, whose token comes
    back once, or `{"player_id"}` for its own managed player.
    """
    backend, caller, is_new = context.backend(), context.caller(), True
    way = next((way for way in _WAYS if way in new), None)
    if way is None:
        raise invalid("Give name, player_id or invite_code.")
    if extra := new.keys() - {way, *_WAYS[way]}:
        raise invalid(f"{min(extra)}: It doesn't go with {way}.")
    if way == "name":
        person = Person(new["name"], 1, new.get("external_id"))
        kind, managed = new.get("kind", "human"), new.get("managed", False)
        [member] = joining.add_new(backend, caller, club_id, context.dedup_id(), [person], kind, managed)
    elif way == "player_id":
        member, is_new = joining.add_own(backend, caller, club_id, new["player_id"], new.get("external_id"))
    else:
        member, is_new = joining.join(backend, caller, club_id, new["invite_code"], new.get("recoverable"))
    return with_link(member, f"club={club_id}"), 201 if is_new else 200


@blueprint.post("/roster")
@blueprint.doc(**ROSTER_DOCS)
@blueprint.access(
    "player", errors=(409, 429, 501), idempotent=True, upload=FileBody(MAX_BYTES, membership.load_as_admin)
)
@blueprint.arguments(RosterQuery(), location="query")
@blueprint.answers(201, ClubRosterSchema(), also={200: (RosterPreviewSchema(), "A dry run.")})
def upload_club_roster(query: Json, club_id: str) -> Response:
    """Add everyone on a class list who isn't a member yet

    For admins. The file is read as for a tournament. A row is a member's if it has its `external_id`; or its
    name, where either has no id. Each other row becomes a new player, whose token comes back once.
    """
    upload = read_upload(query)
    outcome = rosters.add_roster(context.backend(), context.caller(), club_id, context.dedup_id(), upload)
    return roster_response(query, outcome, f"club={club_id}")


@blueprint.get("/members")
@blueprint.access("caller", errors=(501,), or_lobby_token=True)
@blueprint.arguments(MembersQuery(), location="query")
@blueprint.answers(200, page_of(MemberSchema))
def list_members(query: Json, club_id: str) -> Json:
    """List a club's members, in order of joining

    For its members and the operator.
    """
    paging = query.get("cursor"), query["limit"]
    return views.list_members(context.backend(), context.caller(), club_id, query.get("external_id"), *paging)


@blueprint.get("/members/<player_id>")
@blueprint.access("caller", errors=(501,), or_lobby_token=True)
@blueprint.answers(200, MemberSchema())
def get_member(club_id: str, player_id: str) -> Json:
    """Get a member"""
    return views.get_member(context.backend(), context.caller(), club_id, player_id)


@blueprint.patch("/members/<player_id>")
@blueprint.access("caller", errors=(409, 501))
@blueprint.arguments(MemberChanges(), example={"suspended": True})
@blueprint.answers(200, MemberSchema())
def update_member(wanted: Json, club_id: str, player_id: str) -> Json:
    """Promote, suspend or rename a member, or give it a deadline

    For admins and the operator. The last admin can't be demoted or suspended.
    """
    return members.update(context.backend(), context.caller(), club_id, player_id, wanted)


@blueprint.delete("/members/<player_id>")
@blueprint.access("caller", errors=(409, 501))
@blueprint.answers(204)
def remove_member(club_id: str, player_id: str) -> None:
    """Remove a member, or leave

    It is withdrawn from the club's tournaments and unfinished ladders, and its submissions are deleted. One
    who leaves resigns its games in the club; one who is removed loses none that count. If it joins again, it
    has its rating, and any suspension or deadline, as before. The last admin can't leave, nor can the author
    of a bot while suspended or after its deadline.
    """
    members.remove(context.backend(), context.caller(), club_id, player_id)
