"""Stores who has a webhook. Each partition has a copy of that set, for a game's commit to look in.

A listener too many costs a little work, and one too few loses events, so every race errs towards too many.
"""

from itertools import islice

import msgspec

from mookao.store import heartbeat
from mookao.store.games.logs import Span
from mookao.store.keys import Stream
from mookao.store.redis.commit import encode
from mookao.store.redis.db import Db
from mookao.store.scans import all_game_ids

# Each span has a game's id, and the first and last seq of its new events. A new game's starts at 0.
read_spans = msgspec.msgpack.Decoder(list[Span]).decode

_TO_THE_END = 2**31
_AT_ONCE = 100


def add(db: Db, player_id: str) -> None:
    db.call("SET", db.keys.listeners_copied, len(db.partitions), "NX")
    # The original comes first, and then the count: a partition added later is copied from it.
    db.call("SADD", db.keys.listeners(0), player_id)
    heartbeat.read(db)
    db.calls([("SADD", db.keys.listeners(partition), player_id) for partition in db.partitions[1:]])


def remove(db: Db, player_id: str) -> None:
    heartbeat.read(db)
    db.calls([("SREM", db.keys.listeners(partition), player_id) for partition in db.partitions])


def are_there_any(db: Db) -> bool:
    return bool(db.call("EXISTS", db.keys.listeners(0)))


def everybody(db: Db) -> set[str]:
    return {member.decode() for member in db.call("SMEMBERS", db.keys.listeners(0))}


def copy_to_new_partitions(db: Db) -> None:
    """Copies the set to new partitions, and queues a notice for each game that was there before it."""
    heartbeat.read(db)
    partitions = db.partitions
    new = partitions[int(db.call("GET", db.keys.listeners_copied) or len(partitions)) :]
    if not new:
        return
    if members := everybody(db):
        db.calls([("SADD", db.keys.listeners(partition), *members) for partition in new])
        for partition in new:
            game_ids = all_game_ids(db, partition)
            while notices := [(game_id, 0, _TO_THE_END) for game_id in islice(game_ids, _AT_ONCE)]:
                db.call("XADD", db.keys.stream(partition, Stream.NOTICES), "*", "item", encode(notices))
    db.call("SET", db.keys.listeners_copied, len(partitions))
