"""Every change to a tournament goes through here, as do the checks that come before one."""

import time
from collections.abc import Callable
from typing import TypeVar

from mookao.clock import now_ms
from mookao.competition.tally import Tally
from mookao.service import membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import Problem, forbidden, invalid, not_found
from mookao.service.tournaments.steps import next_step
from mookao.store import players
from mookao.store.ids import make_id
from mookao.store.keys import saves_of
from mookao.store.redis.commit import Commit, Stored
from mookao.store.redis.retries import commit_with_retries
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Point, Tournament

T = TypeVar("T")

MAX_GAMES = 100_000
_WORKER_WAIT_SECONDS = 3


def load(backend: Backend, tournament_id: str) -> Tournament:
    return load_stored(backend, tournament_id).value


def change(
    backend: Backend, tournament_id: str, edit: Callable[[TournamentDraft], T], allow_when_full: bool = False
) -> T:
    """Saves what `edit` changes, if anything. After a lost race, it is called again with a fresh draft."""

    def attempt(commit: Commit) -> T:
        draft = TournamentDraft(backend.db, commit, *load_stored(backend, tournament_id), now_ms())
        result = edit(draft)
        if draft.is_changed:
            save(backend, draft)
        return result

    return commit_with_retries(
        backend.db, backend.db.keys.tournament(tournament_id), attempt, allow_when_full
    )


def change_once(
    backend: Backend, stored: Stored[Tournament], edit: Callable[[TournamentDraft], object]
) -> None:
    """Tries a worker's change once. A race is lost only to a change that has made the tournament due."""
    commit = Commit(backend.db)
    draft = TournamentDraft(backend.db, commit, *stored, now_ms())
    edit(draft)
    save(backend, draft)
    commit.send()


def save(backend: Backend, draft: TournamentDraft) -> None:
    due = next_step(draft.tournament, backend.config.max_live_games, draft.now)
    draft.save(due and (due.schedule, due.at))


def wait_for_worker(
    backend: Backend, tournament_id: str, is_done: Callable[[Tournament], object]
) -> Tournament:
    """Gives the worker a moment, so that whoever asked for something usually finds it done."""
    give_up_at = time.monotonic() + _WORKER_WAIT_SECONDS
    with backend.subscriber.waiter(saves_of(tournament_id)) as waiter:
        while not is_done(tournament := load(backend, tournament_id)):
            if waiter.cancelled or time.monotonic() > give_up_at:
                break
            waiter.wait(give_up_at - time.monotonic())
    return tournament


def idle_expiry(backend: Backend, now: int) -> int:
    """Returns when a tournament that is left unstarted or paused from now on is cancelled."""
    return now + max(backend.config.keep_ms, backend.config.start_within_ms)


def is_organiser(backend: Backend, tournament: Tournament, caller: Caller) -> bool:
    """A club's tournament is run by whoever are its admins now."""
    if tournament.club_id:
        return membership.is_admin(backend, tournament.club_id, caller)
    return caller.has_rights_of(tournament.organiser_id)


def answerable_id(backend: Backend, tournament: Tournament) -> str:
    """Returns whose limits a tournament uses up when it does something by itself."""
    organiser = players.load(backend.db, tournament.organiser_id)
    return organiser.answerable_id if organiser else tournament.organiser_id


def check_organiser(backend: Backend, tournament: Tournament, caller: Caller) -> None:
    if not is_organiser(backend, tournament, caller):
        who = "an admin of the tournament's club" if tournament.club_id else "the tournament's organiser"
        raise forbidden(f"Only {who} can do that.")


def load_as_organiser(backend: Backend, caller: Caller, tournament_id: str) -> Tournament:
    tournament = load(backend, tournament_id)
    check_organiser(backend, tournament, caller)
    return tournament


def check_open(tournament: Tournament) -> None:
    if not tournament.is_open:
        raise Problem(409, "tournament_over", "This tournament is over, and can't change any more.")


def take_out(draft: TournamentDraft, entrant: Entrant, status: str) -> None:
    entrant.status, entrant.left = status, point_now(draft)


def point_now(draft: TournamentDraft) -> Point:
    return Point(draft.now, draft.tournament.round, draft.tournament.games_arranged)


def entrant_id_for(tournament: Tournament, source: str) -> str:
    """Derives an entrant's id, so that no player is entered twice and nobody picks an id that wins lots."""
    return make_id("e", f"{tournament.seed}:{source}")


def entrant_of(backend: Backend, tournament: Tournament, player_id: str) -> Entrant | None:
    entrant_id = entrant_id_for(tournament, player_id)
    return queries.entrants(backend.db, tournament.id, [entrant_id]).get(entrant_id)


def check_size(tournament: Tournament, ahead: list[int]) -> None:
    """`ahead` has the number of tables in each round that is still to be paired."""
    to_come = tournament.games_unstarted + sum(ahead) * tournament.options.games_per_table
    if (games := tournament.games_arranged + to_come) > MAX_GAMES:
        raise invalid(
            f"games: A tournament has at most {MAX_GAMES:,} games, and this one would have {games:,}."
        )


def tallies_of(entrants: list[Entrant]) -> tuple[dict[str, Tally], dict[str, Tally]]:
    """Returns each entrant's tally of all games, and its tally of its last round."""
    shared: dict[frozenset[tuple[str, int]], Tally] = {}  # most of a large field are level with somebody

    def tally(counts: dict[str, int]) -> Tally:
        key = frozenset(counts.items())
        return shared.get(key) or shared.setdefault(key, Tally(counts))

    return {e.id: tally(e.counts) for e in entrants}, {e.id: tally(e.round_counts) for e in entrants}


def load_stored(backend: Backend, tournament_id: str) -> Stored[Tournament]:
    stored = queries.load(backend.db, tournament_id)
    if stored is None:
        raise not_found("tournament", tournament_id)
    return stored
