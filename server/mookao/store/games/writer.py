"""A commit of games writes each game, its logs, every index of it, and the news for its listeners."""

from collections import defaultdict

from msgspec import Raw

from mookao.bots.house import bot_due_at, bot_to_move
from mookao.config import Config
from mookao.rules.draft import Draft
from mookao.rules.events import Aborted, Finished, Joined
from mookao.rules.game import Game, Seat
from mookao.store import pool_seats
from mookao.store.errors import DamagedGame, PlayerBarred, StoreFaulty
from mookao.store.games.cache import GameCache
from mookao.store.games.ended import LEAVES_AFTER_MS
from mookao.store.games.lists import challenge_lists, live_member
from mookao.store.games.notices import notices_of, players_of
from mookao.store.games.turns import STOOD_IN
from mookao.store.ids import partition_of
from mookao.store.keys import LISTED, Audience, Schedule, Stream, managed_by
from mookao.store.news import publish_changes, write_change
from mookao.store.redis.batcher import PatientBatcher
from mookao.store.redis.commit import Commit, encode, revision_of
from mookao.store.redis.connection import Word
from mookao.store.redis.db import Db
from mookao.store.redis.schedules import WORKER_POLL_MS

_MOST_TO_BATCH = 64  # a request with more games gains nothing by sharing a script
_PATIENCE_SECONDS = 0.002
_MOST_IN_A_SCRIPT = 256
_STOPPED_CLOCK_CHECK_MS = 3_600_000
_MOST_LISTENERS_TESTED = 4000  # Lua takes 8,000 words in one command, and 256 large tables can seat more


# The drafts that were not written, each with why: None if its game had changed.
Unwritten = dict[Draft, Exception | None]


class GameWriter:
    """Writes games with one script for each partition, which requests that commit together share."""

    def __init__(self, db: Db, config: Config, cache: GameCache, allow_when_full: bool = False) -> None:
        self._db = db
        self._allow_when_full = allow_when_full
        self._config = config
        self._cache = cache
        self._batchers: dict[int, PatientBatcher[list[Draft], Unwritten]] = defaultdict(
            lambda: PatientBatcher(self._write_together, seconds=0)
        )
        # Bots' batches need every partition anyway, and can wait a little.
        self._lingering_batcher = PatientBatcher(self._write_together, _PATIENCE_SECONDS)

    def commit(self, drafts: list[Draft], may_linger: bool = False) -> Unwritten:
        if 0 < len(drafts) <= _MOST_TO_BATCH:
            if may_linger:
                return self._lingering_batcher.submit(drafts)
            if len(partitions := {partition_of(draft.game.id) or 0 for draft in drafts}) == 1:
                return self._batchers[partitions.pop()].submit(drafts)
        return self._write(drafts)

    def _write_together(self, requests: list[list[Draft]]) -> list[Unwritten]:
        unwritten = self._write([draft for drafts in requests for draft in drafts])
        return [{draft: unwritten[draft] for draft in drafts if draft in unwritten} for drafts in requests]

    def _write(self, drafts: list[Draft]) -> Unwritten:
        # Of two drafts of one game, the first wins.
        firsts = {draft.game.id: draft for draft in reversed(drafts)}
        left = list(firsts.values())
        unwritten: Unwritten = {draft: None for draft in drafts if firsts[draft.game.id] is not draft}
        while left:
            commits: dict[int, _PartitionCommit] = {}
            for draft in left[:_MOST_IN_A_SCRIPT]:
                if (partition := partition_of(draft.game.id) or 0) not in commits:
                    commits[partition] = _PartitionCommit(
                        self._db, partition, self._config, self._allow_when_full
                    )
                commits[partition].add(draft)
            outcomes = Commit.send_all(self._db, [commit.finish() for commit in commits.values()])
            left = left[_MOST_IN_A_SCRIPT:]
            for commit, changed in zip(commits.values(), outcomes, strict=True):
                if isinstance(changed, StoreFaulty):
                    unwritten |= self._find_the_faulty(commit, changed)
                    continue
                for key, (draft, document) in commit.drafts.items():
                    if not changed:
                        draft.revision = revision_of(document)
                        self._cache.put(draft.game, document)
                    elif key in changed or draft.game.id in changed:
                        unwritten[draft] = None
                    elif commit.is_barred(draft, changed):
                        unwritten[draft] = PlayerBarred()
                    else:  # another game's guard failed, so this one is sent again
                        left.append(draft)
        return unwritten

    def _find_the_faulty(self, commit: "_PartitionCommit", fault: StoreFaulty) -> Unwritten:
        """Writes each game alone, so that one bad key fails only the games that need it."""
        if len(commit.drafts) > 1:
            return {
                lost: why for draft, _ in commit.drafts.values() for lost, why in self._write([draft]).items()
            }
        [(key, (draft, _))] = commit.drafts.items()
        self._cache.discard(draft.game.id)
        return {draft: DamagedGame(draft.game.id) if key in str(fault) else fault}


