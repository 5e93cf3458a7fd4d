"""Writes a changed tournament, its parts and every index of it, in one commit."""

from collections.abc import Iterable, Sequence

from mookao.competition.rounds import Round
from mookao.store import doorbell, tournaments
from mookao.store.commit import Commit, encode
from mookao.store.db import Db
from mookao.store.link import Word
from mookao.store.tournament_state import Chore, Entrant, Fixture, Table, TableId, Tournament
from mookao.store.tournaments import QUICK, SLOW

_WORDS_AT_ONCE = 2000  # Lua can't unpack many more


class Ledger:
    """A tournament as it was read, and what has been done to it since. Nothing is written without `save`."""

    def __init__(self, db: Db, commit: Commit, tournament: Tournament, trail: bytes, now: int) -> None:
        self.db = db
        self.tournament = tournament
        self.now = now
        self._commit = commit
        self._trail = trail
        self._entrants: dict[str, Entrant] = {}
        self._tables: dict[TableId, Table] = {}
        self._fixtures: dict[str, Fixture] = {}
        self._added: dict[tuple[str, str], list[Word]] = {}
        self._taken: dict[str, int] = {}
        self._followers: list[str] = []
        self._ended: list[str] = []

    # What these three return is written back as it then is.

    def entrants(self, entrant_ids: Iterable[str]) -> dict[str, Entrant]:
        wanted = list(entrant_ids)
        self._entrants |= tournaments.entrants(self.db, self.tournament.id, {*wanted} - self._entrants.keys())
        return {key: self._entrants[key] for key in wanted if key in self._entrants}

    def tables(self, table_ids: Iterable[TableId]) -> dict[TableId, Table]:
        wanted = list(table_ids)
        self._tables |= tournaments.tables(self.db, self.tournament.id, {*wanted} - self._tables.keys())
        return {key: self._tables[key] for key in wanted}

    def fixtures(self, game_ids: Iterable[str]) -> dict[str, Fixture]:
        wanted = list(game_ids)
        self._fixtures |= tournaments.fixtures(self.db, self.tournament.id, {*wanted} - self._fixtures.keys())
        return {key: self._fixtures[key] for key in wanted if key in self._fixtures}

    def put_entrant(self, entrant: Entrant) -> None:
        self._entrants[entrant.id] = entrant

    def follow(self, follower: str) -> None:
        """Puts the tournament in a player's list, or in `LISTED`."""
        self._followers.append(follower)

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
        self._add("ZADD", "order", fixture.table[0], tournaments.write_place(fixture))
        self._add("SADD", "live", fixture.game_id)
        self.add_chore(Chore(fixture.game_id))

    def end_fixture(self, fixture: Fixture) -> None:
        fixture.is_live = False
        self.tournament.games_live -= 1
        self._ended.append(fixture.game_id)

    def add_void(self, game_id: str) -> None:
        self.tournament.games_voided += 1
        self._add("RPUSH", "voided", game_id)

    def add_ready(self, table: TableId) -> None:
        self.tournament.ready += 1
        self._add("RPUSH", "ready", encode(table))

    def take_ready(self, count: int) -> None:
        self.tournament.ready -= count
        self._taken["ready"] = count

    def add_chore(self, chore: Chore) -> None:
        self.tournament.chores += 1
        self._add("RPUSH", "chores", encode(chore))

    def take_chores(self, count: int) -> None:
        self.tournament.chores -= count
        self.tournament.chores_done += count
        self._taken["chores"] = count

    def save(self, due: tuple[str, int] | None) -> None:
        """`due` is the index in which it next needs a worker, and when."""
        tournament, commit = self.tournament, self._commit
        commit.put(tournaments.key(self.db, tournament.id), self._trail, tournament)
        for entrant in self._entrants.values():
            self._add("HSET", "entrants", entrant.id, encode(entrant))
        for table_id, table in self._tables.items():
            self._add("HSET", "tables", tournaments.table_field(table_id), encode(table))
        for fixture in self._fixtures.values():
            self._add("HSET", "fixtures", fixture.game_id, encode(fixture))
        for (command, part), words in self._added.items():
            for start in range(0, len(words), _WORDS_AT_ONCE):
                commit.write(command, self._part(part), *words[start : start + _WORDS_AT_ONCE])
        for part, count in self._taken.items():
            commit.write("LTRIM", self._part(part), count, -1)
        if self._ended:
            commit.remove("SREM", self._part("live"), *self._ended)
        for follower in self._followers:
            commit.write(
                "ZADD", self._index(f"tournaments:{follower}"), 0, tournaments.list_member(tournament)
            )
        if tournament.is_open:
            commit.write("SADD", self._index(f"organises:{tournament.organiser_id}"), tournament.id)
        else:
            commit.remove("SREM", self._index(f"organises:{tournament.organiser_id}"), tournament.id)
        self._schedule(due)
        commit.publish(doorbell.channel(self.db, doorbell.WEB), tournament.id)

    def delete(self, followers: Sequence[str]) -> None:
        """Instead of `save`."""
        tournament, commit = self.tournament, self._commit
        commit.guard(tournaments.key(self.db, tournament.id), self._trail)
        for follower in set(followers):
            commit.remove("ZREM", self._index(f"tournaments:{follower}"), tournaments.list_member(tournament))
        for part in (*tournaments.PARTS, None):
            commit.remove("DEL", tournaments.key(self.db, tournament.id, part))
        self._schedule(None)

    def _schedule(self, due: tuple[str, int] | None) -> None:
        for index in (QUICK, SLOW):
            if due and due[0] == index:
                self._commit.write("ZADD", self._index(index), due[1], self.tournament.id)
                self._commit.publish(doorbell.channel(self.db, doorbell.WORKERS), index)
            else:
                self._commit.remove("ZREM", self._index(index), self.tournament.id)

    def _add(self, command: str, part: str, *words: Word) -> None:
        self._added.setdefault((command, part), []).extend(words)

    def _part(self, part: str) -> str:
        return tournaments.key(self.db, self.tournament.id, part)

    def _index(self, name: str) -> str:
        return tournaments.index_key(self.db, self.tournament.id, name)
