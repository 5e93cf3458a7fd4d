"""Changes, suspends and removes members."""

from collections.abc import Mapping

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.rules.draft import as_member
from mookao.service import membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.clubs import views
from mookao.service.clubs.changes import change, check_external_ids_are_free
from mookao.service.ladders import members as ladder_members
from mookao.service.ladders.changes import unfinished
from mookao.service.out_of_play import take_out
from mookao.service.problems import Problem, not_found
from mookao.service.tournaments import names
from mookao.store import players, pools, ratings
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft
from mookao.store.clubs.state import Club, Member
from mookao.store.ladders import queries as ladders
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant

MAX_ADMINS = 100


def update(backend: Backend, caller: Caller, club_id: str, player_id: str, changes: Json) -> Json:
    """`changes` has fields of a Member. A change that is sent again finishes what it began."""

    def edit(draft: ClubDraft) -> Member:
        membership.check_admin(draft.club, caller)
        member = views.find_member(backend, caller, club_id, player_id)
        old_external_id = member.external_id
        for field, value in changes.items():
            setattr(member, field, None if value == "" else value)
        check_external_ids_are_free(draft, [member])
        draft.put(member, old_external_id)
        _check_admins(draft.club.admin_ids)
        return member

    member = change(backend, club_id, edit, allow_when_full=True)
    if "name" in changes or "external_id" in changes:
        ladder_members.on_renaming(backend, membership.load_club(backend, club_id), member)
        _update_entries(backend, caller, club_id, member, "name" in changes)
    if changes.get("suspended"):
        _take_out_of_play(backend, caller, club_id, member.player_id)
    elif "suspended" in changes:
        players.unbar(backend.db, as_member(club_id, member.player_id))
    return views.show_member(club_id, member, players.load(backend.db, member.player_id), True)


def give_external_ids(backend: Backend, admin: Caller, club_id: str, by_player: Mapping[str, str]) -> None:
    """Gives these external ids to the members who have none yet."""

    def edit(draft: ClubDraft) -> list[Member]:
        membership.check_admin(draft.club, admin)
        lacking = [
            one for one in queries.members(draft.db, club_id, by_player).values() if not one.external_id
        ]
        for member in lacking:
            member.external_id = by_player[member.player_id]
            draft.put(member, None)
        check_external_ids_are_free(draft, lacking)
        return lacking

    for member in change(backend, club_id, edit):
        _update_entries(backend, admin, club_id, member, is_renamed=False)


def remove(backend: Backend, caller: Caller, club_id: str, player_id: str) -> None:
    """Removes a member. The membership goes last, so that a removal which failed can be sent again."""

    def edit(draft: ClubDraft) -> None:
        if current := queries.member(draft.db, club_id, wanted):
            draft.remove(current)
            _check_admins(draft.club.admin_ids)

    wanted, club = caller.id if player_id == "me" else player_id, membership.load_club(backend, club_id)
    if wanted != caller.id:
        membership.check_admin(club, caller)
    member = queries.members(backend.db, club_id, [wanted], with_former=True).get(wanted)
    if member is None:
        raise not_found("member", player_id)
    if not member.has_left:
        if wanted == caller.id and _has_a_bot(backend, club, wanted):
            membership.check_may_withdraw(
                backend, caller, club, wanted, "leave with a bot, unless an admin removes you"
            )
        _check_admins([admin_id for admin_id in club.admin_ids if admin_id != wanted])
        _take_out_of_play(backend, caller, club_id, wanted)
        ladder_members.on_leaving(backend, club, member)
        change(backend, club_id, edit, allow_when_full=True)
    ratings.unlist(backend.db, pools.all_of(backend.db, club_id), wanted)


def _has_a_bot(backend: Backend, club: Club, player_id: str) -> bool:
    """Says whether leaving would delete a submission of the member's, or take it off a ladder."""
    entrants = (ladders.entrant(backend.db, one.id, player_id) for one in unfinished(backend, club, now_ms()))
    has_handed_in = bool(queries.submissions(backend.db, club.id, player_id, limit=1))
    return has_handed_in or any(entrant and not entrant.has_left for entrant in entrants)


def _check_admins(admin_ids: list[str]) -> None:
    if not admin_ids:
        raise Problem(409, "last_admin", "A club needs an admin. Make another one first, or delete the club.")
    if len(admin_ids) > MAX_ADMINS:
        raise Problem(409, "too_many_admins", f"A club has at most {MAX_ADMINS} admins.")


def _take_out_of_play(backend: Backend, caller: Caller, club_id: str, player_id: str) -> None:
    players.bar(backend.db, as_member(club_id, player_id))
    take_out(backend, {player_id}, club_id, membership.is_own_act(backend, caller, player_id))


def _update_entries(backend: Backend, admin: Caller, club_id: str, member: Member, is_renamed: bool) -> None:
    """Updates the member's tournament entrants, which keep its name and id so that it can be graded."""

    def edit(draft: TournamentDraft, entrant: Entrant) -> None:
        entrant.external_id = member.external_id
        if is_renamed:
            names.rename(draft, entrant, member.name, admin)

    names.change_entries(backend, member.player_id, edit, club_id)
