"""Lets the operator have the server host a club's bots. The club's host token is then the server's own."""

from contextlib import suppress

from mookao.service.backend import Backend
from mookao.service.caller import OPERATOR, Caller
from mookao.service.clubs.changes import change
from mookao.service.players import auth
from mookao.service.problems import Problem, forbidden
from mookao.store.clubs import hosted_here
from mookao.store.clubs.draft import ClubDraft


def allow(backend: Backend, caller: Caller, draft: ClubDraft, is_allowed: bool) -> None:
    """A change ends the host that is running, whoever's it is. Its games wait for the next one."""
    if not caller.is_operator:
        raise forbidden("Only the server's operator can say whether it hosts a club's bots.")
    if is_allowed and not hosted_here.is_leased(backend.db):
        detail = "This server runs no hosts. Start it with `mookao serve --host-bots` first."
        raise Problem(409, "runs_no_hosts", detail)
    club = draft.club
    if club.host_here != is_allowed:
        club.host_here, club.host_token_by, club.host_token_made_with = is_allowed, OPERATOR.id, b""
        # Nobody has this token. With none at all, tournaments would seat the members in place of their bots.
        club.host_token_hash = auth.new_token(club.id)[1]
        draft.forget_host()


def new_token(backend: Backend, club_id: str) -> str | None:
    """Makes the token for the server's next host of this club, and ends the one before."""

    def edit(draft: ClubDraft) -> str | None:
        if not draft.club.host_here:
            return None
        token, draft.club.host_token_hash = auth.new_token(club_id)
        return token

    with suppress(Problem):  # The club has just been deleted.
        return change(backend, club_id, edit, allow_when_full=True)
    return None
