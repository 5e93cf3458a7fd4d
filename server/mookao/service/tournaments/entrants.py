"""Entering and withdrawing."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from typing import TypeVar

from mookao.competition.names import name_key
from mookao.competition.rosters import MAX_ROWS, RosterError, read_roster
from mookao.json_values import Json, quote
from mookao.pacing import paced, paced_chunks
from mookao.service import limits, ratings
from mookao.service.backend import Backend
from mookao.service.games.house_bots import check_bot_name
from mookao.service.players.accounts import make_player
from mookao.service.problems import Problem, forbidden, not_found
from mookao.service.tournaments.changes import (
    change,
    check_open,
    check_organiser,
    check_registering,
    load,
    take_out,
)
from mookao.service.tournaments.views import name_of, people_of, show_entrant
from mookao.store import players
from mookao.store.ids import make_id
from mookao.store.players import OPERATOR, Player
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Tournament
from mookao.threads import in_thread

T = TypeVar("T")
R = TypeVar("R")

MAX_ENTRANTS = MAX_ROWS
ENTRANTS_PER_HOUR = 2 * MAX_ENTRANTS
ROSTERS_PER_HOUR = 300
ROSTER_KB_PER_HOUR = 50 * 1024
_KIND = "e"


def enter(backend: Backend, player: Player, tournament_id: str) -> tuple[Json, bool]:
    """The caller as an entrant, and whether it is a new one."""
    behind = list(filter(None, ratings.contender(backend, player).behind))
    entrant_id = _id_for(load(backend, tournament_id), player.id)

    def edit(draft: TournamentDraft) -> tuple[Entrant, bool]:
        tournament = draft.tournament
        entrant = draft.entrants([entrant_id]).get(entrant_id)
        if entrant and entrant.left is None:
            return entrant, False
        if tournament.options.entry != "open" and player.id != tournament.organiser_id:
            raise forbidden("This tournament is by invitation: its organiser enters the entrants.")
        check_registering(tournament)
        draft.refuse_if_barred(player.id, player.owner_id)
        if entrant is None:
            entrant = Entrant(entrant_id, 0, "", player.id, player.owner_id, behind)
            _add(draft, [entrant])
        entrant.status, entrant.left = "active", None
        return entrant, True

    _allow(backend, player, 1)
    entrant, is_new = change(backend, tournament_id, edit)
    return show_entrant(entrant, {player.id: player}), is_new


def add_bot(
    backend: Backend, caller: Player, tournament_id: str, dedup_id: str, bot: str, name: str | None
) -> Json:
    def edit(draft: TournamentDraft) -> Entrant:
        entrant_id = _id_for(draft.tournament, dedup_id)
        if repeated := draft.entrants([entrant_id]):
            return repeated[entrant_id]
        check_registering(draft.tournament)
        taken = set(map(name_key, paced(_names_taken(backend, tournament_id, dedup_id))))
        if name and name_key(name) in taken:
            raise _name_taken(name)
        numbered = (bot if number == 1 else f"{bot} {number}" for number in count(1))
        label = name or next(free for free in numbered if name_key(free) not in taken)
        entrant = Entrant(entrant_id, 0, dedup_id, bot=bot, label=label)
        _add(draft, [entrant])
        return entrant

    check_organiser(load(backend, tournament_id), caller)
    check_bot_name(bot)
    _allow(backend, caller, 1)
    return show_entrant(change(backend, tournament_id, edit), {})


def invite(backend: Backend, caller: Player, tournament_id: str, dedup_id: str, name: str, kind: str) -> Json:
    return _make_entrants(backend, caller, _inviting(backend, caller, tournament_id), dedup_id, [name], kind)[
        0
    ]


def enter_roster(
    backend: Backend,
    caller: Player,
    tournament_id: str,
    dedup_id: str,
    data: bytes,
    *,
    column: str | None,
    kind: str,
    dry_run: bool,
) -> list[Json]:
    tournament = _inviting(backend, caller, tournament_id)
    who = caller.owner_id or caller.id
    limits.spend(backend, "rosters", who, ROSTERS_PER_HOUR)
    limits.spend(backend, "KB of rosters", who, ROSTER_KB_PER_HOUR, len(data) // 1024 + 1)
    taken = _names_taken(backend, tournament_id, dedup_id)
    with _refusing_bad_rosters():
        names = in_thread(lambda: read_roster(data, column, taken=taken))
    if not dry_run:
        return _make_entrants(backend, caller, tournament, dedup_id, names, kind)
    check_registering(tournament)
    _check_space(tournament, len(names))
    return [{"name": name} for name in names]


def withdraw(backend: Backend, caller: Player, tournament_id: str, entrant_id: str) -> None:
    def edit(draft: TournamentDraft) -> None:
        tournament = draft.tournament
        wanted = _id_for(tournament, caller.id) if entrant_id == "me" else entrant_id
        entrant = draft.entrants([wanted]).get(wanted)
        if entrant is None:
            raise not_found("entrant", entrant_id)
        if caller is not OPERATOR and caller.id not in (
            tournament.organiser_id,
            entrant.player_id,
            entrant.owner_id,
        ):
            raise forbidden("Only the entrant, its owner or the organiser can withdraw it.")
        check_open(tournament)
        if entrant.status == "active":
            take_out(draft, entrant, "withdrawn")

    change(backend, tournament_id, edit)


def entrant_of(backend: Backend, tournament: Tournament, player_id: str) -> Entrant | None:
    entrant_id = _id_for(tournament, player_id)
    return queries.entrants(backend.db, tournament.id, [entrant_id]).get(entrant_id)


def _inviting(backend: Backend, caller: Player, tournament_id: str) -> Tournament:
    tournament = load(backend, tournament_id)
    check_organiser(tournament, caller)
    if caller.organiser_id:
        raise forbidden("A player that was made for a tournament can't make players of its own.")
    return tournament


def _make_entrants(
    backend: Backend, organiser: Player, tournament: Tournament, dedup_id: str, names: list[str], kind: str
) -> list[Json]:
    """The players are made first, and one commit then enters them all. If it is refused, they are erased."""
    behind = [organiser.id, *filter(None, [organiser.owner_id])]

    def is_repeat(now: Tournament) -> bool:
        first = _id_for(now, make_id(players.KIND, f"{dedup_id}:0"))
        if queries.entrants(backend.db, now.id, [first]):
            return True
        check_registering(now)
        _check_space(now, len(names))
        taken = set(map(name_key, paced(_names_taken(backend, now.id, dedup_id))))
        if clash := next((name for name in paced(names) if name_key(name) in taken), None):
            raise _name_taken(clash)
        return False

    def make(index: int) -> tuple[Player, str | None]:
        return make_player(backend, f"{dedup_id}:{index}", names[index], kind, organiser_id=organiser.id)

    def edit(draft: TournamentDraft) -> None:
        if not is_repeat(draft.tournament):
            _add(draft, entrants)

    if not is_repeat(tournament):
        _allow(backend, organiser, len(names))
    made = _concurrently(make, range(len(names)))
    entrants = [
        Entrant(_id_for(tournament, player.id), 0, dedup_id, player.id, None, behind)
        for player, _ in paced(made)
    ]
    try:
        change(backend, tournament.id, edit)
    except Problem:
        _concurrently(lambda pair: players.erase(backend.db, pair[0].id), made)
        raise
    return [
        show_entrant(entrant, {player.id: player}) | {"token": token}
        for entrant, (player, token) in paced(zip(entrants, made, strict=True))
    ]


def _id_for(tournament: Tournament, source: str) -> str:
    """A player has one id in a tournament, so it can't be entered twice. Ids decide lots: none is chosen."""
    return make_id(_KIND, f"{tournament.seed}:{source}")


