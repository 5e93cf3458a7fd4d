"""Each process keeps checking that the database answers, so that requests are refused without a wait."""

import logging
import threading
import time
from contextlib import suppress
from itertools import count
from typing import Literal

from mookao.config import NO_HISTORY
from mookao.service.backend import Backend
from mookao.service.faults import log_store_error
from mookao.store.errors import HistoryUnavailable, StoreDown, StoreError, WrongDatabase

_CHECK_SECONDS = 1.0
_WRITE_EVERY = 3  # checks

log = logging.getLogger(__name__)


def check_at_start(backend: Backend) -> None:
    """Checks both stores and migrates the database. Raises for a wrong one, but not for one that is away."""
    with suppress(StoreDown):
        backend.memory.refuse_if_evicting()
        try:
            if backend.history:
                backend.history.database.check()
        except WrongDatabase:
            raise
        except HistoryUnavailable as error:
            log_store_error(error)


def start_watching(backend: Backend) -> None:
    if backend.history:
        threading.Thread(target=_watch, args=(backend,), name="database", daemon=True).start()


def state(backend: Backend) -> Literal["ok", "read_only", "away", "off"]:
    if backend.history is None:
        return "off"
    database = backend.history.database
    return "away" if database.fault else "ok" if database.takes_writes else "read_only"


def describe(backend: Backend) -> str:
    """Returns the start-up line that says where ended games are kept."""
    if backend.history is None:
        return NO_HISTORY
    database = backend.history.database
    away = ", which is away just now" if database.fault else ""
    return f"Ended games are kept in {database.description}{away}"


def _watch(backend: Backend) -> None:
    assert backend.history
    database = backend.history.database
    for checks in count():
        time.sleep(_CHECK_SECONDS)
        if backend.subscriber.closed:
            return
        was_away = database.fault is not None
        try:
            database.check()
            if was_away:
                log.info("The database is back")
            if checks % _WRITE_EVERY == 0 or not database.takes_writes:
                database.check_writing()
        except StoreError as error:
            log_store_error(error)
