"""When to try again, and how soon."""

import logging
import math
import random
import time

from mookao_sdk import bridge
from mookao_sdk.errors import NOT_THE_API, ApiError, MookaoError, Unreachable

log = logging.getLogger("mookao_sdk")

FOR_EVER = math.inf
# After an outage a clock stands still for 5 s more, so a bot must be back well within those.
LONGEST_PAUSE = 2.0
_FIRST_PAUSE = 0.05
# Not the module's own generator, which a bot may have seeded.
_jitter = random.SystemRandom()


def may_pass(error: MookaoError, has_answered: bool) -> bool:
    """Says whether the same request could succeed later."""
    if not isinstance(error, ApiError):
        return isinstance(error, Unreachable)
    if error.code == "too_many_topics":  # only the caller can make room
        return False
    # While a server restarts, some proxies say 404.
    return error.status in (408, 429, 502, 503, 504) or (error.code == NOT_THE_API and has_answered)


class Backoff:
    """Pauses that grow through one spell of failures, which is logged once."""

    def __init__(self) -> None:
        self._failures = 0

    def pause_after(self, error: MookaoError) -> float:
        self._failures += 1
        # One failure is usually a kept connection that the other end has closed.
        if self._failures == 2:
            log.warning("%s. Trying again.", str(error).rstrip("."))
        pause = min(LONGEST_PAUSE, _FIRST_PAUSE * 2.0 ** min(self._failures - 1, 10))
        return max(pause * _jitter.uniform(0.5, 1), min(LONGEST_PAUSE, asked_pause(error)))

    def succeeded(self) -> None:
        if self._failures >= 2:
            log.info("The server is back.")
        self._failures = 0


def asked_pause(error: MookaoError) -> float:
    return (error.retry_after or 0) if isinstance(error, ApiError) else 0


class Retries:
    """One call's allowance of time for trying again."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._backoff = seconds, Backoff()
        self._first_failure: float | None = None

    def wait_or_raise(self, error: MookaoError, has_answered: bool) -> None:
        if not may_pass(error, has_answered):
            raise error
        pause = self._backoff.pause_after(error)
        if self._seconds != FOR_EVER:  # else a clock may be running
            pause = max(pause, asked_pause(error))
        # A server that has never answered is more likely a wrong address than an outage.
        allowed = self._seconds if has_answered else min(self._seconds, LONGEST_PAUSE)
        self._first_failure = self._first_failure or time.monotonic()
        if time.monotonic() + pause - self._first_failure > allowed:
            raise error
        bridge.sleep(pause)
