"""A player joins a club by its invite code, as an admin's own player, or as a new player."""

import hmac
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.draft import as_member
from mookao.service import limits, membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.clubs.changes import change, check_external_ids_are_free
from mookao.service.clubs.organising import check_may_join_another
from mookao.service.clubs.views import show_member
from mookao.service.ladders import members as ladder_members
from mookao.service.players import accounts
from mookao.service.problems import Problem, forbidden
from mookao.store import players, pools, ratings
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft, note_joining
from mookao.store.clubs.state import Club, Member
from mookao.store.errors import PlayerBarred
from mookao.store.ids import make_id
from mookao.store.players import Player
from mookao.uploads.rosters import Person

MEMBERS_PER_HOUR = 20_000


def join(
    backend: Backend, caller: Caller, club_id: str, invite_code: str, recoverable: bool | None = None
) -> tuple[Json, bool]:
    """Adds the caller to the club. Returns its Member, and whether that is new."""

    def check(club: Club) -> None:
        if not hmac.compare_digest(club.invite_code.encode(), invite_code.strip().lower().encode()):
            raise Problem(
                403, "wrong_invite_code", "That is not the club's invite code. It may have been renewed."
            )

    if recoverable is not None:
        accounts.check_may_allow_recovery(caller)
    member, is_new = _admit(backend, caller, club_id, caller.player, None, check)
    if is_new or recoverable is not None:
        accounts.allow_recovery(backend, caller.player, club_id, bool(recoverable))
    return show_member(
        club_id, member, players.load(backend.db, caller.id), member.is_admin, is_own=True
    ), is_new


def add_own(
    backend: Backend, admin: Caller, club_id: str, player_id: str, external_id: str | None
) -> tuple[Json, bool]:
    """Adds a managed player of the admin's, or one that was made for this club and has left it."""
    membership.load_as_admin(backend, admin, club_id)
    player = accounts.find(backend, admin, player_id)
    if player.owner_id != admin.id and player.club_id != club_id:
        raise forbidden("An admin adds only its own managed players. Others join with the invite code.")
    member, is_new = _admit(
        backend, admin, club_id, player, external_id, lambda club: membership.check_admin(club, admin)
    )
    if external_id not in (None, member.external_id):
        raise Problem(
            409, "already_member", "It is a member already, with another external_id. PATCH changes that."
        )
    return show_member(club_id, member, player, True), is_new


def add_new(
    backend: Backend,
    admin: Caller,
    club_id: str,
    dedup_id: str,
    people: Sequence[Person],
    kind: str,
    managed: bool = False,
    check: Callable[[Club], object] = lambda club: None,
) -> list[Json]:
    """Makes a player for each person, and adds them all or none. Each Member comes with its token."""
    named = [(f"{dedup_id}:{person.row}", person.name) for person in people]
    ids = [make_id(players.KIND, its_dedup_id) for its_dedup_id, _ in paced(named)]

    def edit(draft: ClubDraft) -> list[Member]:
        check(membership.check_admin(draft.club, admin))
        added = queries.members(draft.db, club_id, ids, with_former=True)  # by an earlier try of this request
        pairs = paced(zip(ids, people, strict=True))
        new = [Member(i, one.name, one.external_id, dedup_id=dedup_id) for i, one in pairs if i not in added]
        check_external_ids_are_free(draft, new)
        for member in paced(new):
            draft.add(member)
            added[member.player_id] = member
        check_space(backend, draft.club, 0)
        return [added[player_id] for player_id in ids]

    club = membership.load_as_admin(backend, admin, club_id)
    is_repeat = bool(queries.members(backend.db, club_id, ids[:1], with_former=True))
    if not is_repeat:
        _allow(backend, admin, club, len(people))
    made_for = {"owner_id": accounts.allow_managed(backend, admin)} if managed else {"club_id": club_id}
    made = accounts.make_players(backend, named, kind, **made_for)
    note_joining(backend.db, club_id, ids)
    try:
        members = change(backend, club_id, edit)
    except (Problem, PlayerBarred):
        accounts.unmake_players(backend, [] if is_repeat else [player for player, _ in made])
        raise
    return [
        show_member(club_id, member, player, True) | {"token": token}
        for member, (player, token) in paced(zip(members, made, strict=True))
    ]


def check_space(backend: Backend, club: Club, more: int) -> None:
    most = backend.config.max_club_members
    limits.check_quota(backend, "members in a club", most, lambda: club.members + more - 1)


def _admit(
    backend: Backend,
    caller: Caller,
    club_id: str,
    player: Player,
    external_id: str | None,
    check: Callable[[Club], object],
) -> tuple[Member, bool]:
    def edit(draft: ClubDraft) -> tuple[Member, bool]:
        check(draft.club)
        before = queries.members(draft.db, club_id, [player.id], with_former=True).get(player.id)
        if before and not before.has_left:
            return before, False
        check_space(backend, draft.club, 1)
        draft.refuse_if_barred(player.id, player.owner_id)
        member = replace(
            before or Member(player.id, ""), name=player.name, external_id=external_id, has_left=False
        )
        check_external_ids_are_free(draft, [member])
        draft.add(member)
        return member, True

    db, club = backend.db, membership.load_club(backend, club_id)
    check(club)
    if queries.member(db, club_id, player.id) is None:
        check_may_join_another(backend, player.id)
        _allow(backend, caller, club, 1)
        note_joining(db, club_id, [player.id])
        ladder_members.on_coming_back(backend, club, player.id)
    member, is_new = change(backend, club_id, edit)
    if member.may_play:  # it may have left a moment ago
        players.unbar(db, as_member(club_id, player.id))
    ratings.relist(db, pools.all_of(db, club_id), player.id)
    return member, is_new


def _allow(backend: Backend, caller: Caller, club: Club, more: int) -> None:
    limits.check_room(backend)
    check_space(backend, club, more)
    limits.spend(backend, "new members", caller.answerable_id, MEMBERS_PER_HOUR, more)
