"""Every game is read and changed here. `change_many` shows a whole move: load, judge, commit, announce."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import TypeVar

import msgspec

from mookao.clock import now_ms
from mookao.config import Config
from mookao.pacing import paced, paced_chunks
from mookao.rules.draft import Draft
from mookao.rules.game import Game, LoggedEvent, LoggedMove
from mookao.store import pool_seats
from mookao.store.errors import DamagedGame, HistoryUnavailable, StoreError
from mookao.store.games import ended
from mookao.store.games.cache import GameCache
from mookao.store.games.ended import History
from mookao.store.games.logs import Span, read_entries
from mookao.store.games.writer import GameWriter, Unwritten
from mookao.store.ids import partition_of
from mookao.store.keys import GameLog, Schedule
from mookao.store.redis.commit import UNREADABLE, Reader, Stored
from mookao.store.redis.db import Db
from mookao.store.redis.retries import attempts

T = TypeVar("T")

_READ_AT_ONCE = 256
_SET_ASIDE_MS = 60_000

log = logging.getLogger(__name__)

_games = Reader(Game)
_decode_event = msgspec.msgpack.Decoder(LoggedEvent).decode
_decode_move = msgspec.msgpack.Decoder(LoggedMove).decode


class GameRepository:
    """Each process has one repository. `on_commit` is told of the drafts that were written.

    It looks for a game in Redis, and then in history. What is done to live games asks for `live_only`, which
    skips history, and so goes on while the database is away.
    """

    def __init__(
        self,
        db: Db,
        config: Config,
        cache_size: int,
        on_commit: Callable[[list[Draft]], None],
        history: History | None = None,
    ) -> None:
        self._db = db
        self._history = history
        self._lifetimes = config.start_within_ms, config.keep_ms
        self._cache = GameCache(cache_size)
        # A full Redis takes or refuses a script whole, so the two kinds of change are batched apart.
        self._writers = {allow: GameWriter(db, config, self._cache, allow) for allow in (False, True)}
        self._on_commit = on_commit
        self._damaged: set[str] = set()

    def change_many(
        self,
        game_ids: Collection[str],
        judge: Callable[[Draft], T],
        live_only: bool = False,
        allow_when_full: bool = False,
        may_linger: bool = False,
    ) -> dict[str, T]:
        """Changes games, and returns what `judge` returned for each that exists and isn't damaged.

        `judge` changes a draft, leaves it alone, or raises. It may be called again with a fresh one, so it
        must change nothing else. With `may_linger`, the commit waits a moment for others to share it.
        """
        results: dict[str, T] = {}
        cached, left = self._cache.get_many(game_ids), game_ids
        for _ in attempts("the same game"):
            # 1. Load each game, from the cache on the first attempt.
            drafts = self._load_drafts(left, cached)
            # 2. Judge: the rules make the move, or refuse it.
            verdicts = _judge_all(drafts, judge, cached)
            # 3. Commit, if nobody else has changed the game since it was loaded.
            # 4. Announce: the same script publishes the news, so no change is stored and left untold.
            lost = self._commit(
                [draft for draft in verdicts if draft.is_changed], allow_when_full, may_linger
            )
            results |= {draft.game.id: verdict for draft, verdict in verdicts.items() if draft not in lost}
            left = [d.game.id for d in drafts if d.game.id not in results and not lost.get(d)]
            cached = {}
            if not left:
                break
        if len(results) < len(game_ids) and not live_only:
            results |= self._change_in_history([key for key in game_ids if key not in results], judge)
        return results

    def add(self, drafts: list[Draft]) -> set[str]:
        """Stores new games. Returns the ids of any that were there already, and are left alone."""
        return {draft.game.id for draft in self._commit(drafts)}

    def load(self, game_id: str) -> Game | None:
        return self.load_many([game_id]).get(game_id)

    def load_many(self, game_ids: Iterable[str], live_only: bool = False) -> dict[str, Game]:
        """Loads games as they are now, and leaves out those that don't exist or are damaged."""
        wanted = list(game_ids)
        found = {game.id: game for game, _ in self._fetch(wanted)}
        if len(found) < len(wanted) and not live_only:
            found |= {game.id: game for game, _ in self._fetch_from_history(set(wanted) - found.keys())}
        return found

    def load_available(
        self, game_ids: Collection[str], just_read: Mapping[str, bytes] | None = None
    ) -> tuple[dict[str, Game], set[str]]:
        """Loads games like `load_many`, without fetching again the documents that the caller has just read.

        If the database is away, also returns the ids of those that are in it.
        """
        just_read = just_read or {}
        unpacked = (self._unpack(key, just_read[key]) for key in paced(game_ids) if key in just_read)
        found = {stored.value.id: stored.value for stored in unpacked if stored}
        if not (rest := [game_id for game_id in game_ids if game_id not in just_read]):
            return found, set()
        try:
            return found | self.load_many(rest), set()
        except HistoryUnavailable:
            found |= self.load_many(rest, live_only=True)
            return found, set(self.in_history(set(rest) - found.keys()))

    def in_history(self, game_ids: Iterable[str]) -> list[str]:
        """Returns the ids of those that have moved to history. Redis knows that by itself."""
        return ended.that_have_left(self._db, game_ids) if self._history else []

    def move_to_history(self, game_ids: list[str]) -> set[str]:
        """Moves games to history, and returns the ids of those that Redis had and that are over."""
        over = [stored for stored in self._fetch(game_ids) if stored.value.is_over]
        assert self._history
        ended.move(self._db, self._history, over)
        return {game.id for game, _ in over}

    def read_events(self, spans: Sequence[Span]) -> list[list[LoggedEvent]]:
        """Returns the events of each span: a game's id, a first and a last seq. A damaged log gives none."""
        return self._read_logs("events", _decode_event, spans)

    def read_moves(self, game_id: str, first: int, last: int) -> list[LoggedMove]:
        return self.read_many_moves([(game_id, first, last)])[0]

    def read_many_moves(self, spans: Sequence[Span]) -> list[list[LoggedMove]]:
        return self._read_logs("moves", _decode_move, spans)

    def is_damaged(self, game_id: str) -> bool:
        """Says whether a game that was just left out is damaged, as opposed to missing."""
        return game_id in self._damaged

    def note_damage(self, game_id: str, cause: str) -> None:
        """Logs a damaged game, once. The game stays as it is, until it is aborted."""
        if game_id not in self._damaged:
            self._damaged.add(game_id)
            log.error("A game is damaged, and is set aside", extra={"game": game_id, "cause": cause})

    def unschedule(self, schedule: Schedule, game_ids: Iterable[str]) -> None:
        """Takes games that a worker couldn't handle off a schedule. A damaged one is back in a minute."""
        for game_id in game_ids:
            key = self._db.keys.schedule(partition_of(game_id) or 0, schedule)
            if self.is_damaged(game_id):
                self._db.call("ZADD", key, "XX", now_ms() + _SET_ASIDE_MS, game_id)
            else:
                self._db.call("ZREM", key, game_id)

    def delete(self, game_id: str) -> None:
        """Deletes a damaged game. Its players can't be known, so their lists drop it when next read."""
        keys, partition = self._db.keys, partition_of(game_id) or 0
        if self._history and self.in_history([game_id]):
            self._history.delete(game_id)
            ended.forget(self._db, [game_id])
        due = [
            keys.schedule(partition, one) for one in (Schedule.GAMES, Schedule.SLOW_BOTS, Schedule.HISTORY)
        ]
        self._db.calls([("DEL", *keys.game_with_logs(game_id)), *(("ZREM", key, game_id) for key in due)])
        pool_seats.forget_game(self._db, game_id)
        self._cache.discard(game_id)
        self._damaged.discard(game_id)

    def _load_drafts(self, game_ids: Iterable[str], cached: dict[str, bytes]) -> list[Draft]:
        uncached = [game_id for game_id in game_ids if game_id not in cached]
        fetched = self._fetch(uncached) if uncached else []
        now = now_ms()
        return [Draft(*stored, now) for stored in chain(map(_games.unpack, cached.values()), fetched)]

    def _fetch(self, game_ids: Iterable[str]) -> list[Stored[Game]]:
        found = []
        for some in paced_chunks(list(game_ids), _READ_AT_ONCE):
            wanted: dict[int | None, list[str]] = defaultdict(list)
            for game_id in some:
                wanted[partition_of(game_id)].append(game_id)
            wanted.pop(None, None)
            replies = self._db.calls([("MGET", *map(self._db.keys.game, ids)) for ids in wanted.values()])
            for game_id, document in zip(chain(*wanted.values()), chain(*replies), strict=True):
                if document is None:
                    self._damaged.discard(game_id)
                elif stored := self._unpack(game_id, document):
                    found.append(stored)
        return found

    def _unpack(self, game_id: str, document: bytes) -> Stored[Game] | None:
        if self._cache.holds(game_id, document):
            return _games.unpack(document)
        with suppress(*UNREADABLE):
            stored = _games.unpack(document)
            if stored.value.id == game_id and stored.value.is_sound:
                self._cache.put(stored.value, document)
                return stored
        self._cache.discard(game_id)
        self.note_damage(game_id, "It can't be read.")
        return None

    def _commit(
        self, drafts: list[Draft], allow_when_full: bool = False, may_linger: bool = False
    ) -> Unwritten:
        for draft in drafts:
            draft.set_expiry(*self._lifetimes)
        unwritten = self._writers[allow_when_full].commit(drafts, may_linger)
        self._on_commit([draft for draft in drafts if draft not in unwritten])
        for draft, why in unwritten.items():
            if isinstance(why, DamagedGame):
                self.note_damage(draft.game.id, "One of its logs has the wrong type.")
            elif why:
                raise why
        return unwritten

    def _read_logs(self, log: GameLog, decode: Callable[[bytes], T], spans: Sequence[Span]) -> list[list[T]]:
        found = read_entries(self._db, log, spans)
        if self._history:
            ended.fill_in_logs(self._db, self._history, log, spans, found)
        logs: list[list[T]] = []
        for (game_id, _, _), entries in zip(spans, found, strict=True):
            decoded = None
            with suppress(*UNREADABLE):
                decoded = None if entries is None else list(map(decode, entries))
            if decoded is None:
                self.note_damage(game_id, f"Its {log} can't be read.")
            logs.append(decoded or [])
        return logs

    def _fetch_from_history(self, game_ids: Iterable[str]) -> list[Stored[Game]]:
        have_left = self.in_history(game_ids)
        loaded = self._history.load(have_left) if self._history and have_left else {}
        for game_id in (game_id for game_id, stored in loaded.items() if stored is None):
            self.note_damage(game_id, "Its row in the database can't be read.")
        return [stored for stored in loaded.values() if stored]

    def _change_in_history(self, game_ids: Iterable[str], judge: Callable[[Draft], T]) -> dict[str, T]:
        results: dict[str, T] = {}
        for _ in attempts("the same game"):
            drafts = [Draft(*stored, now_ms()) for stored in self._fetch_from_history(game_ids)]
            results |= {draft.game.id: judge(draft) for draft in paced(drafts)}
            changed = [Stored(draft.game, draft.revision) for draft in drafts if draft.is_changed]
            if not (self._history and changed and (game_ids := self._history.update(changed))):
                break
        return results


def _judge_all(drafts: list[Draft], judge: Callable[[Draft], T], cached: Container[str]) -> dict[Draft, T]:
    """A cached game may be out of date, so a verdict on one is kept only if a commit will check it."""
    verdicts = {}
    for draft in paced(drafts):
        is_current = draft.game.id not in cached
        try:
            verdict = judge(draft)
        except Exception as error:
            if is_current or isinstance(error, StoreError):
                raise
        else:
            if is_current or draft.is_changed:
                verdicts[draft] = verdict
    return verdicts
