"""Lends bots' processes to games. Each bot keeps one, and gets more while it is in several games at once."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import psutil

from mookao.lab.processes.bot import BotProcess

LOW_MEMORY = 512 << 20
_CHECK_SECONDS = 0.05
# Starting a process takes as long as dozens of quick games, so games first wait this long in all for a bot.
_PATIENCE_SECONDS = 0.5


class Lender:
    def __init__(self, most_spares: int) -> None:
        self._most_spares = most_spares
        self._firsts: dict[int, BotProcess] = {}
        self._idle: Mapping[int, list[BotProcess]] = defaultdict(list)
        self._doubled: deque[int] = deque()  # a bot for each idle process beyond its first, oldest first
        self._waited: defaultdict[int, float] = defaultdict(float)
        self._changed = threading.Condition()
        self._checked_at, self._is_memory_low = 0.0, False

    def add(self, bot: int, process: BotProcess) -> None:
        self._firsts[bot] = process
        self._take_back(bot, process)

    @contextmanager
    def lent(self, bot: int) -> Iterator[BotProcess]:
        with self._changed:
            if not (idle := self._idle[bot]):
                began = time.monotonic()
                self._changed.wait_for(lambda: idle, _PATIENCE_SECONDS - self._waited[bot])
                self._waited[bot] = self._waited[bot] + time.monotonic() - began if idle else 0.0
            process = idle.pop() if idle else self._firsts[bot].another()
            if idle:
                self._doubled.remove(bot)
        yield process
        self._take_back(bot, process)

    def _take_back(self, bot: int, process: BotProcess) -> None:
        if self._is_short_of_memory():
            process.close()  # it starts again when it is next asked
        spare = None
        with self._changed:
            self._changed.notify_all()
            if self._idle[bot]:
                self._doubled.append(bot)
            self._idle[bot].append(process)
            if len(self._doubled) > self._most_spares:
                spare = self._idle[self._doubled.popleft()].pop(0)
        if spare:
            spare.close()

    def _is_short_of_memory(self) -> bool:
        if (now := time.monotonic()) > self._checked_at + _CHECK_SECONDS:
            self._checked_at, self._is_memory_low = now, psutil.virtual_memory().available < LOW_MEMORY
        return self._is_memory_low
