"""Who belongs to a club, and what that allows. Games, ratings and tournaments all ask here."""

from collections.abc import Iterable

from mookao.json_values import quote
from mookao.service.backend import Backend, need_database
from mookao.service.problems import Problem, forbidden, not_found
from mookao.store.clubs import queries
from mookao.store.clubs.state import Club, Member
from mookao.store.players import OPERATOR, Player


def load_club(backend: Backend, club_id: str) -> Club:
    need_database(backend)
    stored = queries.load(backend.db, club_id)
    if stored is None:
        raise not_found("club", club_id)
    return stored.value


def find(backend: Backend, club_id: str | None, player_id: str) -> Member | None:
    if club_id is None or queries.load(backend.db, club_id) is None:
        return None
    return queries.member(backend.db, club_id, player_id)


def is_admin(backend: Backend, club_id: str | None, caller: Player) -> bool:
    stored = queries.load(backend.db, club_id) if club_id else None
    return stored is not None and caller.id in stored.value.admin_ids


def may_manage(club: Club, caller: Player) -> bool:
    return caller is OPERATOR or caller.id in club.admin_ids


def check_admin(club: Club, caller: Player) -> Club:
    if not may_manage(club, caller):
        raise forbidden("Only an admin of the club can do that.")
    return club


def check_member(backend: Backend, club_id: str, caller: Player) -> Club:
    """For reading, which a suspended member and the operator may do too."""
    club = load_club(backend, club_id)
    if caller is not OPERATOR and queries.member(backend.db, club_id, caller.id) is None:
        raise not_a_member()
    return club


def not_a_member() -> Problem:
    return forbidden("That is only for the club's members.")


def check_may_play(backend: Backend, club_id: str, player_ids: Iterable[str]) -> dict[str, Member]:
    load_club(backend, club_id)
    wanted = list(player_ids)
    found = queries.members(backend.db, club_id, wanted)
    for player_id in wanted:
        if player_id not in found:
            raise forbidden(f"Only members play in a club, and the player {quote(player_id)} isn't one.")
        if found[player_id].suspended:
            detail = f"The club has suspended {quote(found[player_id].name)} ({player_id})."
            raise Problem(403, "suspended", detail)
    return found
