"""Writes a changed tournament, its parts and every index of it, in one commit."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from msgspec.msgpack import decode

from mookao.competition.rounds import Round
from mookao.pacing import paced
from mookao.rules.times import write_optional_time
from mookao.store.ids import TOURNAMENT, partition_of
from mookao.store.keys import TOURNAMENT_PARTS, Audience, Schedule, TournamentPart, saves_of
from mookao.store.news import Notice, queue_notice
from mookao.store.redis.commit import NEW, Commit, Stored, encode
from mookao.store.redis.connection import Word
from mookao.store.redis.db import Db
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Entrant, Fixture, GameTask, Stage, Table, TableId, Tournament

K = TypeVar("K")
T = TypeVar("T")

_SCHEDULES = (Schedule.TOURNAMENT_GAMES, Schedule.TOURNAMENT_JOBS)
_WORDS_AT_ONCE = 2000  # Lua can't unpack many more


class TournamentDraft:
    """Holds a tournament as it was read, and what has been done to it since. Only `save` writes that."""

    def __init__(self, db: Db, commit: Commit, tournament: Tournament, revision: bytes, now: int) -> None:
        self.db = db
        self.tournament = tournament
        self.now = now
        self._commit = commit
        self._revision = revision
        self._keys = db.keys
        self._partition = partition_of(tournament.id, TOURNAMENT) or 0
        self._entrants: dict[str, Entrant] = {}
        self._tables: dict[TableId, Table] = {}
        self._fixtures: dict[str, Fixture] = {}
        self._added: dict[tuple[str, TournamentPart], list[Word]] = {}
        self._taken: dict[TournamentPart, int] = {}
        self._followers: list[str] = []
        self._ended: list[str] = []
        self._tournament_as_read = encode(tournament)
        self._parts_as_read: dict[object, bytes] = {}

    # What these three return is written back, if it has changed by then.

    def entrants(self, entrant_ids: Iterable[str]) -> dict[str, Entrant]:
        return self._load(self._entrants, queries.entrants, entrant_ids)

    def tables(self, table_ids: Iterable[TableId]) -> dict[TableId, Table]:
        return self._load(self._tables, queries.tables, table_ids)

    def fixtures(self, game_ids: Iterable[str]) -> dict[str, Fixture]:
        return self._load(self._fixtures, queries.fixtures, game_ids)

    @property
    def is_changed(self) -> bool:
        return (
            bool(self._added or self._followers)
            or encode(self.tournament) != self._tournament_as_read
            or self._has_changed(self._entrants)
            or self._has_changed(self._tables)
            or self._has_changed(self._fixtures)
        )

    def refuse_if_barred(self, *player_ids: str | None) -> None:
        """The commit raises PlayerBarred if any of them is being erased or banned."""
        for player_id in filter(None, player_ids):
            self._commit.refuse_if_barred(self._partition, player_id)

    def put_entrant(self, entrant: Entrant) -> None:
        self._entrants[entrant.id] = entrant

    def claim_name(self, name_field: str) -> None:
        self._add("HSET", "names", name_field, "")

    def free_name(self, name_field: str) -> None:
        self._commit.remove("HDEL", self._part("names"), name_field)

    def follow(self, follower: str) -> None:
        """Puts the tournament in a player's list. Its other `lists` follow from what it is."""
        self._followers.append(follower)

    def beside(self, new: Tournament) -> "TournamentDraft":
        """Returns the draft of a new tournament in the same partition, which this commit writes too."""
        return TournamentDraft(self.db, self._commit, new, NEW, self.now)

    def add_round(self, paired: Round) -> None:
        self.tournament.round += 1
        self._add("RPUSH", "rounds", encode((paired.tables, paired.sits_out)))
        for number, entrants in enumerate(paired.tables, 1):
            self._tables[self.tournament.round, number] = Table(list(entrants))
            self.add_ready((self.tournament.round, number))

    def add_fixture(self, fixture: Fixture) -> None:
        self._fixtures[fixture.game_id] = fixture
        self.tournament.games_arranged += 1
        self.tournament.games_live += 1
        self._add("ZADD", "order", fixture.table[0], queries.write_place(fixture))
        self._add("SADD", "live", fixture.game_id)
        self.add_task(GameTask(fixture.game_id))

    def end_fixture(self, fixture: Fixture) -> None:
        fixture.is_live = False
        self.tournament.games_live -= 1
        self._ended.append(fixture.game_id)

    def add_void(self, game_id: str) -> None:
        self.tournament.games_voided += 1
        self._add("RPUSH", "voided", game_id)

    def add_ready(self, table: TableId) -> None:
        self.tournament.ready, self.tournament.arrange_at = self.tournament.ready + 1, 0
        self._add("RPUSH", "ready", encode(table))

    def take_ready(self, count: int) -> None:
        self.tournament.ready -= count
        self._taken["ready"] = count

    def add_task(self, task: GameTask) -> None:
        self.tournament.tasks += 1
        self._add("RPUSH", "chores", encode(task))

    def take_tasks(self, count: int) -> None:
        self.tournament.tasks -= count
        self.tournament.tasks_done += count
        self._taken["chores"] = count

    def tell(self, notice: Notice) -> None:
        queue_notice(self._commit, self._keys, self._partition, notice)

    def save(self, due: tuple[Schedule, int] | None) -> None:
        """Fills the commit. `due` is the schedule in which the tournament next needs a worker, and when."""
        tournament, commit = self.tournament, self._commit
        commit.put(self._keys.tournament(tournament.id), self._revision, tournament)
        for entrant in paced(self._entrants.values()):
            self._add("HSET", "entrants", entrant.id, encode(entrant))
        for table_id, table in self._tables.items():
            self._add("HSET", "tables", queries.table_field(table_id), encode(table))
        for fixture in self._fixtures.values():
            self._add("HSET", "fixtures", fixture.game_id, encode(fixture))
        for (command, part), words in self._added.items():
            for start in range(0, len(words), _WORDS_AT_ONCE):
                commit.write(command, self._part(part), *words[start : start + _WORDS_AT_ONCE])
        for part, count in self._taken.items():
            commit.write("LTRIM", self._part(part), count, -1)
        if self._ended:
            commit.remove("SREM", self._part("live"), *self._ended)
        before = decode(self._tournament_as_read, type=Tournament)
        self._save_lists(set() if self._revision == NEW else set(before.lists))
        organised = self._keys.open_tournaments(self._partition, tournament.organiser_id)
        if tournament.is_open:
            commit.write("SADD", organised, tournament.id)
        else:
            commit.remove("SREM", organised, tournament.id)
        for schedule in _SCHEDULES:
            key = self._keys.schedule(self._partition, schedule)
            if due and due[0] == schedule:
                commit.write("ZADD", key, due[1], tournament.id)
                commit.publish(Audience.WORKERS, schedule.value)
            else:
                commit.remove("ZREM", key, tournament.id)
        commit.publish(Audience.WEB, saves_of(tournament.id))
        for event in self._events(before):
            self.tell(notice_of(tournament, event, self.now))

    def _save_lists(self, was_in: set[str]) -> None:
        is_in, member = set(self.tournament.lists), queries.list_member(self.tournament)
        for follower in paced([*self._followers, *is_in - was_in]):
            self._commit.write("ZADD", self._keys.followed_tournaments(self._partition, follower), 0, member)
        for follower in was_in - is_in:
            self._commit.remove("ZREM", self._keys.followed_tournaments(self._partition, follower), member)

    def _events(self, before: Tournament) -> Iterator[str]:
        """Names what has happened since it was read. Its end is announced by a step of its own."""
        now = self.tournament
        if self._revision == NEW:
            yield "tournament.created"
        elif now.started_at and not before.started_at:
            yield "tournament.started"
        elif before.is_listed and not now.is_listed:
            yield "tournament.unlisted"
        elif _outline(now) != _outline(before):
            yield "tournament.changed"
        if (now.options.starts_at, now.has_missed_start) != (
            before.options.starts_at,
            before.has_missed_start,
        ):
            yield "tournament.rescheduled"
        if now.check_in_opened_at not in (None, before.check_in_opened_at):
            yield "tournament.check_in_opened"
        if now.round > before.round:
            yield "round.started"
        if now.games_voided != before.games_voided or self._has_changed(self._entrants):
            yield "standings.changed"

    def _has_changed(self, parts: Mapping[K, object]) -> bool:
        return any(encode(part) != self._parts_as_read.get(key) for key, part in parts.items())

    def _load(
        self, loaded: dict[K, T], read: Callable[[Db, str, Iterable[K]], dict[K, T]], keys: Iterable[K]
    ) -> dict[K, T]:
        """Reads the parts that aren't loaded yet, and leaves out those that don't exist."""
        wanted = list(keys)
        for key, part in read(self.db, self.tournament.id, {*wanted} - loaded.keys()).items():
            loaded[key], self._parts_as_read[key] = part, encode(part)
        return {key: loaded[key] for key in wanted if key in loaded}

    def _add(self, command: str, part: TournamentPart, *words: Word) -> None:
        self._added.setdefault((command, part), []).extend(words)

    def _part(self, part: TournamentPart) -> str:
        return self._keys.tournament_part(self.tournament.id, part)


