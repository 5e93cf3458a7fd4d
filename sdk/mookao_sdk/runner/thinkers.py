"""Where the bot's code runs, in the loop's own thread or in a pool, and which turn it gets next."""

import math
import threading
import time
from collections import deque

from mookao_sdk.bridge import start_thread
from mookao_sdk.runner.pace import Pace
from mookao_sdk.runner.seats import Job

# With no pool, decided moves wait this long at most for the rest of their batch.
_BATCH_SECONDS = 0.05
_GATHER_SECONDS = 0.02  # with a pool, likewise: a request costs far more than a move
_SENDING_SECONDS = 0.05  # allowed for a move to reach the server


class Thinkers:
    def __init__(self, threads: int, wake: threading.Event) -> None:
        self.done: deque[Job] = deque()
        self.pace = Pace(threads)
        self._wake = wake
        self._waiting: deque[Job] = deque()
        self._batch: set[Job] = set()  # those of the latest answer that are still undecided
        lock = threading.Lock()
        self._changed, self._batch_decided = threading.Condition(lock), threading.Condition(lock)
        self._is_closed = False
        self._has_pool, self._threads_left, self._idle_threads = threads > 1, threads, 0

    def add(self, job: Job) -> None:
        with self._changed:
            self._waiting.append(job)
            self._batch.add(job)
            self._changed.notify()
            if self._has_pool and self._threads_left and len(self._waiting) > self._idle_threads:
                self._threads_left -= 1
                self._idle_threads += 1
                start_thread(self._serve, f"mookao-bot-{self._threads_left}")

    def think(self) -> None:
        """With no pool, this does the work. With one, it waits a moment for the quick decisions."""
        with self._changed:
            self._batch_decided.wait_for(lambda: not (self._has_pool and self._batch), _GATHER_SECONDS)
            self._batch.clear()
        until = time.monotonic() + _BATCH_SECONDS
        while not self._has_pool and self._waiting and (job := self._next()):
            job.run()
            self._finish(job)
            if job.error or time.monotonic() + self.pace.usual > until:
                return

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._is_closed)
                if self._is_closed:
                    return
                job = self._next()
                self._idle_threads -= bool(job)
            if job:
                job.run()
                with self._changed:
                    self._idle_threads += 1
                    self._finish(job)
                    self._batch.discard(job)
                    if not self._batch:
                        self._batch_decided.notify()
            self._wake.set()

    def _finish(self, job: Job) -> None:
        if job.move is not None:
            self.pace.took(job.seconds)
        self.done.append(job)

    def _next(self) -> Job | None:
        """Takes the turn most worth a decision. Those that no decision could save are given up."""
        now, pace, waiting = time.monotonic(), self.pace, self._waiting
        if pace.usual * len(waiting) < _BATCH_SECONDS and waiting[0].due_at > now:
            return waiting.popleft()
        for job in list(waiting):
            left, waited = job.due_at - now, now - job.offered_at
            # One that has just come, and keeps no other waiting, is tried: the bot may have got quicker.
            if left < pace.quickest and (len(waiting) > 1 or waited > max(left, _BATCH_SECONDS)):
                waiting.remove(job)
                job.is_given_up = True
                self.done.append(job)

        usual = 0.0 if math.isinf(pace.usual) else pace.usual

        def worth(job: Job) -> tuple[bool, bool, int, float]:
            is_in_doubt = job.due_at - now < usual + _SENDING_SECONDS
            urgency = -job.due_at if is_in_doubt else job.earliest_due_at
            # Time-outs in a row lose a game, so a seat that has just had one goes first.
            return is_in_doubt, job.token is not None, -job.seat.missed, urgency

        if best := min(waiting, key=worth, default=None):
            waiting.remove(best)
        return best
