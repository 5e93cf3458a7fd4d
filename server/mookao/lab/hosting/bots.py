"""All of a host's bots, and the threads in which they think.

Only `jobs` slow bots think at once. Quick ones don't queue behind them, so a bot that hangs holds up only its
own games.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Container
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue

import psutil

from mookao.json_values import Json
from mookao.lab.hosting.bot import HostedBot
from mookao.lab.hosting.launcher import Launcher
from mookao.lab.hosting.seat import Seat, Turn
from mookao.lab.league.lending import LOW_MEMORY

_MOST_QUICK_THREADS = 256
_IDLE_SECONDS = 600


class Bots:
    """A turn comes back through `done`: with no move if the host itself failed, which `on_error` is told."""

    def __init__(
        self,
        launcher: Launcher,
        jobs: int,
        fetch: Callable[[str], bytes],
        on_error: Callable[[Exception], None],
    ) -> None:
        self.launcher = launcher
        self.done: SimpleQueue[Turn] = SimpleQueue()
        self._fetch, self._on_error = fetch, on_error
        self._bots: dict[str, HostedBot] = {}  # by submission
        self._queues: dict[HostedBot, deque[Turn]] = {}  # of those that have a turn
        self._lock = threading.RLock()
        self._slow, self._quick = ThreadPoolExecutor(jobs), ThreadPoolExecutor(_MOST_QUICK_THREADS)

    def get(self, submission_id: str) -> HostedBot:
        with self._lock:
            if submission_id not in self._bots:
                self._bots[submission_id] = HostedBot(self.launcher, partial(self._fetch, submission_id))
            return self._bots[submission_id]

    def add(self, hand: Json, has_all_events: bool) -> Turn | None:
        """None if a turn must be offered again, with all its game's events."""
        with self._lock:
            bot, key = self.get(hand["hosting"]["submission_id"]), (hand["game_id"], hand["seat"])
            seat = bot.seats.get(key) or bot.seats.setdefault(key, Seat())
            if not seat.hear(hand["events"], has_all_events) and hand["turn_token"]:
                return None
            turn = Turn(seat, hand)
            if bot not in self._queues:
                self._queues[bot] = deque()
                self._submit(bot)
            self._queues[bot].append(turn)
            return turn

    def games_held_up(self) -> int:
        """Those that a bot was given before it turned slow. They shouldn't keep other games from starting."""
        with self._lock:
            return sum(max(0, len(bot.seats) - bot.games_at_once) for bot in self._bots.values())

    def tidy(self, wanted: Container[str]) -> None:
        """Deletes those that are no longer needed, and stops those that are idle."""
        is_memory_low = psutil.virtual_memory().available < LOW_MEMORY
        with self._lock:
            for submission_id, bot in list(self._bots.items()):
                is_idle = bot.used_at + _IDLE_SECONDS < time.monotonic()
                if bot in self._queues or (bot.seats and not is_idle):
                    continue
                if submission_id not in wanted:
                    self._bots.pop(submission_id).delete()
                elif is_idle or is_memory_low:
                    bot.stop()

    def close(self) -> None:
        for threads in (self._slow, self._quick):
            threads.shutdown(wait=False, cancel_futures=True)

    def _submit(self, bot: HostedBot) -> None:
        (self._quick if bot.is_quick else self._slow).submit(self._think, bot)

    def _think(self, bot: HostedBot) -> None:
        """One turn, and then the bot queues again, so that slow ones take turns."""
        with self._lock:
            turn = self._queues[bot].popleft()
        try:
            bot.take(turn)
        except Exception as error:
            self._on_error(error)
        with self._lock:
            if turn.token is None:
                bot.seats.pop((turn.hand["game_id"], turn.hand["seat"]), None)
            turn.seat.last = turn if turn.token else None
            self.done.put(turn)
            if self._queues[bot]:
                self._submit(bot)
            else:
                del self._queues[bot]
