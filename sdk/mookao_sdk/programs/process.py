"""One running copy of a program. Threads carry its pipes, since Windows can't wait on one with a time-out."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from mookao_sdk.errors import MookaoError
from mookao_sdk.interrupts import interruptibly

MAX_LINE_BYTES = 131_072
_ENDED = b""


class ProgramFailed(MookaoError):
    """It can't be asked again."""


class Process:
    def __init__(self, words: Sequence[str]) -> None:
        self.has_answered = False
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        # It gets no token, and a group of its own, so that Ctrl-C leaves it to exit at the end of its input.
        environment = {name: value for name, value in os.environ.items() if name != "MOOKAO_TOKEN"}
        try:
            self._popen = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                start_new_session=sys.platform != "win32",
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise ProgramFailed(f"{words[0]!r} can't be started: {error.strerror}.") from None
        for work in (self._write, self._read, self._wait):
            threading.Thread(target=work, name="mookao-program", daemon=True).start()

    def tell(self, line: bytes) -> None:
        self._lines.put(line)

    def ask(self, line: bytes, seconds: float) -> bytes:
        """The next line that starts with `{`."""
        if not self._answers.empty():
            self._next_answer(0)
            raise ProgramFailed("It answered when it wasn't asked. A game's last Hand takes no answer.")
        self.tell(line)
        answer = self._next_answer(seconds)
        self.has_answered = True
        return answer

    def close(self, seconds: float = 0) -> None:
        """It has so long to exit by itself."""
        self.tell(_ENDED)
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(seconds)
        if self._popen.poll() is None:
            self._kill()

    def _next_answer(self, seconds: float) -> bytes:
        try:
            answer = interruptibly(lambda: self._answers.get(timeout=seconds))
        except Empty:
            hint = "" if self.has_answered else " Does it flush its output after each line?"
            raise ProgramFailed(f"It gave no answer in time, and was stopped.{hint}") from None
        if answer == _ENDED:
            self.close(1)
            raise ProgramFailed(f"It ended, with exit code {self._popen.wait()}.")
        if len(answer) >= MAX_LINE_BYTES:
            raise ProgramFailed(f"It answered with a line of more than {MAX_LINE_BYTES:,} bytes.")
        return answer

    def _write(self) -> None:
        assert self._popen.stdin is not None
        with suppress(OSError), self._popen.stdin as pipe:
            while line := self._lines.get():
                pipe.write(line)
                pipe.flush()

    def _read(self) -> None:
        assert self._popen.stdout is not None
        with self._popen.stdout as pipe:
            is_line_start = True
            while line := pipe.readline(MAX_LINE_BYTES):
                text = line.removeprefix(b"\xef\xbb\xbf")
                if not (is_line_start and text.startswith(b"{")):
                    with suppress(OSError):
                        os.write(2, line)
                elif self._answers.qsize() < 2:  # one too many is enough to tell
                    self._answers.put(text)
                is_line_start = line.endswith(b"\n")
        self._answers.put(_ENDED)

    def _wait(self) -> None:
        self._popen.wait()
        if sys.platform != "win32":
            self._kill()  # what it has started would keep its pipe open

    def _kill(self) -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/f", "/t", "/pid", str(self._popen.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._popen.pid, signal.SIGKILL)
