"""This job of the worker opens and ends seasons, makes their leaderboards final, and deletes pools.

Whatever began while a pool was open counts in it, however late it ends. So nobody gains by stalling, and a
late worker delays only the word `final`.
"""

from collections.abc import Iterator

from mookao.clock import now_ms
from mookao.pacing import paced_chunks
from mookao.rules.draft import Draft
from mookao.service.backend import Backend
from mookao.service.faults import logging_failure
from mookao.store import matchmaking, players, pool_seats, pools, ratings
from mookao.store.clubs import queries as clubs
from mookao.store.keys import Schedule
from mookao.store.pools import Pool
from mookao.store.redis import schedules
from mookao.store.tournaments import queries as tournaments
from mookao.store.tournaments.state import Stage, Tournament

_LEASE_MS = 5000
_SHORTEST_WAIT_MS, _LONGEST_WAIT_MS = 500, 60_000
_AT_ONCE = 250


def run_due(backend: Backend) -> float:
    db, now = backend.db, now_ms()
    for partition, due in schedules.claim_due(db, Schedule.POOLS, now, 10, _LEASE_MS, allow_when_full=True):
        for pool_id in due:
            with logging_failure("A pool could not be brought up to date", pool=pool_id):
                due_at = _step(backend, pool_id)
                schedules.release(db, partition, Schedule.POOLS, pool_id, now + _LEASE_MS, due_at)
    return max(schedules.seconds_until_due(db, Schedule.POOLS), 0.05)


def close_queues(backend: Backend, pool_id: str) -> bool:
    """Aborts a pool's waiting tables for good. Returns whether any game is still to be played or rated."""

    def close(draft: Draft) -> bool:
        if draft.game.status == "waiting":
            draft.abort()
        return draft.game.status != "aborted"

    players.bar(backend.db, pool_id)  # stops the requests that found the pool open a moment ago
    has_more = False
    for some in paced_chunks(pool_seats.game_ids(backend.db, pool_id), _AT_ONCE):
        found = backend.games.change_many(some, close, allow_when_full=True)
        has_more |= any(found.values())
        for lost in set(some) - found.keys():
            pool_seats.forget_game(backend.db, lost)
    return has_more


def unfinished_tournaments(backend: Backend, pool: Pool) -> Iterator[Tournament]:
    """Yields the tournaments that name a pool, and may still have games for it to rate."""
    for tournament in tournaments.all_followed_by(backend.db, pool.id):
        if tournament.pool_id == pool.id and tournament.stage < Stage.PUBLISHED:
            yield tournament


def purge(backend: Backend, pool: Pool) -> None:
    """Deletes all that is stored of a pool that is deleted, or whose club is."""
    db = backend.db
    members = clubs.all_members(db, pool.club_id, with_former=True) if pool.club_id else []
    ratings.forget_all(db, pool.id, [member.player_id for member in members])
    matchmaking.forget_queues(db, pool.id)
    if not pool.is_built_in:
        pools.delete(db, pool)


def _step(backend: Backend, pool_id: str) -> int | None:
    """Does what is due in a pool, and returns when it next needs a worker."""
    if (stored := pools.load(backend.db, pool_id, even_if_deleted=True)) is None:
        return None
    pool, status = stored.value, stored.value.status
    if pool.is_deleted:
        close_queues(backend, pool.id)
        purge(backend, pool)
    elif status != pool.announced:
        # Once its end is announced, no request can move it, whatever that process's clock says.
        pools.change(backend.db, pool.id, lambda fresh: setattr(fresh, "announced", fresh.status))
        return now_ms()
    elif status != "ended":
        return pool.starts_at if status == "upcoming" else pool.ends_at
    elif not pool.is_final:
        if close_queues(backend, pool.id) or _awaits_tournament(backend, pool):
            overrun = now_ms() - (pool.ends_at or 0)  # games with a day for each move may take weeks
            return now_ms() + min(max(overrun // 100, _SHORTEST_WAIT_MS), _LONGEST_WAIT_MS)
        pools.change(backend.db, pool.id, lambda fresh: setattr(fresh, "is_final", True))
    return None


def _awaits_tournament(backend: Backend, pool: Pool) -> bool:
    starts = (tournament.started_at for tournament in unfinished_tournaments(backend, pool))
    return any(started_at and pool.status_at(started_at) == "open" for started_at in starts)
