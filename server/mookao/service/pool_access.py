"""Finds a pool, and says who may read it, change it, and be rated in it."""

from mookao.json_values import Json, quote
from mookao.rules.registry import settle_options, stored_options
from mookao.rules.times import write_optional_time
from mookao.service import membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import (
    Problem,
    forbidden,
    invalid,
    not_found,
    refusing_invalid_input,
    unauthorized,
)
from mookao.store import pools
from mookao.store.clubs import queries as clubs
from mookao.store.players import Player
from mookao.store.pools import Pool
from mookao.store.redis.commit import Stored


def find(backend: Backend, pool_id: str) -> Stored[Pool] | None:
    """Returns a pool, unless it or its club is deleted."""
    stored = pools.load(backend.db, pool_id)
    club_id = stored.value.club_id if stored else None
    return None if club_id and clubs.load(backend.db, club_id) is None else stored


def load(backend: Backend, pool_id: str) -> Pool:
    if (stored := find(backend, pool_id)) is None:
        raise not_found("pool", pool_id)
    return stored.value


def check_may_read(backend: Backend, viewer: Caller | None, club_id: str | None) -> None:
    """Anybody may read the public pools and their ratings, and only its members a club's."""
    if club_id:
        if viewer is None:
            raise unauthorized("A club's pools and ratings are for its members: send a token.")
        membership.check_member(backend, club_id, viewer)


def load_for_viewer(backend: Backend, viewer: Caller | None, pool_id: str) -> Pool:
    pool = load(backend, pool_id)
    check_may_read(backend, viewer, pool.club_id)
    return pool


def check_may_manage(backend: Backend, caller: Caller, club_id: str | None) -> None:
    if club_id:
        membership.load_as_admin(backend, caller, club_id)
    elif not caller.is_operator:
        raise forbidden("The public pools are the operator's. A club's admins can make pools in their club.")


def check_open(pool: Pool) -> None:
    if (status := pool.status) == "upcoming":
        raise closed(f"opens at {write_optional_time(pool.starts_at)}", pool)
    if status == "ended":
        raise closed(f"ended at {write_optional_time(pool.ends_at)}", pool)


def closed(when: str, pool: Pool) -> Problem:
    return Problem(409, "pool_closed", f"The pool {quote(pool.name)} {when}.")


def check_kind(pool: Pool, player: Player) -> None:
    if not pool.admits(player.kind):
        detail = f"This pool is for {pool.players}, and the player {quote(player.name)} is a {player.kind}."
        raise Problem(403, "wrong_kind", detail)


def check_matches(pool: Pool, **asked: object) -> None:
    """Refuses a request that names a pool, and then says something else of one of its fields."""
    for field, value in asked.items():
        if value != (its := getattr(pool, field)):
            raise invalid(f"{field}: The pool has {quote(its)}, not {quote(value)}.")


def rules_of(pool: Pool) -> Json:
    return stored_options(pool.ruleset, pool.rules)


def load_as_manager(backend: Backend, caller: Caller, pool_id: str) -> Pool:
    pool = load(backend, pool_id)
    check_may_manage(backend, caller, pool.club_id)
    return pool


def check_tournament_fits(
    backend: Backend,
    pool_id: str,
    *,
    club_id: str | None,
    ruleset: str,
    rules: str,
    table_size: int,
    starts_at: int | None = None,
) -> Pool:
    """Checks that a tournament can be rated in a pool. `rules` are its settled options."""
    pool = load(backend, pool_id)
    check_matches(pool, club_id=club_id, ruleset=ruleset)
    with refusing_invalid_input():
        wanted = stored_options(ruleset, settle_options(ruleset, rules_of(pool), table_size))
    for name, value in stored_options(ruleset, rules).items():
        if name != "preset" and value != wanted[name]:
            detail = f"rules: The pool has {name} {quote(wanted[name])}, not {quote(value)}."
            raise invalid(f"{detail} Send the pool's own rules.")
    if pool.status == "ended":
        check_open(pool)
    if starts_at is not None and pool.status_at(starts_at) != "open":
        raise closed(f"isn't open at {write_optional_time(starts_at)}, when the tournament starts", pool)
    return pool


def rating_tournament(backend: Backend, pool_id: str, started_at: int) -> Pool | None:
    """Returns the pool if it rates a tournament. It rates the whole of one that started while it was open."""
    stored = find(backend, pool_id)
    is_rating = stored and not stored.value.is_final and stored.value.status_at(started_at) == "open"
    return stored.value if stored and is_rating else None
