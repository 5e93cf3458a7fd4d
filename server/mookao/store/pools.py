"""Stores pools. Those that are built in are worked out from their ids, and have no document.

A built-in pool's id gives the keys that ratings had before there were pools, so none had to be moved.
"""

import json
from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.rules.game import DEFAULT_TURN_MS, Settings
from mookao.rules.options import resolve
from mookao.rules.registry import RULESETS
from mookao.store.ids import CLUB, POOL, partition_of
from mookao.store.keys import Audience, Schedule, default_pool_id
from mookao.store.news import Notice, queue_notice
from mookao.store.redis.commit import NEW, Commit, Reader, Stored, encode
from mookao.store.redis.db import Db
from mookao.store.redis.retries import commit_with_retries

T = TypeVar("T")

STATUSES = ("upcoming", "open", "ended")
PLAYERS = {"anyone": ("human", "bot"), "humans": ("human",), "bots": ("bot",)}
_WITH_A_PRESET = {"makao-popular": ("makao", "popular")}


class Pool(Struct, omit_defaults=True):
    """Fields are stored by name, and times are milliseconds since 1970."""

    id: str
    name: str
    ruleset: str
    rules: str  # every option, as JSON text. One that depends on the table's size is null
    club_id: str | None = None
    table_size: int | None = None  # if it takes only one
    turn_ms: int = DEFAULT_TURN_MS
    stand_in: str | None = None
    players: str = "anyone"
    created_at: int | None = None  # one that is built in has none
    starts_at: int | None = None
    ends_at: int | None = None
    has_ratings: bool = False
    announced: str = ""  # the status that its listeners were last told of
    is_final: bool = False
    is_deleted: bool = False  # it stays until its ratings are gone

    @property
    def is_built_in(self) -> bool:
        return self.created_at is None

    def status_at(self, moment: int) -> str:
        if self.ends_at is not None and self.ends_at <= moment:
            return "ended"
        return "upcoming" if moment < (self.starts_at or 0) else "open"

    @property
    def status(self) -> str:
        """A season that has ended stays so, even if the server's clock is put back."""
        return "ended" if self.announced == "ended" else self.status_at(now_ms())

    def admits(self, kind: str) -> bool:
        return kind in PLAYERS[self.players]


_pools = Reader(Pool)
_lists = Reader(list[str])


def pool_id_of(settings: Settings) -> str:
    """Names the pool of a rated game, even of one that an earlier release made."""
    return settings.pool_id or default_pool_id(settings.ruleset, settings.club_id)


def options_for_any_table(ruleset: str, asked: Json) -> str:
    """Returns a pool's `rules`. Every option is named, so a later release's defaults change none."""
    game = RULESETS[ruleset]
    return json.dumps(resolve(game.known_options, game.presets, asked), separators=(",", ":"))


def default_pool(ruleset: str, club_id: str | None) -> Pool:
    rules = options_for_any_table(ruleset, {})
    return Pool(default_pool_id(ruleset, club_id), RULESETS[ruleset].title, ruleset, rules, club_id)


def built_in(club_id: str | None) -> list[Pool]:
    found = [default_pool(ruleset, club_id) for ruleset in RULESETS]
    for pool_id, (ruleset, preset) in {} if club_id else _WITH_A_PRESET.items():
        rules = options_for_any_table(ruleset, {"preset": preset})
        found.append(Pool(pool_id, f"{RULESETS[ruleset].title} ({preset})", ruleset, rules))
    return found


def load(db: Db, pool_id: str, even_if_deleted: bool = False) -> Stored[Pool] | None:
    """Loads a pool, without asking whether its club is still there."""
    if partition_of(pool_id, POOL) is None:
        tail = pool_id.rpartition("-")[2]
        club_id = None if partition_of(tail, CLUB) is None else tail
        return next((Stored(pool, NEW) for pool in built_in(club_id) if pool.id == pool_id), None)
    stored = _pools.get(db, db.keys.pool(pool_id))
    return stored if stored and (even_if_deleted or not stored.value.is_deleted) else None