def notice_of(tournament: Tournament, event: str, at: int) -> Notice:
    data = {
        "tournament_id": tournament.id,
        "name": tournament.name,
        "ruleset": tournament.options.ruleset,
        "status": tournament.status,
        "digest": tournament.digest if tournament.stage >= Stage.PUBLISHED else None,
        "round": tournament.round,
        "starts_at": write_optional_time(tournament.options.starts_at),
        "cancel_reason": tournament.cancel_reason,
        "metadata": tournament.options.metadata,
    }
    return Notice(event, data, at)


def _outline(tournament: Tournament) -> tuple[object, ...]:
    """Returns what a list of tournaments shows of this one, but for its progress."""
    settings = tournament.name, tournament.options, tournament.next_id, tournament.warnings
    return tournament.status, tournament.entrants, tournament.is_clock_stopped, *settings


def delete_tournament(
    db: Db, tournament_id: str, stored: Stored[Tournament] | None = None, followers: Iterable[str] = ()
) -> None:
    """Deletes a tournament if it is still as `stored`. A damaged one has only its id, and lists skip it."""
    commit, keys, partition = Commit(db), db.keys, partition_of(tournament_id, TOURNAMENT) or 0
    if stored:
        commit.guard(keys.tournament(tournament_id), stored.revision)
        for follower in {*followers, *stored.value.lists}:
            commit.remove(
                "ZREM", keys.followed_tournaments(partition, follower), queries.list_member(stored.value)
            )
    for schedule in _SCHEDULES:
        commit.remove("ZREM", keys.schedule(partition, schedule), tournament_id)
    for part in TOURNAMENT_PARTS:
        commit.remove("DEL", keys.tournament_part(tournament_id, part))
    commit.remove("DEL", keys.tournament(tournament_id))
    commit.send()
