"""A user's bot in a process of its own: asks it for moves, and starts it again when it has gone."""

import copy
import linecache
import os
import re
import sys
import traceback
from pathlib import Path

import msgspec

from mookao.json_values import Json, encode_json
from mookao.lab.processes.failure import BotFailed
from mookao.lab.processes.launch import FOLDER_IN_SANDBOX, Launch
from mookao.lab.processes.process import Ended, Log, Process
from mookao.lab.processes.python.shim import own_frames
from mookao.lab.processes.watchdog import Watchdog
from mookao.rules.errors import InvalidInput

LOAD_SECONDS = 120.0
_FRAME = re.compile(r'File "(.*)", line (\d{1,9}) in (.*)')
_decode = msgspec.json.Decoder(Json).decode


class BotProcess:
    """For one thread at a time. A bot that `has_keyboard` can read standard input, as breakpoint() does."""

    def __init__(
        self,
        launch: Launch,
        watchdog: Watchdog,
        turn_seconds: float,
        *,
        log: Log | None = None,
        load_seconds: float = LOAD_SECONDS,
        has_keyboard: bool = False,
        seed: int = 0,
    ) -> None:
        self.events = "new"
        self._launch, self._watchdog, self._log = launch, watchdog, log
        self.turn_seconds, self._load_seconds = turn_seconds, load_seconds
        self._has_keyboard = has_keyboard and launch.is_python
        self._process: Process | None = None
        self._hears_end, self._has_answered, self._is_between_games = True, False, False
        self._load_seed = seed
        self._game_seed: int | None = None

    def load(self, seed: int) -> None:
        """Raises BotFailed, or InvalidInput if there is no such bot. A program is only started."""
        self._load_seed = seed
        keyboard = _inheritable_keyboard() if self._has_keyboard else None
        handle = None if keyboard is None else _handle(keyboard)
        try:
            self._process = self._watchdog.start(self._launch, self._log, keyboard is not None)
        except OSError as error:
            raise BotFailed(
                f"can't be started: {self._launch.words[0]}: {error.strerror}.", "", True
            ) from None
        finally:
            if keyboard is not None:
                os.close(keyboard)
        self._has_answered = self._is_between_games = False
        if not self._launch.is_python:
            return
        try:
            answer = self._ask({"seed": seed, "keyboard": handle})
        except BotFailed as failure:
            self.close()
            raise BotFailed(failure.what, failure.trace, has_ended=True) from None
        if "refused" in answer:
            self.close()
            raise InvalidInput(answer["refused"])
        self.events, self._hears_end = str(answer.get("events")), bool(answer.get("hears_end"))

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def start(self) -> None:
        """Unless it is running. Raises BotFailed."""
        if self._process is None:
            try:
                self.load(self._load_seed)
            except InvalidInput as refusal:
                raise BotFailed(f"can't be loaded. {refusal}", has_ended=True) from None

    def wait_for_log(self) -> None:
        if self._process:
            self._process.wait_for_log()

    def another(self) -> "BotProcess":
        """The same bot in a new process, which starts when it is first asked."""
        twin = copy.copy(self)
        twin._process = twin._game_seed = None
        return twin

    def sit_down(self, seed: int) -> None:
        self._game_seed = seed

    def play(self, hand: Json) -> object:
        answer = self._give(hand)
        return answer.get("move") if self._launch.is_python else answer

    @property
    def hears_end(self) -> bool:
        return self._hears_end and self._process is not None

    def finished(self, hand: Json) -> None:
        self._give(hand, wants_answer=self._launch.is_python)
        self._is_between_games = True

    def close(self) -> None:
        if self._process:
            self._watchdog.close(self._process)
            self._process = None

    def _give(self, hand: Json, wants_answer: bool = True) -> Json:
        self.start()
        if self._game_seed is not None and self._launch.is_python:
            hand["seed"], self._game_seed = self._game_seed, None
        return self._ask(hand, wants_answer)

    def _ask(self, message: Json, wants_answer: bool = True) -> Json:
        process, is_first = self._process, not self._has_answered
        assert process is not None
        try:
            seconds = max(self.turn_seconds, self._load_seconds) if is_first else self.turn_seconds
            line = process.ask(encode_json(message) + b"\n", seconds, wants_answer)
        except Ended as ended:
            trace = _trace_of(process)
            self.close()
            raise BotFailed(self._explained(str(ended)), trace, has_ended=True) from None
        if not wants_answer:
            return {}
        if is_first:
            # A bot that hangs on its first turn mustn't get the whole time for loading at every restart.
            self._load_seconds = min(self._load_seconds, self.turn_seconds + 2 + 5 * process.seconds_asked)
        self._has_answered, self._is_between_games = True, False
        return self._read(line)

    def _read(self, line: bytes) -> Json:
        try:
            answer = _decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            shown = line.strip().decode(errors="replace")
            raise BotFailed(f"answered {shown:.300}, which is not one line of JSON.", cause="JSON") from None
        if self._launch.is_python and "failed" in answer:
            what, trace = str(answer["failed"]), str(answer.get("trace", ""))
            raise BotFailed(what, trace, cause="" if trace else "JSON")
        return answer

    def _explained(self, what: str) -> str:
        if self._launch.is_python:
            return what
        if self._is_between_games:
            return f"{what} It had just been sent a game's last Hand, which has no moves and takes no answer."
        if not self._has_answered and "still running" in what:
            return f"{what} It never answered: does it flush its output after each line?"
        return what


def _trace_of(process: Process) -> str:
    """Where a Python bot was when it ended, or else the last that it printed."""
    found = _FRAME.findall(process.stack.decode(errors="replace"))
    frames = [
        traceback.FrameSummary(path, int(line), name, line=_source_line(process.launch, path, int(line)))
        for path, line, name in reversed(found)
    ]
    if own := own_frames(frames):
        return "".join(["Traceback (most recent call last):\n", *own.format()])
    printed = process.last_printed.decode(errors="replace").splitlines(keepends=True)
    return "" if process.stopped_for else "".join(line[-300:] for line in printed[-20:])


def _source_line(launch: Launch, path: str, number: int) -> str:
    if launch.copy is not None:
        # The bot chose this path, so it must lead to nothing that the bot couldn't read itself.
        if not path.startswith(f"{FOLDER_IN_SANDBOX}/") or "\0" in path:
            return ""
        path = os.path.realpath(launch.copy / path.removeprefix(f"{FOLDER_IN_SANDBOX}/"))
        if not Path(path).is_relative_to(launch.copy.resolve()):
            return ""
    return linecache.getline(path, number)


def _inheritable_keyboard() -> int | None:
    try:
        descriptor = os.dup(0)
    except OSError:
        return None
    os.set_inheritable(descriptor, True)
    return descriptor


def _handle(descriptor: int) -> int:
    """What another process knows it by."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.get_osfhandle(descriptor)
    return descriptor
