"""Stores when ladders' entrants last asked for turns. A name is a player's id, or `managed_by` one."""

from collections.abc import Mapping, Sequence

from mookao.pacing import paced_chunks
from mookao.store.redis.connection import Word
from mookao.store.redis.db import Db

_AT_ONCE = 1000


def follow(db: Db, names: Sequence[str]) -> None:
    db.call("ZADD", db.keys.online, "NX", *_scored(dict.fromkeys(names, 0), names))


def note(db: Db, seen_at: Mapping[str, int]) -> None:
    """Updates only the names that `follow` has added. A time of 0 says that one has gone."""
    for some in paced_chunks(list(seen_at), _AT_ONCE):
        db.call("ZADD", db.keys.online, "XX", *_scored(seen_at, some))


def last_seen(db: Db, names: Sequence[str]) -> dict[str, int]:
    scores = db.calls([("ZSCORE", db.keys.online, name) for name in names])
    return {name: int(float(score or 0)) for name, score in zip(names, scores, strict=True)}


def _scored(scores: Mapping[str, int], names: Sequence[str]) -> list[Word]:
    return [word for name in names for word in (scores[name], name)]
