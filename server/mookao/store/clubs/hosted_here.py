"""Lists the clubs whose bots the server hosts itself, and lets one `serve` at a time run their hosts."""

from mookao.store.redis.db import Db, Script

_TAKEN_OVER_AFTER_MS = 5000
_LASTS_MS = 15_000  # longer, so that there is a lease all through a take-over

_CLAIM = Script("""
-- KEYS: the lease. ARGV: who wants it; how long it lasts; how much of that is left when another may take it.
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] and redis.call('PTTL', KEYS[1]) > tonumber(ARGV[3]) then return 0 end
redis.call('DEL', KEYS[1])  -- a first write that a full Redis takes, after which it takes any
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
""")
_RELEASE = Script("if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end")


def club_ids(db: Db) -> set[str]:
    replies = db.calls([("SMEMBERS", db.keys.hosted_here(partition)) for partition in db.partitions])
    return {club_id.decode() for some in replies for club_id in some}


def claim_lease(db: Db, holder: str) -> bool:
    """Takes or renews the right to run the hosts, unless another holder has renewed it lately."""
    return bool(db.run(_CLAIM, [db.keys.hosts_lease], [holder, _LASTS_MS, _LASTS_MS - _TAKEN_OVER_AFTER_MS]))


def release_lease(db: Db, holder: str) -> None:
    db.run(_RELEASE, [db.keys.hosts_lease], [holder])


def is_leased(db: Db) -> bool:
    return bool(db.call("EXISTS", db.keys.hosts_lease))
