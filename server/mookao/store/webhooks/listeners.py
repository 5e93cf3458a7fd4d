"""Stores who has a webhook. Each partition has a copy of that set, for a game's commit to look in.

A listener too many costs a little work, and one too few loses events, so every race errs towards too many.
"""

from itertools import islice

import msgspec

from mookao.rules.game import Game
from mookao.store import heartbeat
from mookao.store.keys import Stream
from mookao.store.redis.commit import encode
from mookao.store.redis.db import Db
from mookao.store.scans import all_game_ids

Notice = tuple[str, int, int]  # a game's id, and the first and last seq of its new events

read_notices = msgspec.msgpack.Decoder(list[Notice]).decode

_TO_THE_END = 2**31
_AT_ONCE = 100


def listeners_to(game: Game) -> set[str]:
    """Returns the players whose webhooks hear of a game."""
    people = [game.settings.creator_id, game.settings.creator_owner_id]
    for seat in game.seats:
        people += (seat.player_id, seat.owner_id)
    return set(filter(None, people))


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


def copy_to_new_partitions(db: Db) -> None:
    """Copies the set to new partitions, and queues a notice for each game that was there before it."""
    heartbeat.read(db)
    partitions = db.partitions
    new = partitions[int(db.call("GET", db.keys.listeners_copied) or len(partitions)) :]
    if not new:
        return
    if everybody := db.call("SMEMBERS", db.keys.listeners(0)):
        db.calls([("SADD", db.keys.listeners(partition), *everybody) for partition in new])
        for partition in new:
            game_ids = all_game_ids(db, partition)
            while notices := [(game_id, 1, _TO_THE_END) for game_id in islice(game_ids, _AT_ONCE)]:
                db.call("XADD", db.keys.stream(partition, Stream.NOTICES), "*", "item", encode(notices))
    db.call("SET", db.keys.listeners_copied, len(partitions))
