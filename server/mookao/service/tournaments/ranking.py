"""A tournament's entrants and standings as they are now. A large one's are shared among its viewers."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from mookao.competition.standings import Standing, standings
from mookao.service.backend import Backend
from mookao.service.tournaments.changes import load_stored, tallies_of
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Entrant, Tournament
from mookao.threads import in_thread

T = TypeVar("T")

_LARGE = 200  # entrants


def rank(backend: Backend, tournament: Tournament, entrants: list[Entrant]) -> list[Standing]:
    """Reads no game: each entrant carries its own tally."""
    is_knockout = tournament.options.format == "knockout"
    history = queries.rounds(backend.db, tournament.id, 1, tournament.round) if is_knockout else []
    is_round_over = tournament.is_between_rounds and tournament.status != "cancelled"

    def compute() -> list[Standing]:
        tallies, last_round = tallies_of(entrants)
        return standings(
            tournament.settings,
            tallies.keys(),
            tallies,
            unranked=[entrant.id for entrant in entrants if entrant.left],
            latecomers=[entrant.id for entrant in entrants if entrant.is_latecomer],
            history=history,
            last_round=last_round if is_round_over else None,
        )

    return in_thread(compute) if len(entrants) > _LARGE else compute()


def entrants_now(backend: Backend, tournament_id: str) -> list[Entrant]:
    """In order of entry. They may be shared, so they are only to be read."""
    return _shared(backend, tournament_id, _read_entrants)


def standings_now(backend: Backend, tournament_id: str) -> list[tuple[Entrant, Standing]]:
    """Best first. They may be shared, so they are only to be read."""
    return _shared(backend, tournament_id, _read_standings)


def _read_entrants(backend: Backend, tournament: Tournament) -> list[Entrant]:
    return queries.all_entrants(backend.db, tournament.id)


def _read_standings(backend: Backend, tournament: Tournament) -> list[tuple[Entrant, Standing]]:
    entrants = {entrant.id: entrant for entrant in _read_entrants(backend, tournament)}
    return [(entrants[row.entrant_id], row) for row in rank(backend, tournament, list(entrants.values()))]


@dataclass
class _Cached:
    lock: threading.Lock = field(default_factory=threading.Lock)
    revision: bytes = b""
    read_at: float = 0.0
    value: Any = None


@lru_cache(maxsize=8)
def _cached(tournament_id: str, read: object) -> _Cached:
    return _Cached()


def _shared(backend: Backend, tournament_id: str, read: Callable[[Backend, Tournament], T]) -> T:
    """Never out of date: a cached value is of the current revision, or was read after it was asked for."""
    asked_at, stored = time.monotonic(), load_stored(backend, tournament_id)
    if stored.value.entrants <= _LARGE:
        return read(backend, stored.value)
    cached = _cached(tournament_id, read)
    with cached.lock:
        if cached.revision != stored.revision and cached.read_at < asked_at:
            read_at, (tournament, revision) = time.monotonic(), load_stored(backend, tournament_id)
            cached.value = read(backend, tournament)
            cached.revision, cached.read_at = revision, read_at
        value: T = cached.value
    return value
