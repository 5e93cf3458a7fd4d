"""SQLite and PostgreSQL differ only here: in connecting, and in keeping no request waiting for long."""

import os
import socket
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from mookao.store.errors import HistoryUnavailable, WrongDatabase
from mookao.threads import in_thread

T = TypeVar("T")

MAX_CONNECTIONS = 4  # of each process; a hosted PostgreSQL may allow only 20 in all

_SQLITE_PRAGMAS = (
    "page_size = 8192",  # wastes less than 4096 round rows of about a kilobyte
    "journal_mode = WAL",
    "journal_size_limit = 67108864",
    "synchronous = FULL",  # Redis's copy of a game goes as soon as its row is committed
    "foreign_keys = ON",
)
_SQLITE_LOCK_SECONDS = 5
_OLDEST_SQLITE = (3, 24)  # the first with ON CONFLICT
_CONNECT_SECONDS = 3
# Answers that no waiting will change. A failed connection has no SQLSTATE, only these words.
_REFUSALS = ("password", "does not exist", "pg_hba.conf", "permission denied", "invalid connection option")
_SQLITE_REFUSALS = ("not a database", "unable to open", "readonly database")


def make_engine(url: str) -> Engine:
    """Makes an engine, which doesn't connect yet."""
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):  # whose text may quote the password
        raise WrongDatabase("The database URL can't be read. Percent-encode marks in its password.") from None
    # Parameters stay out of errors, and so out of the log: they hold cards.
    make = partial(create_engine, pool_size=MAX_CONNECTIONS, max_overflow=-1, hide_parameters=True)
    if parsed.drivername == "sqlite":
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise WrongDatabase(
                f"This Python has SQLite {sqlite3.sqlite_version}. MooKao needs 3.24 or later."
            )
        engine = make(parsed, connect_args={"timeout": _SQLITE_LOCK_SECONDS})
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    # A server that vanishes is noticed even on a connection that is idle.
    usual = {"connect_timeout": str(_CONNECT_SECONDS), "keepalives_idle": "60", "application_name": "mookao"}
    try:
        with_driver = parsed.set(drivername="postgresql+psycopg", query={**usual, **parsed.query})
        # psycopg would prepare statements, which a pooler such as PgBouncer loses between transactions.
        return make(with_driver, connect_args={"prepare_threshold": None})
    except ImportError:
        raise WrongDatabase(
            "PostgreSQL needs psycopg. In the checkout, run: pip install '.[postgres]'"
        ) from None


def describe(url: URL) -> str:
    """Names a database without its password, which may be in the URL's query too."""
    if url.drivername == "sqlite":
        return str(url.database)
    host, port = url.host or url.query.get("host") or "localhost", f":{url.port}" if url.port else ""
    return f"PostgreSQL at {host}{port}/{url.database or ''}"


def insert_into(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Returns an INSERT that takes ON CONFLICT."""
    return (sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert)(table)


def is_missing_file(url: URL) -> bool:
    return url.drivername == "sqlite" and not os.path.exists(str(url.database))


def make_private_file(url: URL) -> None:
    """Creates SQLite's file, since SQLite itself would let every user of the machine read it."""
    try:
        Path(str(url.database)).touch(0o600)
    except OSError as error:
        raise WrongDatabase(f"Can't make the database {url.database}: {error.strerror}.") from None


def empty_log(engine: Engine) -> None:
    """Moves SQLite's latest writes into its main file, which is all that somebody may think to copy."""
    if engine.url.drivername == "sqlite" and not is_missing_file(engine.url):
        with suppress(DBAPIError), engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")


def run_bounded(connection: Connection, work: Callable[[], T], seconds: float) -> T:
    """Does `work` without holding up the process, and gives up on a server that is silent for `seconds`."""
    if connection.dialect.name == "sqlite":
        return in_thread(work, is_brief=True)
    with _hanging_up_after(connection, seconds):
        return work()


def classify(error: DBAPIError, url: URL) -> HistoryUnavailable:
    # Only the first line: PostgreSQL's later ones may quote a row.
    cause = str(error.orig).strip().partition("\n")[0]
    refusals = _SQLITE_REFUSALS if url.drivername == "sqlite" else _REFUSALS
    is_refusal = any(words in cause for words in refusals)
    return (WrongDatabase if is_refusal else HistoryUnavailable)(f"Can't use {describe(url)}: {cause}")


def _set_up_sqlite(connection: Any, _: object) -> None:
    """Tries again while the file is busy, since SQLite waits for no lock to switch a new file to WAL."""
    deadline = time.monotonic() + _SQLITE_LOCK_SECONDS
    while True:
        try:
            for pragma in _SQLITE_PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


@contextmanager
def _hanging_up_after(connection: Connection, seconds: float) -> Iterator[None]:
    """Cuts the connection after `seconds`. A statement time-out is no help if the server has frozen."""
    driver: Any = connection.connection.driver_connection
    has_hung_up = threading.Event()

    def hang_up() -> None:
        has_hung_up.set()
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)

    with socket.socket(fileno=os.dup(driver.fileno())) as line:
        timer = threading.Timer(seconds, hang_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        except DBAPIError:
            if has_hung_up.is_set():
                cause = f"{describe(connection.engine.url)} gave no answer in {seconds:g} s."
                raise HistoryUnavailable(cause) from None
            raise
        finally:
            timer.cancel()
