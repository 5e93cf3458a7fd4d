"""Says which of a tournament's games are rated, and in which pool."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from mookao.competition.ratings import Contender, may_be_rated
from mookao.service import pool_access, ratings
from mookao.service.backend import Backend
from mookao.service.problems import Problem
from mookao.store import players
from mookao.store.keys import default_pool_id
from mookao.store.players import Player
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Entrant, Tournament


def check_fits_pool(backend: Backend, tournament: Tournament, starts_at: int | None) -> None:
    if tournament.pool_id:
        pool_access.check_tournament_fits(
            backend,
            tournament.pool_id,
            club_id=tournament.club_id,
            ruleset=tournament.options.ruleset,
            rules=tournament.options.rules,
            table_size=tournament.options.table_size,
            starts_at=starts_at,
        )


def leave_pool_unless_fitting(backend: Backend, tournament: Tournament, starts_at: int | None) -> None:
    """The worker has nobody to refuse, so a tournament whose season is over is played unrated."""
    try:
        check_fits_pool(backend, tournament, starts_at)
    except Problem as why:
        tournament.options = replace(tournament.options, pool_id=None, rated=False)
        tournament.warnings["not_rated"] = f"It is not rated. {why.detail}"


def check_kinds(backend: Backend, tournament: Tournament, people: Iterable[Player]) -> None:
    """Refuses a bot for a pool of humans, and a human for one of bots."""
    if tournament.pool_id and (pool := pool_access.find(backend, tournament.pool_id)):
        for player in people:
            pool_access.check_kind(pool.value, player)


def of_wrong_kind(backend: Backend, tournament: Tournament, player_ids: Iterable[str | None]) -> set[str]:
    pool = pool_access.find(backend, tournament.pool_id) if tournament.pool_id else None
    if pool is None or pool.value.players == "anyone":
        return set()
    people = players.load_many(backend.db, player_ids)
    return {player.id for player in people.values() if not pool.value.admits(player.kind)}


def pool_for(backend: Backend, tournament: Tournament, seated: Sequence[Entrant]) -> str | None:
    """Returns the id of the pool that rates a game of these entrants, if any does."""
    is_rated = _are_rated(tournament, seated)
    if not is_rated or of_wrong_kind(backend, tournament, (entrant.player_id for entrant in seated)):
        return None
    return _pool_id(backend, tournament)


def rate_in_club(backend: Backend, tournament: Tournament) -> None:
    """Rates a club's tournament once it is over, when no game can be voided any more."""
    if not (tournament.options.rated and (pool_id := _pool_id(backend, tournament))):
        return
    entrants = {entrant.id: entrant for entrant in queries.all_entrants(backend.db, tournament.id)}
    counted = [f for f in queries.all_fixtures(backend.db, tournament.id) if f.places and not f.void]
    results = [
        ratings.GameToRate(
            f.game_id, [entrants[e].player_id or "" for e in f.entrants], f.places, f.forfeits, f.put_last
        )
        for f in sorted(counted, key=lambda fixture: fixture.ended_at)
        if _are_rated(tournament, (entrants[e] for e in f.entrants))
    ]
    ratings.rate_in(backend, pool_id, results)


def _are_rated(tournament: Tournament, seated: Iterable[Entrant]) -> bool:
    contenders = [Contender(entrant.player_id, entrant.behind) for entrant in seated]
    return may_be_rated(contenders, arranged=tournament.options.rated, fixed_deal=False)


def _pool_id(backend: Backend, tournament: Tournament) -> str | None:
    if not tournament.pool_id:
        return default_pool_id(tournament.options.ruleset, tournament.club_id)
    pool = pool_access.rating_tournament(backend, tournament.pool_id, tournament.started_at or 0)
    return pool.id if pool else None
