"""Creates, changes and deletes a pool."""

from typing import Any

from msgspec.structs import replace

from mookao.clock import now_ms
from mookao.json_values import Json, quote
from mookao.rules.registry import RULESETS, settle_options
from mookao.rules.times import write_optional_time
from mookao.service import limits, pool_access
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.pools import seasons, views
from mookao.service.problems import Problem, invalid, not_found, refusing_invalid_input
from mookao.store import pool_seats, pools
from mookao.store.ids import POOL, make_id, make_id_beside
from mookao.store.pools import Pool

MAX_POOLS = 200  # of one club, or public
NOW = "now"  # as `ends_at`
# With another of these, a rating would no longer mean what it did, or a waiting player would be misled.
_FIXED_ONCE_USED = ("rules", "table_size", "players", "starts_at")


def create(
    backend: Backend, caller: Caller, dedup_id: str, *, ruleset: str, club_id: str | None = None, **asked: Any
) -> Json:
    def check_count(others: int) -> None:
        if others >= MAX_POOLS:
            raise Problem(409, "too_many_pools", f"There are {MAX_POOLS} pools here already. Delete one.")

    pool_access.check_may_manage(backend, caller, club_id)
    pool_id = make_id_beside(club_id, POOL, dedup_id) if club_id else make_id(f"{POOL}0", dedup_id)
    pool = replace(pools.default_pool(ruleset, club_id), id=pool_id, created_at=now_ms())
    _set(pool, asked)
    if pool.status == "ended":
        raise invalid("ends_at: That time has passed.")
    pool.announced = pool.status
    limits.check_room(backend)
    if not caller.is_operator:
        limits.spend(backend, "new pools", caller.answerable_id, backend.config.tournaments_per_hour)
    pools.create(backend.db, pool, check_count)
    return views.get_pool(backend, caller, pool.id)


def update(backend: Backend, caller: Caller, pool_id: str, asked: Json) -> Json:
    def edit(pool: Pool) -> Pool:
        old, now = replace(pool), now_ms()
        is_ending = asked.get("ends_at") == NOW  # sent again, it changes nothing
        end = {"ends_at": old.ends_at if old.status == "ended" else now} if is_ending else {}
        _set(pool, asked | end)
        changed = [name for name in Pool.__struct_fields__ if getattr(pool, name) != getattr(old, name)]
        if old.status == "ended" and set(changed) - {"name"}:
            when = write_optional_time(old.ends_at)
            raise pool_access.closed(f"ended at {when}, so only its name can change. Make a new one", old)
        if fixed := [name for name in changed if name in _FIXED_ONCE_USED]:
            _refuse_if_used(backend, old, fixed[0])
        if "ends_at" in changed and pool.ends_at is not None and pool.ends_at < now:
            raise invalid(f'ends_at: That time has passed. To end the season at once, send "{NOW}".')
        return pool

    _load_own(backend, caller, pool_id)
    for pool in pools.change(backend.db, pool_id, edit):
        return views.show_pools(backend, [pool])[0]
    raise not_found("pool", pool_id)


def delete(backend: Backend, caller: Caller, pool_id: str) -> None:
    """Hides a pool at once, and a worker then deletes its ratings. Its games under way are played out."""
    _refuse_if_named(backend, _load_own(backend, caller, pool_id), "be deleted")
    pools.change(backend.db, pool_id, lambda pool: setattr(pool, "is_deleted", True))
    seasons.close_queues(backend, pool_id)


def _load_own(backend: Backend, caller: Caller, pool_id: str) -> Pool:
    pool = pool_access.load_as_manager(backend, caller, pool_id)
    if pool.is_built_in:
        detail = f"The pool {quote(pool.id)} is built in, and stays as it is. Make one of your own."
        raise Problem(409, "pool_built_in", detail)
    return pool


def _set(pool: Pool, asked: Json) -> None:
    """Sets the fields of a request, and checks that they go together. An empty one is removed."""
    with refusing_invalid_input():
        for name, value in asked.items():
            if name == "rules":
                pool.rules = pools.options_for_any_table(pool.ruleset, value)
            elif name == "turn_seconds":
                pool.turn_ms = round(value * 1000)
            else:
                setattr(pool, name, value or None)
        table_size = pool.table_size or RULESETS[pool.ruleset].min_seats
        settle_options(pool.ruleset, pool_access.rules_of(pool), table_size)
    if pool.starts_at and pool.ends_at and pool.ends_at <= pool.starts_at:
        raise invalid("ends_at: Must be after starts_at.")


def _refuse_if_used(backend: Backend, pool: Pool, field: str) -> None:
    if pool.has_ratings or pool_seats.game_ids(backend.db, pool.id):
        why = "has rated games" if pool.has_ratings else "has players waiting or playing"
        raise Problem(409, "pool_in_use", f"This pool {why}, so its {field} can't change. Make a new one.")
    _refuse_if_named(backend, pool, f"change its {field}")


def _refuse_if_named(backend: Backend, pool: Pool, what: str) -> None:
    for tournament in seasons.unfinished_tournaments(backend, pool):
        detail = f"The tournament {tournament.id} names this pool, which can't {what} until that is over."
        raise Problem(409, "pool_in_use", detail)
