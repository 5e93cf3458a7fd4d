"""Times a bot's answer without the time for which any of its threads has waited for a core."""

import threading

from mookao.lab.processes import procfs
from mookao_sdk.bots.stopwatch import Stopwatch

_LOOK_SECONDS = 0.05
# A bot that sleeps in many short naps waits after each, so a long wait is excused only by work.
_FREE_WAIT_SECONDS = 1.0
_MOST_WAIT_FOR_CPU = 100  # times the CPU that it has used
_MOST_WAIT_FOR_TURN = 30  # times the turn's own time


class FairStopwatch(Stopwatch):
    """Make it in the thread that waits for the answer. That thread's own waits are left out too.

    Looking takes longer than most moves, so it first looks when a move proves slow, unless it `is_exact`.
    """

    def __init__(self, limit: float, pid: int, is_exact: bool) -> None:
        self._pid, self._asker, self._lock = pid, threading.current_thread(), threading.Lock()
        self._at_first: tuple[float, dict[str, float]] | None = None  # its CPU, and each thread's waits
        self._waits: dict[str, float] = {}
        self._looked_at = self._cpu = self._seen_waiting = self._excused = 0.0
        if is_exact:
            self._look()
        super().__init__(limit)

    def read(self, has_answered: bool = False) -> float:
        with self._lock:
            seconds = super().read()
            is_due = seconds - self._looked_at > _LOOK_SECONDS or seconds - self._excused > self.limit
            if is_due or has_answered:
                self._excuse(seconds, has_answered)
            return seconds - self._excused

    def _excuse(self, seconds: float, has_answered: bool) -> None:
        cpu_before = self._cpu
        used, counted, wants_a_core = self._look()
        # Linux counts a wait only when it is over, and forgets those of a thread that has ended.
        if wants_a_core and not has_answered:
            self._seen_waiting += (seconds - self._looked_at) - (used - cpu_before)
        most = _FREE_WAIT_SECONDS + min(_MOST_WAIT_FOR_CPU * used, _MOST_WAIT_FOR_TURN * self.limit)
        # A thread that waits while another of the bot's own runs has lost nothing.
        self._excused = max(0.0, min(max(counted, self._seen_waiting), seconds - used, most))
        self._looked_at, self._cpu = seconds, used

    def _look(self) -> tuple[float, float, bool]:
        """Returns its CPU and its threads' waits since the first look, and whether one wants a core now."""
        family = procfs.family(self._pid)
        folders = [
            f"/proc/self/task/{self._asker.native_id}",
            *(folder for its_own in family.values() for folder in its_own),
        ]
        threads = {folder: procfs.thread_at(folder) for folder in folders}
        cpu = sum(map(procfs.cpu_seconds, family))
        self._waits |= {folder: thread.waited for folder, thread in threads.items() if thread.waited}
        first_cpu, first_waits = self._at_first = self._at_first or (cpu, dict(self._waits))
        counted = sum(self._waits.values()) - sum(first_waits.values())
        return max(0.0, cpu - first_cpu), counted, any(thread.wants_a_core for thread in threads.values())
