"""Makes all that anybody is shown of a club and its members."""

from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.times import write_optional_time, write_time
from mookao.service import hosting, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.paging import offset_of
from mookao.service.problems import forbidden, not_found
from mookao.store import players
from mookao.store.clubs import queries
from mookao.store.clubs.state import Club, Member
from mookao.store.players import Player


def show_club(backend: Backend, caller: Caller, club: Club, own: Member | None) -> Json:
    """`own` is the viewer's membership, and is None for the operator."""
    has_host = bool(hosting.online_host(backend, club.id))
    handed_in = (
        queries.submissions(backend.db, club.id, status, limit=1) for status in ("active", "checking")
    )
    shown = {
        "id": club.id,
        "name": club.name,
        "member_count": club.members,
        "role": own and own.role,
        "suspended": bool(own and own.suspended),
        "created_at": write_time(club.created_at),
        "submissions_close_at": write_optional_time(club.submissions_close_at),
        "host_online": has_host,
        "host_here": club.host_here,
        "needs_host": not has_host and any(handed_in),
    }
    return shown | {"invite_code": club.invite_code} if membership.may_manage(club, caller) else shown


def get_club(backend: Backend, caller: Caller, club_id: str) -> Json:
    club = membership.load_club(backend, club_id)
    own = queries.member(backend.db, club_id, caller.id)
    if own is None and not caller.is_operator:
        raise membership.not_a_member()
    return show_club(backend, caller, club, own)


def list_clubs(backend: Backend, caller: Caller, after: str | None, limit: int) -> Json:
    need_database(backend)
    found = [pair for pair in queries.memberships(backend.db, caller.id) if pair[0].id > (after or "")]
    next_cursor = found[limit - 1][0].id if len(found) > limit else None
    items = [show_club(backend, caller, *pair) for pair in found[:limit]]
    return {"items": items, "next_cursor": next_cursor}


def show_member(
    club_id: str, member: Member, player: Player | None, for_admin: bool, is_own: bool = False
) -> Json:
    shown: Json = {
        "player_id": member.player_id,
        "name": member.name,
        "role": member.role,
        "suspended": member.suspended,
        "joined_at": write_time(member.joined_at),
        "last_seen_at": write_optional_time(player.last_seen_at if player else None),
        "token_replaced_at": write_optional_time(player.token_replaced_at if player else None),
    }
    if for_admin:
        shown |= {
            "external_id": member.external_id,
            "made_for_club": bool(player and player.club_id == club_id),
        }
    if for_admin or is_own:
        shown["submissions_close_at"] = write_optional_time(member.submissions_close_at)
        shown["recoverable"] = player is not None and club_id in player.recoverable_by
    return shown


def get_member(backend: Backend, caller: Caller, club_id: str, player_id: str) -> Json:
    for_admin = membership.may_manage(membership.check_member(backend, club_id, caller), caller)
    member = find_member(backend, caller, club_id, player_id)
    player = players.load(backend.db, member.player_id)
    return show_member(club_id, member, player, for_admin, member.player_id == caller.id)


def find_member(backend: Backend, caller: Caller, club_id: str, player_id: str) -> Member:
    member = queries.member(backend.db, club_id, caller.id if player_id == "me" else player_id)
    if member is None:
        raise not_found("member", player_id)
    return member


def list_members(
    backend: Backend, caller: Caller, club_id: str, external_id: str | None, cursor: str | None, limit: int
) -> Json:
    db, for_admin = (
        backend.db,
        membership.may_manage(membership.check_member(backend, club_id, caller), caller),
    )
    if external_id is None:
        found = queries.members_after(db, club_id, offset_of(cursor), limit + 1)
    elif for_admin:
        found = list(
            queries.members(db, club_id, queries.holders_of(db, club_id, [external_id]).values()).values()
        )
    else:
        raise forbidden("Only an admin of the club can look for an external_id.")
    people = players.load_many(db, (member.player_id for member in found))
    items = [
        show_member(club_id, member, people.get(member.player_id), for_admin, member.player_id == caller.id)
        for member in paced(found[:limit])
    ]
    return {"items": items, "next_cursor": str(found[limit - 1].number) if len(found) > limit else None}
