"""Reads games' moves and events from Redis, as they are stored."""

from collections.abc import Sequence

from mookao.store.errors import StoreFaulty
from mookao.store.keys import GameLog
from mookao.store.redis.db import Db

Span = tuple[str, int, int]  # a game's id, and the first and last place in one of its logs, from 1


def read_entries(db: Db, log: GameLog, spans: Sequence[Span]) -> list[list[bytes] | None]:
    """Returns the entries of each span, or None where the log's key has the wrong type."""
    # To Redis, a last index of -1 would mean the whole list.
    commands = [
        ("LRANGE", db.keys.game_log(game_id, log), *((first - 1, last - 1) if first <= last else (1, 0)))
        for game_id, first, last in spans
    ]
    replies = db.calls(commands, keep_faults=True)
    for index, reply in enumerate(replies):
        if isinstance(reply, StoreFaulty):
            if "WRONGTYPE" not in str(reply):
                raise reply
            replies[index] = None
    return replies
