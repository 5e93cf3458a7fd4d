"""One submission, with one process for all its games."""

import shutil
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from mookao.lab.hosting.log import BotLog
from mookao.lab.processes.running import Running
from mookao_sdk.bots.archives import is_zip
from mookao_sdk.bots.bot_process import BotProcess, SeatKey
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.finding import unpack_bot
from mookao_sdk.bots.launch import Launch, python_bot
from mookao_sdk.bots.python.errors import NoSuchBot

MOST_GAMES = 16  # at once
_QUICK_SECONDS = 0.1
_LONGEST_QUEUE_SECONDS = 0.4  # for which one of its games should wait for the others
_TURNS_TIMED = 20
_GAMES_AT_FIRST = 3


class HostedBot:
    """`fetch` gives its file, or raises. While it is slow, it must hold one of the `cores` to think."""

    def __init__(self, running: Running, cores: threading.Semaphore, fetch: Callable[[], bytes]) -> None:
        self.seats: set[SeatKey] = set()
        self.calls, self.used_at = 0, time.monotonic()  # the calls under way, and the last one's end
        self._running, self._cores, self._fetch = running, cores, fetch
        self._process: BotProcess | None = None
        self._unpacking = threading.Lock()
        self._log: BotLog | None = None  # of the seat that it is thinking for
        self._turns: deque[float] = deque(maxlen=_TURNS_TIMED)  # the seconds that its latest took
        self._has_loaded = False

    @property
    def is_ready(self) -> bool:
        return self._process is not None

    @property
    def games_at_once(self) -> int:
        if not self._turns:
            return _GAMES_AT_FIRST
        return max(1, min(MOST_GAMES, int(_LONGEST_QUEUE_SECONDS / max(self._pace(), 1e-6))))

    def unpack(self) -> BotProcess:
        """Does so the first time only. Raises BotFailed; any other error is no fault of the bot's."""
        with self._unpacking:
            self._process = self._process or self._running.process(self._launch(), self._printed)
            return self._process

    @contextmanager
    def thinking(self, log: BotLog, turn_seconds: float, is_turn: bool) -> Iterator[BotProcess]:
        """Gives the bot's process to one seat, whose `log` gets what it prints."""
        with (
            self._running.pool.lent(self.unpack()) as process,
            nullcontext() if self._pace() < _QUICK_SECONDS else self._cores,
        ):
            began, self._log, process.turn_seconds = time.monotonic(), log, turn_seconds
            try:
                yield process
            finally:
                process.wait_for_log()
                self._log, self.used_at = None, time.monotonic()
                if is_turn and self._has_loaded:  # loading once says nothing of its pace, but restarting does
                    self._turns.append(self.used_at - began)
                self._has_loaded |= is_turn

    def stop(self) -> None:
        """It starts again when it is next asked."""
        if self._process:
            self._process.close()
        self._has_loaded = False
        self.seats.clear()

    def delete(self) -> None:
        self.stop()
        if self._process and self._process.launch.folder:
            shutil.rmtree(self._process.launch.folder, ignore_errors=True)

    def _pace(self) -> float:
        turns = list(self._turns)
        return sum(turns) / max(1, len(turns))

    def _launch(self) -> Launch:
        data, folder = self._fetch(), Path(tempfile.mkdtemp(dir=self._running.folder))
        launch = None
        try:
            launch = self._running.confine(_written(data, folder))
        except NoSuchBot as refusal:
            raise BotFailed(f"can't be unpacked. {refusal}") from None
        finally:
            if self._running.sandbox or launch is None:  # the sandbox has a copy of its own
                shutil.rmtree(folder, ignore_errors=True)
        return launch

    def _printed(self, text: bytes) -> None:
        if log := self._log:
            log.printed(text)


def _written(data: bytes, folder: Path) -> Launch:
    if is_zip(data):
        return unpack_bot(data, folder)
    (folder / "bot.py").write_bytes(data)
    return python_bot("bot.py", True, folder=folder)