def made_ids(db: Db, club_id: str | None) -> Stored[list[str]]:
    """Lists the pools that were made, oldest first, with any that are still being deleted."""
    return _lists.get(db, db.keys.pools_of(club_id)) or Stored([], NEW)


def all_of(db: Db, club_id: str | None, even_if_deleted: bool = False) -> list[Pool]:
    """Lists a club's pools, or the public ones: newest first, and then those that are built in."""
    made = _pools.get_many(db, [db.keys.pool(pool_id) for pool_id in reversed(made_ids(db, club_id).value)])
    kept = [stored.value for stored in made if stored and (even_if_deleted or not stored.value.is_deleted)]
    return [*kept, *built_in(club_id)]


def notice_of(event: str, pool_id: str, club_id: str | None) -> Notice:
    return Notice(event, {"pool_id": pool_id, "club_id": club_id}, now_ms())


def create(db: Db, pool: Pool, check_count: Callable[[int], None]) -> None:
    """Stores a new pool, unless it is there already. `check_count` is given how many others there are."""

    def attempt(commit: Commit) -> None:
        others = made_ids(db, pool.club_id)
        if pool.id not in others.value:
            check_count(len(others.value))
            commit.put(key, others.revision, [*others.value, pool.id])
            if pool.club_id:
                commit.refuse_if_barred(_partition(pool), pool.club_id)
            _save(db, commit, pool, NEW)

    key = db.keys.pools_of(pool.club_id)
    commit_with_retries(db, key, attempt)


def change(db: Db, pool_id: str, edit: Callable[[Pool], T]) -> list[T]:
    """Returns [what `edit` returned], or [] for no such pool. After a lost race, `edit` runs again."""

    def attempt(commit: Commit) -> list[T]:
        if (stored := load(db, pool_id)) is None:
            return []
        as_read, result = encode(stored.value), edit(stored.value)
        if encode(stored.value) != as_read:
            _save(db, commit, *stored)
        return [result]

    return commit_with_retries(db, db.keys.pool(pool_id), attempt, allow_when_full=True)


def note_rating(db: Db, commit: Commit, stored: Stored[Pool]) -> None:
    """Goes with a commit of ratings, which then fails if the pool has become final or been deleted."""
    pool, key = stored.value, db.keys.pool(stored.value.id)
    if pool.has_ratings:
        commit.guard(key, stored.revision)
    elif not pool.is_built_in:
        pool.has_ratings = True
        commit.put(key, stored.revision, pool)


def delete(db: Db, pool: Pool) -> None:
    """Deletes a pool's own keys, once its ratings are gone."""

    def attempt(commit: Commit) -> None:
        ids = made_ids(db, pool.club_id)
        if left := [other for other in ids.value if other != pool.id]:
            commit.put(key, ids.revision, left)
        else:
            commit.guard(key, ids.revision)
            commit.remove("DEL", key)
        commit.remove("DEL", db.keys.pool(pool.id))
        commit.remove("ZREM", db.keys.schedule(_partition(pool), Schedule.POOLS), pool.id)

    key = db.keys.pools_of(pool.club_id)
    commit_with_retries(db, key, attempt, allow_when_full=True)


def _save(db: Db, commit: Commit, pool: Pool, revision: bytes) -> None:
    """Writes a pool, tells its listeners, and has a worker see when it next needs one."""
    commit.put(db.keys.pool(pool.id), revision, pool)
    queue_notice(commit, db.keys, _partition(pool), notice_of("pool.changed", pool.id, pool.club_id))
    if pool.is_final:
        queue_notice(commit, db.keys, _partition(pool), notice_of("standings.changed", pool.id, pool.club_id))
    commit.write("ZADD", db.keys.schedule(_partition(pool), Schedule.POOLS), now_ms(), pool.id)
    commit.publish(Audience.WORKERS, Schedule.POOLS.value)


def _partition(pool: Pool) -> int:
    return partition_of(pool.id, POOL) or 0
