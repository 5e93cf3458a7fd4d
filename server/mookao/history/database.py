"""Connects to history's database, checks that it is the right one, and fails fast while it is away."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import DBAPIError

from mookao.history import engines, schema, upgrade
from mookao.store import history_id
from mookao.store.errors import HistoryUnavailable, StoreContended, WrongDatabase
from mookao.store.redis.db import Db

T = TypeVar("T")

QUICK_SECONDS = 3  # for what a request waits for
SLOW_SECONDS = 30  # for a worker's batch
_QUEUE_SECONDS = 15
_FAULT_LASTS_SECONDS = 5  # unless `check` ends it sooner
_PROBE_ID = "probe"


class Database:
    """Each process has one Database. `lost_id` names one that the operator has given up for lost."""

    def __init__(self, url: str, db: Db, lost_id: str = "") -> None:
        self.engine = engines.make_engine(url)
        self.description = engines.describe(self.engine.url)
        self.fault: HistoryUnavailable | None = None  # why it can't be used just now
        self.takes_writes = True  # as `check_writing` last found
        self.id: str | None = None  # known while it has been checked, and hasn't failed since
        self._db = db
        self._lost_id = lost_id
        self._failed_at = 0.0
        self._room = threading.Semaphore(engines.MAX_CONNECTIONS)
        self._opening = threading.Lock()

    def check(self) -> None:
        """Raises HistoryUnavailable if the database is away. Called every second, it spares requests that."""
        self._attempt(lambda connection: self._still_ours(connection, locking=False), QUICK_SECONDS)

    def check_writing(self) -> None:
        """Commits a change that leaves nothing behind. Its failure is raised, but stops no reading."""

        def write_and_undo(connection: Connection) -> None:
            row = schema.installation
            connection.execute(insert(row).values(id=_PROBE_ID))
            connection.execute(delete(row).where(row.c.id == _PROBE_ID))

        try:
            self._run(partial(self._transaction, write_and_undo), QUICK_SECONDS)
        except HistoryUnavailable:
            self.takes_writes = False
            self.engine.dispose()  # a connection may keep the setting that made it read-only
            raise
        self.takes_writes = True

    def refuse_if_away(self) -> None:
        if (fault := self.fault) and time.monotonic() < self._failed_at + _FAULT_LASTS_SECONDS:
            raise type(fault)(str(fault))

    def read(self, query: Callable[[Connection], T], seconds: float = QUICK_SECONDS) -> T:
        """Runs `query`, which may happen in another thread, and twice."""
        if not self._room.acquire(timeout=_QUEUE_SECONDS):
            raise StoreContended("Too many requests are queued for the database.")
        try:
            self.refuse_if_away()
            return self._attempt(query, seconds)
        finally:
            self._room.release()

    def write(self, change: Callable[[Connection], T], seconds: float = QUICK_SECONDS) -> T:
        """Runs `change` in one transaction, one writer at a time. It must bear being done twice."""

        return self.read(partial(self._transaction, change), seconds)

    def peek_id(self) -> str | None:
        """Returns the id that the database has, if any, and changes nothing."""
        if engines.is_missing_file(self.engine.url):
            return None
        return self._run(lambda c: upgrade.read_id(c) if upgrade.read_version(c) else None, QUICK_SECONDS)

    def claim(self, wanted_id: str) -> None:
        """Makes or migrates the tables, and gives the database this id. Redis is not asked."""
        if engines.is_missing_file(self.engine.url):
            engines.make_private_file(self.engine.url)
        with self._named_errors(), self.engine.connect() as connection:
            if upgrade.upgrade(connection, wanted_id) != wanted_id:
                raise self._somebody_elses()
        self.id = wanted_id

    def close(self) -> None:
        if self.id:
            engines.empty_log(self.engine)
        self.engine.dispose()

    def _transaction(self, change: Callable[[Connection], T], connection: Connection) -> T:
        if connection.dialect.name == "postgresql":  # so that a writer that freezes loses its lock
            connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{SLOW_SECONDS}s'")
        self._still_ours(connection, locking=True)
        result = change(connection)
        connection.commit()
        return result

    def _attempt(self, work: Callable[[Connection], T], seconds: float) -> T:
        try:
            try:
                result = self._open_and_run(work, seconds)
            except _ConnectionLost:  # it may be an old one, from before a restart
                self._forget()
                result = self._open_and_run(work, seconds)
        except HistoryUnavailable as error:
            self._forget()
            self.fault, self._failed_at = error, time.monotonic()
            raise
        self.fault = None
        return result

    def _open_and_run(self, work: Callable[[Connection], T], seconds: float) -> T:
        if self.id is None:
            if not self._opening.acquire(timeout=QUICK_SECONDS):
                raise HistoryUnavailable(f"{self.description} doesn't answer.")
            try:
                if self.id is None:
                    self._open()
            finally:
                self._opening.release()
        return self._run(work, seconds)

    def _open(self) -> None:
        """Redis and the database get one id: Redis proposes it, the database takes it, and Redis confirms it.

        No game leaves Redis before that, so a crash between two steps loses nothing.
        """
        ours, found = self._both_ids()
        if ours.confirmed and ours.confirmed == self._lost_id and found is None:
            history_id.give_up(self._db, self._lost_id)
            ours, found = self._both_ids()
        if ours.confirmed and found != ours.confirmed:
            raise WrongDatabase(history_id.mismatch(ours.confirmed, self.description, is_empty=found is None))
        if found and found not in (ours.confirmed, ours.proposed):
            raise self._somebody_elses()
        wanted = found or history_id.propose(self._db, secrets.token_hex(8))
        self.claim(wanted)
        if not ours.confirmed:
            self.id = None
            history_id.confirm(self._db, wanted)
            self.id = wanted

    def _both_ids(self) -> tuple[history_id.HistoryId, str | None]:
        """Reads Redis's id and the database's at one moment, since another process may be opening it too."""
        while True:
            ours, found = history_id.read(self._db), self.peek_id()
            if ours == history_id.read(self._db):
                return ours, found

    def _run(self, work: Callable[[Connection], T], seconds: float) -> T:
        with self._named_errors(), self.engine.connect() as connection:

            def work_and_end() -> T:
                result = work(connection)
                connection.rollback()
                return result

            return engines.run_bounded(connection, work_and_end, seconds)

    def _still_ours(self, connection: Connection, locking: bool) -> None:
        row, expected = schema.installation, self.id
        if expected is None:
            raise _ConnectionLost(f"{self.description} has just failed.")
        if locking:
            connection.execute(update(row).values(id=row.c.id))
        if connection.scalars(select(row.c.id)).all() != [expected]:
            raise WrongDatabase(f"{self.description} has been replaced by another database.")

    def _forget(self) -> None:
        """Drops the id and the connections, since whatever answers next may be another database."""
        self.id = None
        self.engine.dispose()

    def _somebody_elses(self) -> WrongDatabase:
        return WrongDatabase(
            f"The history in {self.description} belongs with other data than this Redis has. "
            "Name the Redis and MOOKAO_REDIS_PREFIX that it was used with, or else an empty database."
        )

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            named = engines.classify(error, self.engine.url)
            raise (_ConnectionLost(str(named)) if error.connection_invalidated else named) from None


class _ConnectionLost(HistoryUnavailable):
    """The connection broke, so the work is worth trying once more on a new one."""
