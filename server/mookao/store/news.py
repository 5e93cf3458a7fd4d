"""News is what is published to web processes: games that have changed, and notices of anything else."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Raw, Struct, field

from mookao.rules.game import Game, LoggedEvent
from mookao.store.ids import new_dedup_id
from mookao.store.keys import Audience, Keys, Stream
from mookao.store.redis.commit import REVISION_BYTES, UNREADABLE, Commit, encode
from mookao.store.redis.db import Db


class Notice(Struct, omit_defaults=True):
    """Says that something has happened. It may wait in Redis, so it holds no person's name."""

    event: str
    data: dict[str, Any]
    at: int
    id: str = field(default_factory=new_dedup_id)  # the same, if the same notice is made again
    players: list[str] = []  # those whom it concerns, and their owners: their webhooks get it
    topics: list[str] = []  # where live connections get it
    only_for: list[str] | None = None  # if only these players may read its subject


class Change(Struct, array_like=True, gc=False):
    """Holds a game as a commit left it. All its listeners share it, so none may change it."""

    game: Game
    first_seq: int  # as a Draft has it
    events: list[LoggedEvent]


class News(Struct, array_like=True, eq=False, weakref=True):
    changes: list[Change]
    notices: list[Notice]
    stored_at: float = 0  # in microseconds, by the clock of the Redis that has these games


_read_news = msgspec.msgpack.Decoder(News).decode
read_notice = msgspec.msgpack.Decoder(Notice).decode


def write_change(document: bytes, first_seq: int, events: Sequence[bytes]) -> Raw:
    """Puts a Change together from what has been encoded to be stored."""
    return Raw(encode((Raw(document[REVISION_BYTES:]), first_seq, list(map(Raw, events)))))


def publish_changes(commit: Commit, topic: str, changes: list[Raw]) -> None:
    commit.publish_with_time(topic, changes, [])


@lru_cache(maxsize=8)  # A message has many listeners, and a move comes on its game's topic and its player's.
def read_news(message: bytes) -> News | None:
    """Returns None for a message that only says to read again."""
    try:
        return _read_news(message)
    except UNREADABLE:
        return None


def queue_notice(commit: Commit, keys: Keys, partition: int, notice: Notice) -> None:
    """Leaves a notice for a worker to announce. If it has no topics, the worker finds whom it concerns."""
    commit.write("XADD", keys.stream(partition, Stream.CHANGES), "*", "item", encode(notice))
    commit.publish(Audience.WORKERS, Stream.CHANGES)


def send_notices(db: Db, notices: Iterable[Notice]) -> None:
    """Queues notices that go with no commit."""
    commit = Commit(db, allow_when_full=True)
    for notice in notices:
        queue_notice(commit, db.keys, 0, notice)
    commit.send()


def publish_notices(db: Db, by_topic: Mapping[str, list[Notice]]) -> None:
    channel = db.keys.channel
    db.calls(
        [("PUBLISH", channel(Audience.WEB, topic), encode(News([], its))) for topic, its in by_topic.items()]
    )
