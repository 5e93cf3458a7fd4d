"""Reads a tournament's entrants and standings. A large one's are cached for all its viewers."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, TypeVar

from mookao.competition.knockout import going_on, is_final
from mookao.competition.luck import with_luck
from mookao.competition.standings import Standing, standings
from mookao.service.backend import Backend
from mookao.service.tournaments.changes import load_stored, tallies_of
from mookao.store.redis.db import Db
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Entrant, Tournament
from mookao.threads import in_thread

T = TypeVar("T")

_LARGE = 200  # entrants


@dataclass
class _Cached:
    lock: threading.Lock = field(default_factory=threading.Lock)
    revision: bytes = b""
    read_at: float = 0.0
    value: Any = None


@lru_cache(maxsize=12)
def _cached(tournament_id: str, read: object) -> _Cached:
    return _Cached()


def _cached_if_large(read: Callable[[Backend, Tournament], T]) -> Callable[[Backend, str], T]:
    """Makes `read` take a tournament's id. What it returns may be shared, and so must not be changed."""

    def read_now(backend: Backend, tournament_id: str) -> T:
        asked_at, stored = time.monotonic(), load_stored(backend, tournament_id)
        if stored.value.entrants <= _LARGE:
            return read(backend, stored.value)
        cached = _cached(tournament_id, read)
        with cached.lock:  # A value will do if it is current, or was read after this call began.
            if cached.revision != stored.revision and cached.read_at < asked_at:
                read_at, (tournament, revision) = time.monotonic(), load_stored(backend, tournament_id)
                cached.value = read(backend, tournament)
                cached.revision, cached.read_at = revision, read_at
            value: T = cached.value
        return value

    return read_now


def rank(backend: Backend, tournament: Tournament, entrants: list[Entrant]) -> list[Standing]:
    """Ranks entrants by the tallies that they carry, without reading any game."""
    is_knockout = tournament.options.format == "knockout"
    history = queries.rounds(backend.db, tournament.id, 1, tournament.round) if is_knockout else []
    is_round_over = tournament.is_between_rounds and tournament.status != "cancelled"

    def compute() -> list[Standing]:
        tallies, last_round = tallies_of(entrants)
        rows = standings(
            tournament.settings,
            tallies.keys(),
            tallies,
            unranked=[entrant.id for entrant in entrants if entrant.left and not entrant.keeps_place],
            latecomers=[entrant.id for entrant in entrants if entrant.is_latecomer],
            history=history,
            last_round=last_round if is_round_over else None,
            drew_lots=[entrant.id for entrant in entrants if entrant.drew_lots],
        )
        if tournament.status != "finished":
            return rows
        return with_luck(rows, history, last_round, [one.id for one in entrants if one.had_close_call])

    return in_thread(compute) if len(entrants) > _LARGE else compute()


def owing_replays(db: Db, tournament: Tournament) -> set[str]:
    """Returns the ids of those at any table, of any round so far, with a void game still to replay."""
    voided = queries.fixtures(db, tournament.id, queries.voided_game_ids(db, tournament.id)).values()
    tables = queries.tables(db, tournament.id, {one.table for one in voided if one.void and one.void.replay})
    return {
        entrant_id
        for (round_number, _), table in tables.items()
        if table.replays or (table.live and round_number < tournament.round)
        for entrant_id in table.entrants
    }


@_cached_if_large
def entrants_now(backend: Backend, tournament: Tournament) -> list[Entrant]:
    """Returns the entrants in order of entry."""
    return queries.all_entrants(backend.db, tournament.id)


@_cached_if_large
def standings_now(backend: Backend, tournament: Tournament) -> list[tuple[Entrant, Standing]]:
    """Returns the standings, best first."""
    entrants = {entrant.id: entrant for entrant in queries.all_entrants(backend.db, tournament.id)}
    return [(entrants[row.entrant_id], row) for row in rank(backend, tournament, list(entrants.values()))]


@_cached_if_large
def done_now(backend: Backend, tournament: Tournament) -> set[str]:
    """Returns the ids of those whose last table has finished, though their round may not have."""
    is_knockout, number = tournament.options.format == "knockout", tournament.round
    if not (number and tournament.is_open and (is_knockout or tournament.is_in_last_round)):
        return set()
    [paired] = queries.rounds(backend.db, tournament.id, number, number)
    tables = queries.tables(
        backend.db, tournament.id, ((number, n) for n in range(1, len(paired.tables) + 1))
    )
    done = {
        entrant_id
        for table in tables.values()
        if not table.has_games_left(tournament.options.games_per_table)
        for entrant_id in table.entrants
    }
    if not is_knockout:
        return (done | set(filter(None, [paired.sits_out]))) - owing_replays(backend.db, tournament)
    if not done or is_final(paired):
        return done
    entrants = queries.all_entrants(backend.db, tournament.id)
    present = [entrant.id for entrant in entrants if entrant.left is None]
    compute = partial(going_on, tournament.settings, present, paired, *tallies_of(entrants))
    return done - (in_thread(compute) if len(entrants) > _LARGE else compute())
