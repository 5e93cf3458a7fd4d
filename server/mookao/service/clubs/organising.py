"""Creates a club, and changes its name, its invite code, its deadline and who hosts its bots."""

import secrets

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.service import limits, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.clubs import hosting_here, views
from mookao.service.clubs.changes import change
from mookao.service.problems import forbidden
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft, create_club, note_joining
from mookao.store.clubs.state import Club, Member
from mookao.store.ids import make_club_id


def create(backend: Backend, caller: Caller, dedup_id: str, name: str) -> Json:
    creator = caller.player

    def add_admin(draft: ClubDraft) -> None:
        draft.refuse_if_barred(creator.id, creator.owner_id)
        draft.add(Member(creator.id, creator.name, role="admin"))

    need_database(backend)
    if creator.was_made_by_another:  # or a closed server could be filled from one roster's token
        raise forbidden("A player that was made for a tournament or a club can't create a club.")
    db = backend.db
    club = Club(make_club_id(dedup_id, len(db.partitions)), name, creator.id, _new_invite_code(), now_ms())
    if queries.load(db, club.id, even_if_deleted=True) is None:
        limits.check_room(backend)
        check_may_join_another(backend, creator.id)
        limits.spend(backend, "new clubs", creator.answerable_id, backend.config.clubs_per_hour)
        note_joining(db, club.id, [creator.id])
        create_club(db, club, add_admin)
    return views.get_club(backend, caller, club.id)


def update(backend: Backend, caller: Caller, club_id: str, changes: Json) -> Json:
    def edit(draft: ClubDraft) -> None:
        club = membership.check_admin(draft.club, caller)
        club.name = changes.get("name", club.name)
        club.submissions_close_at = changes.get("submissions_close_at", club.submissions_close_at)
        if changes.get("renew_invite_code"):
            club.invite_code = _new_invite_code()
        if "host_here" in changes:
            hosting_here.allow(backend, caller, draft, changes["host_here"])

    change(backend, club_id, edit)
    return views.get_club(backend, caller, club_id)


def check_may_join_another(backend: Backend, player_id: str) -> None:
    most = backend.config.max_clubs
    limits.check_quota(backend, "clubs", most, lambda: len(queries.memberships(backend.db, player_id)))


def _new_invite_code() -> str:
    return secrets.token_hex(10)
