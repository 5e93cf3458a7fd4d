"""Handles ended games that have left Redis for history.

Redis keeps the id of each, in sets. So it can tell a game that has left from one that never was: no game is
made a second time under its id, and an id that is unknown costs the database nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from msgspec import Struct

from mookao.pacing import paced_chunks
from mookao.rules.game import Game
from mookao.store.games.logs import Span, read_entries
from mookao.store.ids import partition_of
from mookao.store.keys import GameLog, Schedule
from mookao.store.redis.commit import Commit, Stored
from mookao.store.redis.db import Db

# Long enough for its players, ratings, tournament and webhooks to hear of its end from Redis.
LEAVES_AFTER_MS = 2000

_IDS_AT_ONCE = 256
_EVENTS_AT_ONCE = 30_000


class WholeGame(Struct, array_like=True):
    """Holds a game with its logs, as they are stored."""

    game: Game
    moves: list[bytes]
    events: list[bytes]


class History(Protocol):
    """This is the store that ended games move to. Each method may raise HistoryUnavailable."""

    def add(self, ended: Sequence[WholeGame]) -> None:
        """Stores games durably. A game may be added again, and is then there once."""

    def load(self, game_ids: Sequence[str]) -> dict[str, Stored[Game] | None]:
        """Returns the games that are there, with None for one that is damaged."""

    def update(self, changed: Sequence[Stored[Game]]) -> set[str]:
        """Replaces each game whose revision is unchanged, and returns the ids of the others."""

    def read_logs(self, log: GameLog, spans: Sequence[Span]) -> list[list[bytes]]: ...

    def delete(self, game_id: str) -> None: ...


def that_have_left(db: Db, game_ids: Iterable[str]) -> list[str]:
    found = []
    for some in paced_chunks([key for key in game_ids if partition_of(key) is not None], _IDS_AT_ONCE):
        replies = db.calls([("SMISMEMBER", db.keys.in_history(game_id), game_id) for game_id in some])
        found += [game_id for game_id, [has_left] in zip(some, replies, strict=True) if has_left]
    return found


def fill_in_logs(
    db: Db, history: History, log: GameLog, spans: Sequence[Span], found: list[list[bytes] | None]
) -> None:
    """Where Redis gave nothing because the game has left, puts history's entries in `found`."""
    empty = [index for index, (_, first, last) in enumerate(spans) if first <= last and not found[index]]
    have_left = set(that_have_left(db, {spans[index][0] for index in empty})) if empty else ()
    if wanted := [index for index in empty if spans[index][0] in have_left]:
        for index, entries in zip(wanted, history.read_logs(log, [spans[i] for i in wanted]), strict=True):
            found[index] = entries


def forget(db: Db, game_ids: Iterable[str]) -> None:
    """Forgets the ids of games that history has deleted."""
    db.calls([("SREM", db.keys.in_history(game_id), game_id) for game_id in game_ids])


def move(db: Db, history: History, ended: list[Stored[Game]]) -> None:
    """Writes games to history, and only then deletes them from Redis."""
    batch: list[Stored[Game]] = []
    events = 0
    for stored in ended:
        batch.append(stored)
        events += stored.value.version
        if events >= _EVENTS_AT_ONCE or stored is ended[-1]:
            history.add(_read_whole(db, [game for game, _ in batch]))
            _let_go(db, batch)
            batch, events = [], 0


def _read_whole(db: Db, games: list[Game]) -> list[WholeGame]:
    """Reads games' logs. A damaged log goes along as it is, so its game can still be listed, and expire."""
    moves = read_entries(db, "moves", [(game.id, 1, game.moves) for game in games])
    events = read_entries(db, "events", [(game.id, 1, game.version) for game in games])
    return [WholeGame(game, m or [], e or []) for game, m, e in zip(games, moves, events, strict=True)]


def _let_go(db: Db, written: list[Stored[Game]]) -> None:
    """Deletes games from Redis. One that has changed since it was read stays, and is queued again."""
    by_partition: dict[int, dict[str, Stored[Game]]] = defaultdict(dict)
    for stored in written:
        by_partition[partition_of(stored.value.id) or 0][db.keys.game(stored.value.id)] = stored
    for partition, leaving in by_partition.items():
        while leaving:
            commit = Commit(db, allow_when_full=True)
            for key, (game, revision) in leaving.items():
                commit.guard(key, revision)
                commit.write("SADD", db.keys.in_history(game.id), game.id)
                if game.settings.ladder_id:
                    due = db.keys.schedule(partition, Schedule.LADDER_JOBS)
                    commit.write("ZADD", due, game.ended_at or 0, game.settings.ladder_id)
                commit.remove("ZREM", db.keys.schedule(partition, Schedule.HISTORY), game.id)
                for its_key in (db.keys.game_log(game.id, "moves"), db.keys.game_log(game.id, "events"), key):
                    commit.remove("DEL", its_key)
            changed = commit.send()
            leaving = {key: stored for key, stored in leaving.items() if changed and key not in changed}
