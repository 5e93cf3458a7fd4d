"""Reading games and their two logs. `game_commit` writes them."""

from collections.abc import Iterable, Sequence

import msgspec

from mookao.rules.game import Game, LoggedEvent, LoggedMove
from mookao.store.commit import Reader, Stored
from mookao.store.db import Command, Db
from mookao.store.ids import partition_of

_games = Reader(Game)
_decode_event = msgspec.msgpack.Decoder(LoggedEvent).decode
_decode_move = msgspec.msgpack.Decoder(LoggedMove).decode


def game_key(db: Db, game_id: str) -> str:
    """Its logs are at this key plus `:events` and `:moves`."""
    return f"{db.prefix}:{{p{game_id[1:-21]}}}:{game_id}"


def load(db: Db, game_id: str) -> Game | None:
    stored = load_many(db, [game_id]).get(game_id)
    return stored.value if stored else None


def load_many(db: Db, game_ids: Iterable[str]) -> dict[str, Stored[Game]]:
    """Games that don't exist are left out."""
    keys: dict[int, list[str]] = {}
    for game_id in game_ids:
        if (partition := partition_of(game_id)) is not None:
            keys.setdefault(partition, []).append(game_key(db, game_id))
    replies = db.calls([("MGET", *some) for some in keys.values()])
    found = (_games.unpack(document) for documents in replies for document in documents)
    return {stored.value.id: stored for stored in found if stored}


def read_events(db: Db, spans: Sequence[tuple[str, int, int]]) -> list[list[LoggedEvent]]:
    """For each game id, first seq and last seq, those events."""
    replies = db.calls([_span(db, "events", *span) for span in spans])
    return [list(map(_decode_event, reply)) for reply in replies]


def read_moves(db: Db, game_id: str, first: int, last: int) -> list[LoggedMove]:
    return list(map(_decode_move, db.call(*_span(db, "moves", game_id, first, last))))


def _span(db: Db, log: str, game_id: str, first: int, last: int) -> Command:
    # To Redis, a last index of -1 would mean the whole list.
    start, stop = (first - 1, last - 1) if first <= last else (1, 0)
    return ("LRANGE", f"{game_key(db, game_id)}:{log}", start, stop)
