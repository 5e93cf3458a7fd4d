"""Times one answer of a bot."""

import time

_LONGEST_GAP_SECONDS = 1.0


class Stopwatch:
    """The `Watchdog` reads it many times a second. The lab has a fairer one."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.began = self._read_at = time.monotonic()
        self._suspended = 0.0
        self.found_late_at = 0.0

    @property
    def is_late(self) -> bool:
        return bool(self.found_late_at)

    def read(self) -> float:
        now = time.monotonic()
        # A gap means that this command was suspended, which is no bot's fault. Only one is left out, or a
        # machine that is busy enough would never time anybody out.
        if now - self._read_at > _LONGEST_GAP_SECONDS and not self._suspended:
            self._suspended = now - self._read_at
        self._read_at = now
        return now - self.began - self._suspended
