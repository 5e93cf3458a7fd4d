"""All of a host's bots. Only `jobs` slow ones think at once, and quick ones don't queue behind them."""

import threading
import time
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import partial

from mookao.lab.hosting.bot import HostedBot
from mookao.lab.processes.running import Running
from mookao.lab.processes.usage import is_memory_low

_IDLE_SECONDS = 600


class HostedBots:
    def __init__(self, running: Running, jobs: int, fetch: Callable[[str], bytes]) -> None:
        self.running, self._fetch = running, fetch
        self._bots: dict[str, HostedBot] = {}  # by submission
        self._lock, self._cores = threading.RLock(), threading.Semaphore(jobs)

    def get(self, submission_id: str) -> HostedBot:
        with self._lock:
            if submission_id not in self._bots:
                self._bots[submission_id] = HostedBot(
                    submission_id, self.running, self._cores, partial(self._fetch, submission_id)
                )
            return self._bots[submission_id]

    @contextmanager
    def in_use(self, submission_id: str) -> Iterator[HostedBot]:
        """Meanwhile `tidy` leaves that bot alone."""
        with self._lock:
            bot = self.get(submission_id)
            bot.calls += 1
        try:
            yield bot
        finally:
            with self._lock:
                bot.calls -= 1

    def games_held_up(self) -> int:
        """Counts the games that bots were given before they turned slow, which shouldn't delay new games."""
        with self._lock:
            return sum(max(0, len(bot.seats) - bot.games_at_once) for bot in self._bots.values())

    def tidy(self, wanted: Container[str]) -> None:
        """Deletes the bots that are no longer needed, and stops those that are idle."""
        with self._lock:
            for submission_id, bot in list(self._bots.items()):
                is_idle = bot.used_at + _IDLE_SECONDS < time.monotonic()
                if bot.calls or (bot.seats and not is_idle):
                    continue
                if submission_id not in wanted:
                    self._bots.pop(submission_id).delete()
                elif is_idle or is_memory_low():
                    bot.stop()
