"""Every change to a club goes through `change`."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from mookao.json_values import quote
from mookao.service.backend import Backend, need_database
from mookao.service.caller import OPERATOR
from mookao.service.problems import Problem, not_found
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft, change_club
from mookao.store.clubs.state import Club, Member

T = TypeVar("T")


def change(
    backend: Backend, club_id: str, edit: Callable[[ClubDraft], T], allow_when_full: bool = False
) -> T:
    """After a lost race, `edit` is called again with a fresh draft."""

    def checked_edit(draft: ClubDraft) -> T:
        result = edit(draft)
        _check_server_keeps_host_token(draft.club)
        return result

    need_database(backend)
    for result in change_club(backend.db, club_id, checked_edit, allow_when_full):
        return result
    raise not_found("club", club_id)


def _check_server_keeps_host_token(club: Club) -> None:
    """The server would only take a replaced or ended token back, so that is refused."""
    if club.host_here and club.host_token_by != OPERATOR.id:
        detail = (
            "The server itself hosts this club's bots, and has its host token. Its operator can stop that"
        )
        raise Problem(403, "hosted_here", f"{detail}: mookao club host-here {club.id} --off")


def check_external_ids_are_free(draft: ClubDraft, members: Iterable[Member]) -> None:
    wanted = {member.external_id: member.player_id for member in members if member.external_id}
    for external_id, holder in queries.holders_of(draft.db, draft.club.id, list(wanted)).items():
        if holder != wanted[external_id]:
            name = queries.members(draft.db, draft.club.id, [holder], with_former=True)[holder].name
            detail = f"The member {quote(name)} ({holder}) has the external_id {quote(external_id)} already."
            raise Problem(409, "external_id_taken", detail)
