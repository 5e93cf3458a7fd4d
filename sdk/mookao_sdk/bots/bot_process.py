"""A user's bot in a process of its own: asks it for moves, and starts it again when it has gone."""

import copy
import json
import math
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, Self

from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.process import Answer, Ended, Log, Process
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.python.shim import own_frames
from mookao_sdk.bots.start_time import StartTime
from mookao_sdk.bots.stopwatch import Stopwatch
from mookao_sdk.bots.watchdog import Watchdog

LOAD_SECONDS = 120.0
STDIN, STDOUT = 0, 1
_FRAME = re.compile(r'File "(.*)", line (\d{1,9}) in (.*)')

SeatKey = tuple[str, int]  # a game's id, and a seat in it


def _encode(message: object) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


class BotProcess:
    """One copy of a bot, for one thread at a time.

    A Python bot gets those of this process's `streams` as its own: with STDIN, breakpoint() works.
    """

    def __init__(
        self,
        launch: Launch,
        watchdog: Watchdog,
        turn_seconds: float,
        *,
        log: Log | None = None,
        load_seconds: float = LOAD_SECONDS,
        streams: Sequence[int] = (),
        seed: int = 0,
        encode: Callable[[Any], bytes] = _encode,
    ) -> None:
        self.events = "new"
        self.files: list[str] = []  # a Python bot's own modules
        self.seats: set[SeatKey] = set()  # those whose earlier events this process has been given
        self.lock = threading.Lock()
        self.launch, self._watchdog, self._log = launch, watchdog, log
        self.turn_seconds, self.start_time = turn_seconds, StartTime(load_seconds)
        self._streams, self._encode = streams if launch.is_python else (), encode
        self._process: Process | None = None
        self.has_answered = False  # a Hand, since it was last started
        self._hears_end, self._is_between_games = True, False
        self._load_seed = seed
        self._game_seed: int | None = None

    def load(self) -> None:
        """Raises BotFailed or NoSuchBot. A program is only started."""
        with ExitStack() as inherited:
            streams = _inheritable(self._streams, inherited)
            try:
                self._process = self._watchdog.start(self.launch, self._log, bool(streams))
            except OSError as error:
                raise BotFailed(
                    f"can't be started: {self.launch.words[0]}: {error.strerror}.", "", True
                ) from None
        self.has_answered = self._is_between_games = False
        if not self.launch.is_python:
            return
        try:
            answer = self._ask({"seed": self._load_seed, "streams": streams}, is_hand=False)
        except BotFailed as failure:
            self.close()
            raise BotFailed(failure.what, failure.trace, has_ended=True) from None
        if "refused" in answer:
            self.close()
            raise NoSuchBot(answer["refused"])
        self.events, self._hears_end = str(answer.get("events")), bool(answer.get("hears_end"))
        self.files = answer.get("files", [])

    def start(self) -> None:
        """Loads the bot unless it is running. Raises BotFailed."""
        if self._process is None:
            try:
                self.load()
            except NoSuchBot as refusal:
                raise BotFailed(f"can't be loaded. {refusal}", has_ended=True) from None

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def wait_for_log(self) -> None:
        if self._process:
            self._process.wait_for_log()

    def another(self) -> Self:
        """The same bot in a new process, which starts when it is first asked."""
        twin = copy.copy(self)
        twin._process = twin._game_seed = None
        twin.seats, twin.lock = set(), threading.Lock()
        return twin

    def sit_down(self, seed: int) -> None:
        self._game_seed = seed

    def play(self, hand: Any) -> Any:
        answer = self._give(hand)
        return answer.get("move") if self.launch.is_python else answer

    @property
    def hears_end(self) -> bool:
        return self._hears_end and self.is_running

    def finished(self, hand: Any) -> None:
        self._give(hand, wants_answer=self.launch.is_python)
        self._is_between_games = True

    def close(self) -> None:
        if self._process:
            self._watchdog.close(self._process)
            self._process = None
            self.seats.clear()

    def _give(self, hand: Any, wants_answer: bool = True) -> Any:
        self.start()
        if self._game_seed is not None and self.launch.is_python:
            hand["seed"], self._game_seed = self._game_seed, None
        return self._ask(hand, wants_answer)

    def _ask(self, message: Any, wants_answer: bool = True, is_hand: bool = True) -> Answer:
        process, start = self._process, self.start_time
        assert process is not None
        # A bot that may load for ever must still answer its first Hand.
        is_starting = not self.has_answered and not (is_hand and math.isinf(start.most))
        seconds = start.allowed(self.turn_seconds) if is_starting else self.turn_seconds
        line, stopwatch = self._encode(message) + b"\n", self._stopwatch(seconds, process.pid)
        try:
            answer = process.ask(line, stopwatch, wants_answer)
        except Ended as ended:
            self._watchdog.raise_if_closed()
            what, trace = self._explained(str(ended), process, stopwatch), _trace_of(process)
            self.close()
            start.has_hung |= stopwatch.is_late and not self.has_answered
            raise BotFailed(what, trace, has_ended=True) from None
        if wants_answer and not self.has_answered:
            start.slowest, self.has_answered = max(start.slowest, process.seconds_asked), is_hand
            start.has_played |= is_hand
        self._is_between_games &= not wants_answer
        if self.launch.is_python and "failed" in answer:
            what, trace = str(answer["failed"]), str(answer.get("trace", ""))
            raise BotFailed(what, trace, cause="" if trace else "JSON")
        return answer

    def _stopwatch(self, limit: float, pid: int) -> Stopwatch:
        return Stopwatch(limit)

    def _explained(self, what: str, process: Process, stopwatch: Stopwatch) -> str:
        if self.launch.is_python:
            return what
        if stopwatch.is_late and process.not_json:
            shown = process.not_json.strip().decode(errors="replace")
            return f"{what} It had written {shown:.300}, which is not one line of JSON, and so no answer."
        if self._is_between_games:
            return f"{what} It had just been sent a game's last Hand, which has no moves and takes no answer."
        if stopwatch.is_late and not self.has_answered:
            return f"{what} It never answered: does it flush its output after each line?"
        return what


def _trace_of(process: Process) -> str:
    """Returns where a Python bot was when it ended, or else the last that it printed."""
    found = _FRAME.findall(process.stack.decode(errors="replace"))
    frames = [
        traceback.FrameSummary(path, int(line), name, line=process.launch.source_line(path, int(line)))
        for path, line, name in reversed(found)
    ]
    if own := own_frames(frames):
        return "".join(["Traceback (most recent call last):\n", *own.format()])
    printed = process.last_printed.decode(errors="replace").splitlines(keepends=True)
    return "" if process.stopped_for else "".join(line[-300:] for line in printed[-20:])


def _inheritable(streams: Sequence[int], closing: ExitStack) -> list[tuple[int, int]]:
    """Returns each stream that is open, with the handle by which a new process will know it."""
    handles = []
    for stream in streams:
        with suppress(OSError):
            closing.callback(os.close, descriptor := os.dup(stream))
            os.set_inheritable(descriptor, True)
            handles.append((stream, _handle(descriptor)))
    return handles


def _handle(descriptor: int) -> int:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.get_osfhandle(descriptor)
    return descriptor
