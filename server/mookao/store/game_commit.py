"""Writes changed games, their logs and every index of them: one script for each partition."""

from collections import defaultdict
from collections.abc import Iterable

from mookao.rules.events import Aborted, Finished, Joined, Left
from mookao.rules.game import Game, Seat
from mookao.rules.referee import Referee
from mookao.store import doorbell, queues
from mookao.store.commit import NEW, Commit, encode
from mookao.store.db import Db, Word
from mookao.store.due import QUICK, SLOW, WORKER_NAP_MS
from mookao.store.games import game_key
from mookao.store.ids import partition_of
from mookao.store.lists import LISTED, live_member, managed_by


class Draft(Referee):
    """A game as it was read, and what has been done to it since."""

    def __init__(self, game: Game, trail: bytes, now: int) -> None:
        super().__init__(game, now)
        self.trail = trail
        self.was_to_move = None if game.to_move is None else game.seats[game.to_move]
        self.edited = False  # set it after a change that made no event
        self.due_at: int | None = None
        self.due_in = QUICK


def commit_games(db: Db, drafts: Iterable[Draft], keep_ms: int) -> list[Draft]:
    """Returns the drafts whose games had changed meanwhile. The others are written."""
    partitions: dict[int, list[Draft]] = defaultdict(list)
    for draft in drafts:
        partitions[partition_of(draft.game.id) or 0].append(draft)
    lost: list[Draft] = []
    for partition, left in partitions.items():
        while left:
            batch = _Batch(db, partition, keep_ms)
            for draft in left:
                batch.add(draft)
            changed = set(batch.send())
            if not changed:
                break
            lost += (draft for draft in left if game_key(db, draft.game.id) in changed)
            left = [draft for draft in left if game_key(db, draft.game.id) not in changed]
    return lost


def listeners_to(game: Game) -> set[str]:
    """Whose webhooks hear of a game."""
    people = {game.settings.creator_id, game.settings.creator_owner_id}
    for seat in game.seats:
        people.add(seat.player_id)
        people.add(seat.owner_id)
    return {person for person in people if person}


class _Batch:
    """Gathers what its games add to each index, so that an index costs one command."""

    def __init__(self, db: Db, partition: int, keep_ms: int) -> None:
        self._db = db
        self._prefix = db.partition_key(partition, "")
        self._keep_ms = keep_ms
        self._commit = Commit(db)
        self._scored: dict[str, list[Word]] = defaultdict(list)
        self._unscored: dict[str, list[str]] = defaultdict(list)
        self._topics: dict[str, None] = {}
        self._duties: set[str] = set()
        self._listeners: set[str] = set()
        self._notices: list[tuple[str, int, int]] = []

    def add(self, draft: Draft) -> None:
        game, commit = draft.game, self._commit
        key = self._prefix + game.id
        expires_at = game.expires_at if game.is_over else None
        commit.put(key, draft.trail, game, expires_at)
        if draft.moves:
            commit.write("RPUSH", f"{key}:moves", *map(encode, draft.moves))
        if draft.events:
            commit.write("RPUSH", f"{key}:events", *map(encode, draft.events))
            self._listeners |= listeners_to(game)
            self._notices.append((game.id, game.version - len(draft.events) + 1, game.version))
        if expires_at is not None:
            commit.write("PEXPIREAT", f"{key}:moves", expires_at)
            commit.write("PEXPIREAT", f"{key}:events", expires_at)
        self._topics[game.id] = None
        self._index_turn(draft)
        self._index_due(draft)
        if draft.trail == NEW or (draft.events and isinstance(draft.events[0].event, Joined | Left)):
            self._index_seating(draft)
        if draft.events and isinstance(draft.events[-1].event, Finished | Aborted):
            self._index_end(draft)

    def send(self) -> list[str]:
        commit, prefix = self._commit, self._prefix
        for name, pairs in self._scored.items():
            commit.write("ZADD", prefix + name, *pairs)
        for name, members in self._unscored.items():
            commit.remove("ZREM", prefix + name, *members)
        if self._listeners:
            has_webhook = ("SMISMEMBER", prefix + queues.LISTENERS, *self._listeners)
            commit.write_if(has_webhook, "XADD", prefix + queues.NOTICES, "*", "item", encode(self._notices))
        commit.publish(doorbell.channel(self._db, doorbell.WEB), " ".join(self._topics))
        if self._duties:
            commit.publish(doorbell.channel(self._db, doorbell.WORKERS), " ".join(self._duties))
        return commit.send()

    def _index_turn(self, draft: Draft) -> None:
        game = draft.game
        to_move = game.to_move
        now_with = () if to_move is None else _holders(game.seats[to_move])
        for holder in now_with:
            self._scored[f"turns:{holder}"] += (game.deadline, game.id)
            self._topics[holder] = None
        for holder in _holders(draft.was_to_move) if draft.was_to_move else ():
            if holder not in now_with:
                self._unscored[f"turns:{holder}"].append(game.id)

    def _index_due(self, draft: Draft) -> None:
        game, index = draft.game, None
        if draft.due_at is not None:
            index = draft.due_in
            self._scored[index] += (draft.due_at, game.id)
            if draft.due_at < draft.now + WORKER_NAP_MS:
                self._duties.add(index)
        if index != QUICK:
            self._unscored[QUICK].append(game.id)
        if index != SLOW and draft.was_to_move and draft.was_to_move.bot:
            self._unscored[SLOW].append(game.id)

    def _index_seating(self, draft: Draft) -> None:
        member, followers = live_member(draft.game), _followers(draft.game)
        for follower in followers:
            self._scored[f"live:{follower}"] += (0, member)
        for logged in draft.events:
            if isinstance(logged.event, Left) and logged.event.player_id not in {None, *followers}:
                self._unscored[f"live:{logged.event.player_id}"].append(member)

    def _index_end(self, draft: Draft) -> None:
        game, commit = draft.game, self._commit
        followers = _followers(game)
        for follower in followers:
            self._unscored[f"live:{follower}"].append(live_member(game))
        for follower in followers | {holder for seat in game.seats for holder in _holders(seat)}:
            key = f"{self._prefix}ended:{follower}"
            commit.write("XADD", key, "MINID", "~", max(0, draft.now - self._keep_ms), "*", "game", game.id)
            commit.write("PEXPIRE", key, self._keep_ms)
            self._topics[follower] = None
        if game.settings.rated or game.settings.tournament_id:
            commit.write("XADD", self._prefix + queues.RESULTS, "*", "item", game.id)
            self._duties.add(queues.RESULTS)


def _holders(seat: Seat) -> tuple[str, ...]:
    """Who is handed this seat's turns."""
    if seat.player_id is None:
        return ()
    return (seat.player_id, managed_by(seat.owner_id)) if seat.owner_id else (seat.player_id,)


def _followers(game: Game) -> set[str]:
    """Whose lists of games this one is in."""
    followers = {seat.player_id for seat in game.seats}
    followers |= {game.settings.creator_id, LISTED if game.settings.listed else None}
    return {follower for follower in followers if follower}
