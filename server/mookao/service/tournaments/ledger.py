"""The one path by which a tournament changes, and what it then needs of a worker."""

import time
from collections.abc import Callable
from typing import TypeVar

from mookao.competition.tally import Tally
from mookao.service.backend import Backend, now_ms
from mookao.service.problems import Problem, forbidden, not_found
from mookao.store import tournaments
from mookao.store.commit import Commit, Stored, until_won
from mookao.store.players import Player
from mookao.store.tournament_commit import Ledger
from mookao.store.tournament_state import Entrant, Leaving, Stage, Tournament
from mookao.store.tournaments import QUICK, SLOW

T = TypeVar("T")

_WORKER_PATIENCE_SECONDS = 3


def load(backend: Backend, tournament_id: str) -> Tournament:
    return _stored(backend, tournament_id).value


def change(backend: Backend, tournament_id: str, edit: Callable[[Ledger], T]) -> T:
    """After a lost race, `edit` is called again with a fresh ledger."""

    def attempt(commit: Commit) -> T:
        ledger = Ledger(backend.db, commit, *_stored(backend, tournament_id), now_ms())
        result = edit(ledger)
        save(backend, ledger)
        return result

    return until_won(backend.db, attempt)


def change_once(backend: Backend, stored: Stored[Tournament], edit: Callable[[Ledger], object]) -> None:
    """For slow work: if the tournament has changed since it was read, that change made it due again."""
    commit = Commit(backend.db)
    ledger = Ledger(backend.db, commit, *stored, now_ms())
    edit(ledger)
    save(backend, ledger)
    commit.send()


def save(backend: Backend, ledger: Ledger) -> None:
    ledger.save(next_job(backend, ledger.tournament, ledger.now))


def next_job(backend: Backend, tournament: Tournament, now: int) -> tuple[str, int] | None:
    """None while it only waits for its games to end."""
    if tournament.chores:
        return QUICK, now
    if tournament.status == "running" and tournament.is_open:
        if tournament.is_between_rounds:
            return SLOW, now
        has_room = tournament.games_live < backend.config.max_live_games
        return (QUICK, now) if (tournament.ready and has_room) or not tournament.games_live else None
    if tournament.is_open or tournament.stage == Stage.ANNOUNCED:
        return SLOW, tournament.expires_at or now
    return None if tournament.games_live else (SLOW, now)


def wait_for_worker(
    backend: Backend, tournament_id: str, is_done: Callable[[Tournament], object]
) -> Tournament:
    """Gives the worker a moment, so that whoever asked for something usually finds it done."""
    give_up_at = time.monotonic() + _WORKER_PATIENCE_SECONDS
    with backend.bell.waiter(tournament_id) as waiter:
        while not is_done(tournament := load(backend, tournament_id)):
            if waiter.dismissed or time.monotonic() > give_up_at:
                break
            waiter.wait(give_up_at - time.monotonic())
    return tournament


def idle_expiry(backend: Backend, now: int) -> int:
    """When a tournament that is left unstarted or paused from now on is cancelled."""
    return now + max(backend.config.keep_ms, backend.config.start_within_ms)


def check_organiser(tournament: Tournament, caller: Player) -> None:
    if caller.id != tournament.organiser_id:
        raise forbidden("Only the tournament's organiser can do that.")


def check_open(tournament: Tournament) -> None:
    if not tournament.is_open:
        raise Problem(409, "tournament_over", "This tournament is over, and can't change any more.")


def check_registering(tournament: Tournament) -> None:
    check_open(tournament)
    if tournament.status != "registering":
        raise Problem(409, "tournament_started", "This tournament has started already.")


def take_out(ledger: Ledger, entrant: Entrant, status: str) -> None:
    entrant.status = status
    entrant.left = Leaving(ledger.now, ledger.tournament.round, ledger.tournament.games_arranged)


def tallies_of(entrants: list[Entrant]) -> tuple[dict[str, Tally], dict[str, Tally]]:
    """Of all games, and of each entrant's last round."""
    return {e.id: Tally(e.counts) for e in entrants}, {e.id: Tally(e.round_counts) for e in entrants}


def _stored(backend: Backend, tournament_id: str) -> Stored[Tournament]:
    stored = tournaments.load(backend.db, tournament_id)
    if stored is None:
        raise not_found("tournament", tournament_id)
    return stored
