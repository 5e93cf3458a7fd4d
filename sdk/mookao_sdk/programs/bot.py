"""Makes a bot of a program."""

import atexit
import json
import threading
from collections.abc import Sequence
from typing import Any, cast

from mookao_sdk.bots import Plays, is_clock_stopped
from mookao_sdk.errors import MookaoError
from mookao_sdk.programs.process import Process, ProgramFailed
from mookao_sdk.types import Hand, Move

LOAD_SECONDS = 120.0
_EXIT_SECONDS = 2.0
_GRACE_SECONDS = 1.0
_STOPPED_GRACE_SECONDS = 30.0  # not for ever: one that hangs must be ready when the clock runs again


class _Copy:
    """One process of the program, started again whenever it has failed."""

    def __init__(self, words: Sequence[str]) -> None:
        self.seats = 0
        self._words, self._lock = words, threading.Lock()
        self._process: Process | None = Process(words)
        self._load_seconds = LOAD_SECONDS

    def ask(self, hand: Hand, seconds: float) -> Any:
        with self._lock:
            process = self._process = self._process or Process(self._words)
            allowed = seconds if process.has_answered else max(seconds, self._load_seconds)
            try:
                answer = process.ask(_line(hand), allowed)
            except ProgramFailed:
                # Or a late answer would be taken for the next. A hang must not pass for loading each time.
                self._process, self._load_seconds = None, LOAD_SECONDS / 10
                process.close()
                raise
        try:
            return json.loads(answer)
        except (ValueError, RecursionError):
            shown = answer.decode(errors="replace").strip()
            raise MookaoError(f"It answered {shown:.300}, which is not one line of JSON.") from None

    def tell(self, hand: Hand) -> None:
        if process := self._process:
            process.tell(_line(hand))

    def close(self) -> None:
        if process := self._process:
            process.close(_EXIT_SECONDS)


def _line(hand: Hand) -> bytes:
    return json.dumps(hand, separators=(",", ":")).encode() + b"\n"


def program_bot(words: Sequence[str], copies: int) -> type[Plays]:
    """Starts so many copies, which run until Python exits. A seat stays with the copy that knows it."""
    running, lock = [], threading.Lock()
    for _ in range(copies):
        running.append(_Copy(words))
        atexit.register(running[-1].close)

    class Program:
        events = "new"

        def __init__(self) -> None:
            self._turn_seconds = 0.0
            with lock:
                self._copy = min(running, key=lambda copy: copy.seats)
                self._copy.seats += 1

        def play(self, hand: Hand) -> Move:
            # A whole turn's time, since it is not to blame for the time that this one spent waiting.
            self._turn_seconds = max(self._turn_seconds, hand["seconds_left"] or 0)
            grace = _STOPPED_GRACE_SECONDS if is_clock_stopped(hand) else _GRACE_SECONDS
            return cast(Move, self._copy.ask(hand, self._turn_seconds + grace))

        def finished(self, hand: Hand) -> None:
            self._copy.tell(hand)
            with lock:
                self._copy.seats -= 1

    return Program