class _PartitionCommit:
    """Gathers what its games add to each index, so that an index costs one command."""

    def __init__(self, db: Db, partition: int, config: Config, allow_when_full: bool) -> None:
        self.drafts: dict[str, tuple[Draft, bytes]] = {}  # by key, each with its new document
        self._newcomers: dict[Draft, set[str]] = {}
        self._may_be_barred: set[str] = set()
        self._keys = db.keys
        self._partition = partition
        self._config = config
        self._commit = Commit(db, allow_when_full)
        self._games_due = db.keys.schedule(partition, Schedule.GAMES)
        self._slow_bots_due = db.keys.schedule(partition, Schedule.SLOW_BOTS)
        self._added: dict[str, list[Word]] = defaultdict(list)  # by sorted set: scores and members
        self._removed: dict[str, list[str]] = defaultdict(list)
        self._turns_added: dict[str, list[Word]] = defaultdict(list)  # these two by holder
        self._turns_removed: dict[str, list[str]] = defaultdict(list)
        self._news: dict[str, list[Raw]] = defaultdict(list)  # by topic
        self._worker_topics: set[str] = set()
        self._listeners: set[str] = set()
        self._notices: list[tuple[str, int, int]] = []

    def add(self, draft: Draft) -> None:
        change = self._save(draft)
        self._may_be_barred.update(draft.rests_on)
        topics = {draft.game.id, *self._index_turn(draft)}
        self._schedule(draft)
        events = draft.events
        if is_seating := draft.is_new or draft.needs_listing or (events and type(events[0].event) is Joined):
            self._index_seating(draft)
            topics |= self._find_those_to_notify(draft)
            self._newcomers[draft] = draft.newcomers
        if is_ending := events and type(events[-1].event) in (Finished, Aborted):
            topics |= self._index_end(draft) | self._find_those_to_notify(draft)
        if (is_seating or is_ending) and draft.game.settings.matchmade:
            pool_seats.index(self._commit, self._keys, draft.game)
        for topic in topics:
            self._news[topic].append(change)

    def is_barred(self, draft: Draft, changed: list[str]) -> bool:
        names = (*draft.rests_on, *self._newcomers.get(draft, ()))
        return any(self._keys.bar(self._partition, name) in changed for name in names)

    def finish(self) -> Commit:
        for name in self._may_be_barred.union(*self._newcomers.values()):
            self._commit.refuse_if_barred(self._partition, name)
        for holder, pairs in self._turns_added.items():
            self._commit.write("ZADD", self._keys.turns(self._partition, holder), *pairs)
        for holder, members in self._turns_removed.items():
            self._commit.remove("ZREM", self._keys.turns(self._partition, holder), *members)
        for key, pairs in self._added.items():
            self._commit.write("ZADD", key, *pairs)
        for key, members in self._removed.items():
            self._commit.remove("ZREM", key, *members)
        self._announce()
        return self._commit

    def _save(self, draft: Draft) -> Raw:
        """Writes a game and its logs. Returns that change, as its listeners get it."""
        game, commit, keys = draft.game, self._commit, self._keys
        is_for_history = bool(self._config.database_url)
        expires_at = None if game.ended_at is None or is_for_history else game.expires_at
        key, moves_key, events_key = keys.game_with_logs(game.id)
        first_seq = draft.first_seq
        document, events = commit.put(key, draft.revision, game, expires_at), list(map(encode, draft.events))
        self.drafts[key] = draft, document
        if draft.moves:
            commit.write("RPUSH", moves_key, *map(encode, draft.moves))
        if events:
            commit.write("RPUSH", events_key, *events)
        if events or not first_seq:
            self._listeners.update(players_of(game))
            self._notices.append((game.id, first_seq, game.version))
        if expires_at is not None:
            commit.write("PEXPIREAT", moves_key, expires_at)
            commit.write("PEXPIREAT", events_key, expires_at)
        if is_for_history and not first_seq:
            commit.guard_absent(keys.in_history(game.id), game.id)
        if is_for_history and game.ended_at is not None:
            due = keys.schedule(self._partition, Schedule.HISTORY)
            self._added[due] += (game.ended_at + LEAVES_AFTER_MS, game.id)
            if not draft.events:  # it may have ended before there was a database
                commit.write("PERSIST", moves_key)
                commit.write("PERSIST", events_key)
        return write_change(document, first_seq, events)

    def _find_those_to_notify(self, draft: Draft) -> set[str]:
        """Returns the topics of a change that is more than a move. Webhooks of outsiders may want it too."""
        notices = list(notices_of(draft.game, draft.first_seq, draft.events))
        self._listeners.update(*(notice.players for notice in notices))
        return {topic for notice in notices for topic in notice.topics}

    def _announce(self) -> None:
        """Queues a notice for webhooks, if anybody concerned has one. Tells listeners, and wakes workers."""
        commit, keys = self._commit, self._keys
        if self._listeners:
            notice = (
                "XADD",
                keys.stream(self._partition, Stream.NOTICES),
                "*",
                "item",
                encode(self._notices),
            )
            if len(self._listeners) <= _MOST_LISTENERS_TESTED:
                commit.write_if(("SMISMEMBER", keys.listeners(self._partition), *self._listeners), *notice)
            else:
                commit.write(*notice)
        for topic, changes in self._news.items():
            publish_changes(commit, topic, changes)
        for topic in self._worker_topics:
            commit.publish(Audience.WORKERS, topic)

    def _index_turn(self, draft: Draft) -> tuple[str, ...]:
        """Returns the names that have the turn now."""
        game = draft.game
        if game.settings.stand_in and any(seat.has_timed_out for seat in game.seats):
            return self._index_with_stand_ins(draft)
        to_move = game.to_move
        now_with = () if to_move is None else _holders(game.seats[to_move])
        for holder in now_with:
            self._turns_added[holder] += (game.deadline, game.id)
        for holder in _holders(draft.was_to_move) if draft.was_to_move else ():
            if holder not in now_with:
                self._turns_removed[holder].append(game.id)
        return now_with

    def _index_with_stand_ins(self, draft: Draft) -> tuple[str, ...]:
        """Nobody is handed a stand-in's turn. The holder's index marks the game, for when it next asks."""
        game = draft.game
        to_move = None if game.to_move is None else game.seats[game.to_move]
        now_with = _holders(to_move) if to_move and not to_move.standing_in else ()
        scores: dict[str, int] = {}
        for number, seat in enumerate(game.seats):
            if seat.standing_in and draft.is_still_in(number):
                scores |= dict.fromkeys(_owners(seat) if seat.is_managed_bot else _owners(seat)[:1], STOOD_IN)
        scores |= dict.fromkeys(now_with, game.deadline)
        for holder in {holder for seat in (*game.seats, *draft.leavers) for holder in _holders(seat)}:
            if holder in scores:
                self._turns_added[holder] += (scores[holder], game.id)
            else:
                self._turns_removed[holder].append(game.id)
        return now_with

    def _schedule(self, draft: Draft) -> None:
        """Every live game is in one of two schedules, by when it next needs a worker."""
        game, bot, is_over = draft.game, bot_to_move(draft.game), draft.game.ended_at is not None
        is_slow = bot is not None and bot.slow
        if not is_over:
            due_at = bot_due_at(game) if bot else _due_at(game, draft.now)
            self._added[self._slow_bots_due if is_slow else self._games_due] += (due_at, game.id)
            if due_at < draft.now + WORKER_POLL_MS:
                self._worker_topics.add(Schedule.SLOW_BOTS if is_slow else Schedule.GAMES)
        if is_slow or is_over:
            self._removed[self._games_due].append(game.id)
        was = draft.was_to_move
        if not is_slow and was and (was.bot or (was.has_timed_out and game.settings.stand_in)):
            self._removed[self._slow_bots_due].append(game.id)

    def _index_seating(self, draft: Draft) -> None:
        member, followers = live_member(draft.game), _followers(draft.game)
        for follower in followers:
            self._added[self._keys.live_games(self._partition, follower)] += (0, member)
        if draft.needs_listing:
            for gone in {
                LISTED,
                *(holder for seat in draft.leavers for holder in _holders(seat)),
            } - followers:
                self._removed[self._keys.live_games(self._partition, gone)].append(member)
        self._index_challenges(draft.game)

    def _index_challenges(self, game: Game) -> None:
        for name, is_awaited in challenge_lists(game).items():
            key = self._keys.live_games(self._partition, name)
            if is_awaited:
                self._added[key] += (0, live_member(game))
            else:
                self._removed[key].append(live_member(game))

    def _index_end(self, draft: Draft) -> set[str]:
        """Returns the names that may be waiting for its seats' last Hands."""
        game, commit, keys = draft.game, self._commit, self._keys
        keep_ms = self._config.keep_ms
        self._index_challenges(game)
        for follower in _followers(game):
            self._removed[keys.live_games(self._partition, follower)].append(live_member(game))
            key = keys.ended_games(self._partition, follower)
            commit.write("XADD", key, "MINID", "~", max(0, draft.now - keep_ms), "*", "game", game.id)
            commit.write("PEXPIRE", key, keep_ms)
        if game.settings.rated or game.settings.tournament_id:
            commit.write("XADD", keys.stream(self._partition, Stream.RESULTS), "*", "item", game.id)
            self._worker_topics.add(Stream.RESULTS)
        if game.settings.ladder_id:
            due = keys.schedule(self._partition, Schedule.LADDERS)
            self._added[due] += (draft.now, game.settings.ladder_id)
            self._worker_topics.add(Schedule.LADDERS)
        return {holder for seat in game.seats for holder in _holders(seat)}


def _due_at(game: Game, now: int) -> int:
    if game.expires_at:  # it is waiting for players
        return min([game.expires_at, *(seat.present_until for seat in game.seats if seat.present_until)])
    return now + _STOPPED_CLOCK_CHECK_MS if game.clock_stopped_at else game.deadline


def _holders(seat: Seat) -> tuple[str, ...]:
    """Returns the names that are handed this seat's turns."""
    return (seat.host_id,) if seat.host_id else _owners(seat)


def _owners(seat: Seat) -> tuple[str, ...]:
    if seat.player_id is None:
        return ()
    return (seat.player_id, managed_by(seat.owner_id)) if seat.owner_id else (seat.player_id,)


def _followers(game: Game) -> set[str]:
    """Returns the names whose lists of games this one is in."""
    settings = game.settings
    creator = Seat(settings.creator_id, owner_id=settings.creator_owner_id)
    followers = {holder for seat in (creator, *game.seats) for holder in _owners(seat)}
    hosts = (seat.host_id for seat in game.seats)
    others = (LISTED if settings.listed else None, settings.club_id, settings.ladder_id, *hosts)
    return followers | set(filter(None, others))
