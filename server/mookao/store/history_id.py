"""Redis notes the id that ties its data to one database, and the settings that the data was swept for."""

from typing import NamedTuple

from mookao.store.redis.db import FORMAT_WITH_HISTORY, HISTORY_FIELD, Db, Script

PROPOSED_FIELD = "history_proposed"
SWEPT_FIELD = "swept_for"

# A database is the cure for a Redis full of ended games, so a full one must take these.
_ALLOW_WHEN_FULL = "redis.call('HDEL', KEYS[1], '')  -- after a first write, a full Redis takes any"

_SET = Script(f"""
-- KEYS: meta. ARGV: fields and their values.
{_ALLOW_WHEN_FULL}
redis.call('HSET', KEYS[1], unpack(ARGV))
""")
_PROPOSE = Script(f"""
-- KEYS: meta. ARGV: an id. Returns the first that was proposed.
{_ALLOW_WHEN_FULL}
if not redis.call('HGET', KEYS[1], '{PROPOSED_FIELD}') then
  redis.call('HSET', KEYS[1], '{PROPOSED_FIELD}', ARGV[1])
end
return redis.call('HGET', KEYS[1], '{PROPOSED_FIELD}')
""")
_GIVE_UP = Script(f"""
-- KEYS: meta. ARGV: the id of the database that is lost.
if redis.call('HGET', KEYS[1], '{HISTORY_FIELD}') == ARGV[1] then
  redis.call('HDEL', KEYS[1], '{HISTORY_FIELD}', '{PROPOSED_FIELD}')
end
""")


class HistoryId(NamedTuple):
    proposed: str | None
    confirmed: str | None  # a database has taken it, so games may have gone there


def read(db: Db) -> HistoryId:
    proposed, confirmed = db.call("HMGET", db.keys.meta, PROPOSED_FIELD, HISTORY_FIELD)
    return HistoryId(proposed and proposed.decode(), confirmed and confirmed.decode())


def propose(db: Db, new_id: str) -> str:
    first: bytes = db.run(_PROPOSE, [db.keys.meta], [new_id])
    return first.decode()


def confirm(db: Db, taken_id: str) -> None:
    """Ties Redis to a database, and raises the data's format so that a release with no history refuses it."""
    db.run(_SET, [db.keys.meta], [HISTORY_FIELD, taken_id, "format", FORMAT_WITH_HISTORY])


def give_up(db: Db, lost_id: str) -> None:
    db.run(_GIVE_UP, [db.keys.meta], [lost_id])


def last_swept_for(db: Db) -> str:
    """Returns the settings with which all stored data was last brought into line."""
    found: bytes = db.call("HGET", db.keys.meta, SWEPT_FIELD) or b""
    return found.decode()


def note_swept_for(db: Db, settings: str) -> None:
    db.run(_SET, [db.keys.meta], [SWEPT_FIELD, settings])


def mismatch(confirmed: str, database: str, is_empty: bool) -> str:
    return (
        f"This Redis's ended games are in a database, and {database} is "
        f"{'empty or missing' if is_empty else 'another one'}. Name the right one in MOOKAO_DATABASE_URL, or "
        "restore a backup. If it is lost for good, start once with an empty database and "
        f"MOOKAO_LOST_HISTORY={confirmed}"
    )
