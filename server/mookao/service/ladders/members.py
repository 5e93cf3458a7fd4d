"""A club's ladders react here when a member leaves, comes back, is renamed or is erased.

A finished ladder keeps the member's row, so that nobody else's rank moves.
"""

from collections.abc import Callable

from mookao.service.backend import Backend
from mookao.store.clubs.state import Club, Member
from mookao.store.ladders import queries
from mookao.store.ladders.draft import LadderDraft, change_ladder
from mookao.store.ladders.state import FormerMember, LadderEntrant


def on_leaving(backend: Backend, club: Club, member: Member) -> None:
    def edit(draft: LadderDraft, entrant: LadderEntrant) -> None:
        if draft.is_finished and not entrant.has_left:
            entrant.former_member = entrant.former_member or FormerMember(member.name, member.external_id)
        else:
            entrant.has_left = True

    _change_entrants(backend, club, member.player_id, edit)


def on_coming_back(backend: Backend, club: Club, player_id: str) -> None:
    """Marks a returning member as having left its ladders, which data of an earlier release may not say."""

    def edit(draft: LadderDraft, entrant: LadderEntrant) -> None:
        entrant.has_left |= entrant.former_member is None

    _change_entrants(backend, club, player_id, edit)


def on_renaming(backend: Backend, club: Club, member: Member) -> None:
    """Updates the copy of a member's name that a finished ladder took when the member once left."""

    def edit(draft: LadderDraft, entrant: LadderEntrant) -> None:
        if kept := entrant.former_member:
            kept.name, kept.external_id = member.name, member.external_id or kept.external_id

    _change_entrants(backend, club, member.player_id, edit)


def on_erasure(backend: Backend, club: Club, player_id: str) -> None:
    """Erases an entrant's text, after `on_leaving`. Its figures stay, since others' ratings rest on them."""

    def edit(draft: LadderDraft, entrant: LadderEntrant) -> None:
        entrant.has_left |= entrant.former_member is None
        entrant.former_member, entrant.version.label = FormerMember(None, None), ""
        draft.put_versions(player_id, [])

    _change_entrants(backend, club, player_id, edit)


def _change_entrants(
    backend: Backend, club: Club, player_id: str, edit: Callable[[LadderDraft, LadderEntrant], None]
) -> None:
    def edit_entrant(draft: LadderDraft) -> None:
        if entrant := queries.entrant(draft.db, draft.ladder.id, player_id):
            edit(draft, entrant)
            draft.put_entrant(entrant)

    for ladder in queries.load_many(backend.db, club.ladder_ids):
        change_ladder(backend.db, ladder.id, edit_entrant, allow_when_full=True)
