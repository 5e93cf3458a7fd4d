"""An entrant's name stays as it was entered until an organiser changes it, and no two are alike."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count

from mookao.names import MAX_NAME_LENGTH, name_key
from mookao.pacing import paced
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import Problem
from mookao.service.tournaments.changes import change, entrant_id_for, entrant_of, is_organiser
from mookao.store.keys import field_for
from mookao.store.players import Player
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Stage

_RENAMINGS_NOTED = 100


def tell_apart(draft: TournamentDraft, entrants: Sequence[Entrant]) -> None:
    """Claims each entrant's name. If another has it, the number of entry is added: "Ala (17)"."""
    wanted = [entrant.name or entrant.label or "" for entrant in entrants]
    fields = [_field(name) for name in paced(wanted)]
    taken = queries.is_name_taken(draft.db, draft.tournament.id, fields)
    claimed: set[str] = set()
    for entrant, name, field, is_taken in paced(zip(entrants, wanted, fields, taken, strict=True)):
        if is_taken or field in claimed:
            marks = (f" ({entrant.number}{f'.{n}' * (n > 1)})" for n in count(1))
            numbered = (name[: MAX_NAME_LENGTH - len(mark)] + mark for mark in marks)
            free = next(one for one in numbered if _field(one) not in claimed and not is_taken_in(draft, one))
            _set(entrant, free)
            field = _field(free)
        claimed.add(field)
        draft.claim_name(field)


def is_taken_in(draft: TournamentDraft, name: str) -> bool:
    return queries.is_name_taken(draft.db, draft.tournament.id, [_field(name)])[0]


def rename(draft: TournamentDraft, entrant: Entrant, name: str, caller: Caller) -> None:
    old = entrant.name or entrant.label or ""
    if name == old or (old.startswith(f"{name} ({entrant.number}") and is_taken_in(draft, name)):
        return
    _set(entrant, name)
    if _field(name) != _field(old):
        draft.free_name(_field(old))
        tell_apart(draft, [entrant])
    is_noted = not caller.is_operator and draft.tournament.stage < Stage.NOTED
    if is_noted and len(entrant.interventions) < _RENAMINGS_NOTED:
        entrant.interventions.append((draft.now, "renamed"))


def before_player_is_renamed(backend: Backend, caller: Caller, player: Player, name: str) -> None:
    """Renames a player's entrants in the tournaments that the caller runs, or for the operator in all."""

    def edit(draft: TournamentDraft, entrant: Entrant) -> None:
        if caller.is_operator or is_organiser(backend, draft.tournament, caller):
            rename(draft, entrant, name, caller)
        elif entrant.name is None:
            entrant.name = player.name

    change_entries(backend, player.id, edit)


def forget_player(backend: Backend, player_id: str) -> None:
    def edit(draft: TournamentDraft, entrant: Entrant) -> None:
        draft.free_name(_field(entrant.name or ""))
        entrant.name = entrant.external_id = None

    change_entries(backend, player_id, edit)


def change_entries(
    backend: Backend,
    player_id: str,
    edit: Callable[[TournamentDraft, Entrant], None],
    club_id: str | None = None,
) -> None:
    """Changes the player's entrant in each of its tournaments, or in those of one club."""

    def edit_entrant(draft: TournamentDraft) -> None:
        for entrant in draft.entrants([entrant_id_for(draft.tournament, player_id)]).values():
            edit(draft, entrant)

    for tournament in paced(queries.all_followed_by(backend.db, player_id)):
        if club_id in (None, tournament.club_id) and entrant_of(backend, tournament, player_id):
            with suppress(Problem):  # it has been deleted meanwhile
                change(backend, tournament.id, edit_entrant, allow_when_full=True)


def _set(entrant: Entrant, name: str) -> None:
    if entrant.bot:
        entrant.label = name
    else:
        entrant.name = name


def _field(name: str) -> str:
    return field_for(name_key(name))
