"""What is shown of a club. `service.clubs.views` makes these; the schemas document them."""

from marshmallow import fields

from mookao.api.games.schemas import sometimes
from mookao.api.http.fields import Answer, about, one_of_so_far, timestamp
from mookao.api.rosters import AboutARoster, WithToken

ROLES = ("member", "admin")


class ClubSchema(Answer):
    id = fields.String()
    name = fields.String()
    member_count = fields.Integer(metadata=about("With admins, and those who are suspended."))
    role = one_of_so_far(ROLES, "The caller's; null for the operator.", allow_none=True)
    suspended = fields.Boolean(metadata=about("Whether the caller is."))
    created_at = timestamp()
    submissions_close_at = timestamp(allow_none=True)
    host_online = fields.Boolean(metadata=about("Whether a host is checking and playing its submissions."))
    host_here = fields.Boolean(metadata=about("Whether the operator has the server itself run that host."))
    needs_host = fields.Boolean(metadata=about("Whether bots were handed in, and no host is online."))
    invite_code = fields.String(metadata=sometimes("For admins. Whoever has it can join."))
    invite_link = fields.String(metadata=sometimes("For admins: the same, for a browser."))


class MemberSchema(Answer):
    player_id = fields.String()
    name = fields.String(metadata=about("In this club. Only an admin changes it."))
    role = one_of_so_far(ROLES)
    suspended = fields.Boolean(metadata=about("It can read, but neither play nor act as an admin."))
    joined_at = timestamp()
    last_seen_at = timestamp("Its last request, to within a minute.", allow_none=True)
    token_replaced_at = timestamp("When its token was last replaced, by anybody.", allow_none=True)
    external_id = fields.String(allow_none=True, metadata=sometimes("For admins."))
    recoverable = fields.Boolean(
        metadata=sometimes("For admins and the member: it joined by itself, and lets them replace its token.")
    )
    made_for_club = fields.Boolean(
        metadata=sometimes("For admins: whether they can replace its token, and it goes with the club.")
    )
    submissions_close_at = fields.DateTime(
        allow_none=True,
        metadata=sometimes("For admins and the member itself: its own deadline. Null if the club's holds."),
    )


class AddedMemberSchema(MemberSchema, WithToken):
    pass


class ClubRosterSchema(AboutARoster):
    items = fields.List(fields.Nested(AddedMemberSchema), metadata=about("The new members, in file order."))
