"""A command's bots' processes, which it lends to games.

The arena and a host run one copy of each bot. `mookao-bot` runs one for each of its threads, and a league
starts more for a bot while that is in several games at once.
"""

import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from mookao_sdk.bots.bot_process import BotProcess, SeatKey
from mookao_sdk.bots.watchdog import Watchdog

# Starting a process takes as long as dozens of quick games, so games first wait this long in all for a bot,
# or as long as it has needed to start.
_PATIENCE_SECONDS = 0.5


class Pool(Watchdog):
    """A bot is known by its first copy. With `most_spares`, the pool starts more, and keeps so many idle."""

    def __init__(
        self,
        environment: Mapping[str, str],
        most_spares: int = 0,
        is_memory_low: Callable[[], bool] = lambda: False,
    ) -> None:
        super().__init__(environment)
        self._most_spares, self._is_memory_low = most_spares, is_memory_low
        self._others: defaultdict[BotProcess, list[BotProcess]] = defaultdict(list)  # by bot
        self._borrowers: Counter[BotProcess] = Counter()  # by copy, with those who wait for it
        self._spares: deque[tuple[BotProcess, BotProcess]] = deque()  # idle copies, each with its bot
        self._waited: defaultdict[BotProcess, float] = defaultdict(float)
        self._changed = threading.Condition()

    def add_copy(self, bot: BotProcess) -> BotProcess:
        """The copy starts when it is first asked."""
        self._others[bot].append(copy := bot.another())
        return copy

    @contextmanager
    def lent(self, bot: BotProcess, seat: SeatKey | None = None) -> Iterator[BotProcess]:
        """Gives the borrower one copy to itself: the one that knows the seat, or else the least busy."""
        with self._changed:
            copy = self._choose(bot, seat)
            self._borrowers[copy] += 1
            if (copy, bot) in self._spares:
                self._spares.remove((copy, bot))
        try:
            with copy.lock:
                yield copy
                if not copy.seats and self._is_memory_low():
                    copy.close()  # it starts again when it is next asked
        finally:
            self._take_back(bot, copy)

    def _choose(self, bot: BotProcess, seat: SeatKey | None) -> BotProcess:
        def best() -> BotProcess:
            copies = (bot, *self._others.get(bot, ()))
            return min(copies, key=lambda one: (seat not in one.seats, self._borrowers[one] + len(one.seats)))

        if self._most_spares and self._borrowers[best()]:
            began, patience = time.monotonic(), max(_PATIENCE_SECONDS, bot.start_time.slowest)
            if not self._changed.wait_for(lambda: not self._borrowers[best()], patience - self._waited[bot]):
                self._waited[bot] = 0.0
                return self.add_copy(bot)
            self._waited[bot] += time.monotonic() - began
        return best()

    def _take_back(self, bot: BotProcess, copy: BotProcess) -> None:
        with self._changed:
            self._borrowers -= Counter([copy])
            self._changed.notify_all()
            if self._most_spares and copy is not bot:
                self._spares.append((copy, bot))
            if len(self._spares) <= self._most_spares:
                return
            spare, its_bot = self._spares.popleft()
            self._others[its_bot].remove(spare)
        spare.close()
