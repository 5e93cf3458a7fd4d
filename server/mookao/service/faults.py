"""Logs why the store failed, without a line for every request that met the same failure."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from mookao.store.errors import (
    Damaged,
    HistoryUnavailable,
    MissingDatabase,
    StoreContended,
    StoreDown,
    StoreError,
    StoreEvicts,
    StoreFull,
    StoreUnavailable,
    WrongDatabase,
)

_MESSAGES: dict[type, tuple[int, str]] = {
    StoreUnavailable: (logging.WARNING, "Redis is away"),
    StoreFull: (logging.WARNING, "Redis is full"),
    HistoryUnavailable: (logging.WARNING, "The database is away"),
    WrongDatabase: (logging.ERROR, "The database can't be used"),
    MissingDatabase: (logging.ERROR, "The database can't be used"),
    StoreEvicts: (logging.ERROR, "Redis may lose data"),
    Damaged: (logging.ERROR, "Stored data is damaged"),
    StoreContended: (logging.WARNING, "A change kept losing its race"),
}
_FAULT = (logging.ERROR, "Redis refused a command")
_REPEAT_AFTER_SECONDS = 60
_MOST_REMEMBERED = 1000

log = logging.getLogger(__name__)
_logged_at: dict[str, float] = {}  # by cause


def log_store_error(error: StoreError) -> None:
    cause, now = str(error), time.monotonic()
    if cause in _logged_at and now < _logged_at[cause] + _REPEAT_AFTER_SECONDS:
        return
    if len(_logged_at) >= _MOST_REMEMBERED:
        _logged_at.clear()
    _logged_at[cause] = now
    kind = next((kind for kind in type(error).__mro__ if kind in _MESSAGES), None)
    log.log(*(_MESSAGES[kind] if kind else _FAULT), extra={"cause": cause})


@contextmanager
def logging_failure(message: str, **extra: str) -> Iterator[None]:
    """Logs a failure of one tournament's or ladder's step, so that it holds up no other."""
    try:
        yield
    except StoreDown:
        raise
    except (HistoryUnavailable, Damaged) as error:  # it waits for the database, or for the operator
        log_store_error(error)
    except Exception:
        log.exception(message, extra=extra)


def log_recovery() -> None:
    _logged_at.clear()  # so that the next outage is logged at once
    log.info("Redis is back")