def _add(draft: TournamentDraft, entrants: list[Entrant]) -> None:
    _check_space(draft.tournament, len(entrants))
    for entrant in paced(entrants):
        entrant.number = draft.tournament.entrants = draft.tournament.entrants + 1
        draft.put_entrant(entrant)
        if entrant.player_id:
            draft.follow(entrant.player_id)


def _concurrently(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Players are spread over a cluster, so each is a write of its own. Together they share a disk flush."""
    with ThreadPoolExecutor(16) as pool:
        return [result for some in paced_chunks(items, 64) for result in pool.map(work, some)]


def _names_taken(backend: Backend, tournament_id: str, dedup_id: str) -> list[str]:
    """Leaves out those that an earlier try of the same request entered."""
    others = [
        e for e in queries.all_entrants(backend.db, tournament_id) if e.dedup_id != dedup_id and not e.left
    ]
    people = people_of(backend, others)
    return [name for entrant in others if (name := name_of(entrant, people))]


def _allow(backend: Backend, caller: Player, entrants: int) -> None:
    limits.check_room(backend)
    limits.spend(backend, "new entrants", caller.owner_id or caller.id, ENTRANTS_PER_HOUR, entrants)


def _check_space(tournament: Tournament, more: int) -> None:
    if tournament.entrants + more > MAX_ENTRANTS:
        detail = (
            f"A tournament has at most {MAX_ENTRANTS:,} entrants, and this one has {tournament.entrants:,}."
        )
        raise Problem(409, "tournament_full", detail)


def _name_taken(name: str) -> Problem:
    return Problem(409, "name_taken", f"The name {quote(name)} is already entered.")


@contextmanager
def _refusing_bad_rosters() -> Iterator[None]:
    try:
        yield
    except RosterError as error:
        status, code = (413, "roster_too_large") if error.reason == "too_large" else (422, "invalid_roster")
        more = {"reason": error.reason, "rows": error.rows, "columns": error.columns}
        raise Problem(status, code, str(error), retry_after=None, **more) from None
