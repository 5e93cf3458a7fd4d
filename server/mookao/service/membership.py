"""Says who belongs to a club, and what that allows. Games, ratings and tournaments all ask here."""

from collections.abc import Iterable

from mookao.clock import now_ms
from mookao.json_values import quote
from mookao.rules.times import write_optional_time
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.problems import Problem, forbidden, not_found
from mookao.store import players
from mookao.store.clubs import queries
from mookao.store.clubs.state import Club, Member
from mookao.store.players import Player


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


def is_admin(backend: Backend, club_id: str | None, caller: Caller) -> bool:
    stored = queries.load(backend.db, club_id) if club_id else None
    return stored is not None and caller.has_rights_of(*stored.value.admin_ids)


def may_manage(club: Club, caller: Caller) -> bool:
    return caller.is_operator or caller.has_rights_of(*club.admin_ids)


def check_admin(club: Club, caller: Caller) -> Club:
    if not may_manage(club, caller):
        raise forbidden("Only an admin of the club can do that.")
    return club


def load_as_admin(backend: Backend, caller: Caller, club_id: str) -> Club:
    return check_admin(load_club(backend, club_id), caller)


def check_member(backend: Backend, club_id: str, caller: Caller) -> Club:
    """Checks the right to read a club's data, which a suspended member and the operator have too."""
    club = load_club(backend, club_id)
    if not caller.is_operator and queries.member(backend.db, club_id, caller.id) is None:
        raise not_a_member()
    return club


def not_a_member() -> Problem:
    return forbidden("That is only for the club's members.")


def check_may_act(backend: Backend, caller: Caller, club_id: str) -> Member:
    """Checks the right to do more than read, which a suspended member lacks."""
    return check_may_play(backend, club_id, [caller.id])[caller.id]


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


def check_before_deadline(club: Club, author: Member, what: str, sent_at: int | None = None) -> None:
    """Refuses an author, even an admin, after its deadline. `what` is the act, as in "hand a bot in"."""
    if club.is_closed_to(author, sent_at or now_ms()):
        whose = "Your" if author.submissions_close_at else "The club's"
        detail = f"{whose} submissions closed at {write_optional_time(club.deadline_for(author))}."
        raise Problem(409, "submissions_closed", f"{detail} After that, you can't {what}.")


def limits_holder(club: Club, player: Player) -> str:
    """Returns the id of whoever's limits a player uses up in the club.

    That is its owner's, unless the owner is an admin, whose managed players are other people.
    """
    return player.id if player.answerable_id in club.admin_ids else player.answerable_id


def sharing_limits(backend: Backend, club: Club, player: Player) -> list[str]:
    """Returns the ids of all who have one set of limits with this player in the club."""
    who = limits_holder(club, player)
    managed = [] if who in club.admin_ids else players.managed_ids(backend.db, who)
    return [who, *queries.members(backend.db, club.id, managed)]


def is_own_act(backend: Backend, caller: Caller, player_id: str) -> bool:
    """Says whether the caller is that player or its owner, and not an admin acting on somebody else."""
    player = players.load(backend.db, player_id) if caller.own_player else None
    return player is not None and caller.id in player.with_owner


def check_may_withdraw(backend: Backend, caller: Caller, club: Club, author_id: str, what: str) -> None:
    """An author may withdraw its own bot unless suspended, until its deadline. An admin may any other."""
    if author_id == caller.id:
        check_before_deadline(club, check_may_act(backend, caller, club.id), what)
    else:
        check_admin(club, caller)
