"""Reading games and their two logs. `game_commit` writes them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import msgspec

from mookao.rules.game import Game, LoggedEvent, LoggedMove
from mookao.store.commit import Reader, Stored
from mookao.store.db import Db
from mookao.store.ids import partition_of
from mookao.store.link import Command

_games = Reader(Game)
_decode_event = msgspec.msgpack.Decoder(LoggedEvent).decode
_decode_move = msgspec.msgpack.Decoder(LoggedMove).decode


def game_key(db: Db, game_id: str) -> str:
    """Its logs are at this key plus `:events` and `:moves`."""
    return f"{db.prefix}:{{p{game_id[1:-21]}}}:{game_id}"


def load(db: Db, game_id: str) -> Game | None:
    stored = load_many(db, [game_id]).get(game_id)
    return stored.value if stored else None


def load_many(
    db: Db, game_ids: Iterable[str], at_hand: Callable[[str], Stored[Game] | None] | None = None
) -> dict[str, Stored[Game]]:
    """Games that don't exist are left out. A copy `at_hand` that is still current saves decoding one."""
    wanted: dict[int | None, list[str]] = defaultdict(list)
    for game_id in game_ids:
        wanted[partition_of(game_id)].append(game_id)
    wanted.pop(None, None)
    replies = db.calls([("MGET", *[game_key(db, game_id) for game_id in some]) for some in wanted.values()])
    found = {}
    for game_id, document in zip(chain(*wanted.values()), chain(*replies), strict=True):
        copy = at_hand(game_id) if at_hand and document else None
        if stored := copy if copy and document.startswith(copy.trail) else _games.unpack(document):
            found[game_id] = stored
    return found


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
