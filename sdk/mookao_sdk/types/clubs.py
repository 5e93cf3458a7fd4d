"""Clubs and their members."""

from typing import NotRequired, TypedDict


class Club(TypedDict):
    id: str
    name: str
    member_count: int
    role: str | None  # yours: member or admin; None for the operator
    suspended: bool  # whether you are
    created_at: str
    submissions_close_at: str | None
    host_online: bool
    host_here: bool  # whether the server itself runs its host
    needs_host: bool  # whether bots were handed in, and no host is online
    invite_code: NotRequired[str]  # for admins
    invite_link: NotRequired[str]


class Member(TypedDict):
    player_id: str
    name: str  # in this club
    role: str
    suspended: bool
    joined_at: str
    last_seen_at: str | None
    token_replaced_at: str | None
    external_id: NotRequired[str | None]  # for admins
    recoverable: NotRequired[bool]  # for admins and the member: it lets them replace its token
    made_for_club: NotRequired[bool]  # for admins
    # Its own deadline, or None when the club's holds. It is for admins and the member itself.
    submissions_close_at: NotRequired[str | None]


class AddedMember(Member):
    is_new_player: bool
    token: str | None  # only of a new player
    join_link: str | None
