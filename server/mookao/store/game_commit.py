"""Writes changed games, their logs and every index of them: one script for each partition."""

from collections import defaultdict

from mookao.rules.events import Aborted, Finished, Joined, Left
from mookao.rules.game import Game, Seat
from mookao.rules.referee import Referee
from mookao.store import doorbell, queues
from mookao.store.carpool import Carpool
from mookao.store.commit import NEW, Commit, encode
from mookao.store.db import Db
from mookao.store.due import QUICK, SLOW, WORKER_NAP_MS
from mookao.store.ids import partition_of
from mookao.store.link import Word
from mookao.store.lists import LISTED, live_member, managed_by

_FEW = 8  # a larger batch gains nothing by sharing
_MOST_IN_A_SCRIPT = 256
_MOST_ASKED = 4000  # Lua takes 8,000 words in one command, and 256 large tables can seat more


class Draft(Referee):
    """A game as it was read, and what has been done to it since."""

    def __init__(self, game: Game, trail: bytes, now: int) -> None:
        super().__init__(game, now)
        self.trail = trail
        to_move = game.to_move
        self.was_to_move = None if to_move is None else game.seats[to_move]
        self.edited = False  # set it after a change that made no event
        self.due_at: int | None = None
        self.due_in = QUICK


class GameWriter:
    """One for each process. Requests that commit to one partition at the same time share a script."""

    def __init__(self, db: Db, keep_ms: int) -> None:
        self._db = db
        self._keep_ms = keep_ms
        self._carpools: dict[int, Carpool[list[Draft], list[Draft]]] = defaultdict(
            lambda: Carpool(self._share)
        )

    def commit(self, drafts: list[Draft]) -> list[Draft]:
        """Returns the drafts whose games had changed meanwhile. The others are written."""
        partitions = {partition_of(draft.game.id) or 0 for draft in drafts}
        if len(partitions) == 1 and len(drafts) <= _FEW:
            return self._carpools[partitions.pop()].ride(drafts)
        return self._write(drafts)

    def _share(self, errands: list[list[Draft]]) -> list[list[Draft]]:
        lost = set(self._write([draft for drafts in errands for draft in drafts]))
        return [[draft for draft in drafts if draft in lost] for drafts in errands]

    def _write(self, drafts: list[Draft]) -> list[Draft]:
        # Of two drafts of one game, the first wins.
        firsts = {draft.game.id: draft for draft in reversed(drafts)}
        left, lost = list(firsts.values()), [draft for draft in drafts if firsts[draft.game.id] is not draft]
        while left:
            batches: dict[int, _Batch] = {}
            for draft in left[:_MOST_IN_A_SCRIPT]:
                if (partition := partition_of(draft.game.id) or 0) not in batches:
                    batches[partition] = _Batch(self._db, partition, self._keep_ms)
                batches[partition].add(draft)
            outcomes = Commit.send_all(self._db, [batch.finish() for batch in batches.values()])
            left = left[_MOST_IN_A_SCRIPT:]
            for batch, changed in zip(batches.values(), outcomes, strict=True):
                for key, (draft, trail) in batch.drafts.items():
                    if changed:
                        (lost if key in changed else left).append(draft)
                    else:
                        draft.trail = trail
        return lost


def listeners_to(game: Game) -> set[str]:
    """Whose webhooks hear of a game."""
    people = [game.settings.creator_id, game.settings.creator_owner_id]
    for seat in game.seats:
        people += (seat.player_id, seat.owner_id)
    return set(filter(None, people))


class _Batch:
    """Gathers what its games add to each index, so that an index costs one command."""

    def __init__(self, db: Db, partition: int, keep_ms: int) -> None:
        self.drafts: dict[str, tuple[Draft, bytes]] = {}  # by key, each with the trail that it will have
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
        self.drafts[key] = draft, commit.put(key, draft.trail, game, expires_at)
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
        if draft.trail == NEW or (draft.events and type(draft.events[0].event) in (Joined, Left)):
            self._index_seating(draft)
        if draft.events and type(draft.events[-1].event) in (Finished, Aborted):
            self._index_end(draft)

    def finish(self) -> Commit:
        commit, prefix = self._commit, self._prefix
        for name, pairs in self._scored.items():
            commit.write("ZADD", prefix + name, *pairs)
        for name, members in self._unscored.items():
            commit.remove("ZREM", prefix + name, *members)
        if self._listeners:
            has_webhook = ("SMISMEMBER", prefix + queues.LISTENERS, *self._listeners)
            notice = ("XADD", prefix + queues.NOTICES, "*", "item", encode(self._notices))
            if len(self._listeners) <= _MOST_ASKED:
                commit.write_if(has_webhook, *notice)
            else:
                commit.write(*notice)
        commit.publish(doorbell.channel(self._db, doorbell.WEB), " ".join(self._topics))
        if self._duties:
            commit.publish(doorbell.channel(self._db, doorbell.WORKERS), " ".join(self._duties))
        return commit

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
