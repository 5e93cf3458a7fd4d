"""Who has a webhook. Each partition has a copy of that set, for the game commit to look in.

A listener too many costs a little work, and one too few loses events, so every race errs towards too many.
"""

from collections.abc import Iterator
from itertools import islice

import msgspec

from mookao.store import heartbeat
from mookao.store.commit import encode
from mookao.store.db import Db
from mookao.store.queues import LISTENERS, NOTICES

Notice = tuple[str, int, int]  # a game's id, and the first and last seq of its new events

read_notices = msgspec.msgpack.Decoder(list[Notice]).decode

_TO_THE_END = 2**31
_AT_ONCE = 100


def add(db: Db, player_id: str) -> None:
    db.call("SET", _copied_key(db), len(db.partitions), "NX")
    # The original comes first, and then the count: a partition added later is copied from it.
    db.call("SADD", _key(db, 0), player_id)
    heartbeat.read(db)
    db.calls([("SADD", _key(db, partition), player_id) for partition in db.partitions[1:]])


def remove(db: Db, player_id: str) -> None:
    heartbeat.read(db)
    db.calls([("SREM", _key(db, partition), player_id) for partition in db.partitions])


def are_there_any(db: Db) -> bool:
    return bool(db.call("EXISTS", _key(db, 0)))


def copy_to_new_partitions(db: Db) -> None:
    """Games may have been played there before the copy came, so each of those gets a notice after all."""
    heartbeat.read(db)
    partitions = db.partitions
    new = partitions[int(db.call("GET", _copied_key(db)) or len(partitions)) :]
    if not new:
        return
    if everybody := db.call("SMEMBERS", _key(db, 0)):
        db.calls([("SADD", _key(db, partition), *everybody) for partition in new])
        for partition in new:
            game_ids = _games_in(db, partition)
            while notices := [(game_id, 1, _TO_THE_END) for game_id in islice(game_ids, _AT_ONCE)]:
                db.call("XADD", db.partition_key(partition, NOTICES), "*", "item", encode(notices))
    db.call("SET", _copied_key(db), len(partitions))


def _games_in(db: Db, partition: int) -> Iterator[str]:
    start = db.partition_key(partition, "")
    for node in db.nodes():
        for key in node.scan_iter(f"{start}g{partition}_{'?' * 20}", count=5000):
            yield key.decode().removeprefix(start)


def _key(db: Db, partition: int) -> str:
    return db.partition_key(partition, LISTENERS)


def _copied_key(db: Db) -> str:
    """How many partitions have their copy."""
    return db.key("meta", "listeners-copied")
