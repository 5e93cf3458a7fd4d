"""Where the bot's code runs: in the loop's own thread, or in a pool."""

import threading
import time
from collections import deque
from queue import SimpleQueue

from mookao_sdk.runner.seats import Job

# With no pool, decided moves wait this long at most for the rest of their batch.
_BATCH_SECONDS = 0.05


class Thinkers:
    def __init__(self, threads: int, wake: threading.Event) -> None:
        self.done: deque[Job] = deque()
        self._wake = wake
        self._queue: SimpleQueue[Job | None] = SimpleQueue()
        self._is_closed = False
        # Daemons, so that a decision under way never holds up Ctrl-C.
        self._pool = [
            threading.Thread(target=self._serve, name=f"mookao-bot-{number}", daemon=True)
            for number in range(threads if threads > 1 else 0)
        ]
        for thread in self._pool:
            thread.start()

    def add(self, job: Job) -> None:
        self._queue.put(job)

    def think(self) -> None:
        """With no pool, this does the work."""
        until = time.monotonic() + _BATCH_SECONDS
        while not self._pool and not self._queue.empty() and (job := self._queue.get()):
            job.run()
            self.done.append(job)
            if job.error or time.monotonic() > until:
                return

    def close(self) -> None:
        self._is_closed = True
        for _ in self._pool:
            self._queue.put(None)

    def _serve(self) -> None:
        while (job := self._queue.get()) and not self._is_closed:
            job.run()
            self.done.append(job)
            self._wake.set()
