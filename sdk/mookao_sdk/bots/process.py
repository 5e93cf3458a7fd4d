"""One running program: a line goes in, and a line comes out, or the program is stopped.

Windows can't wait on a pipe with a time-out. So the caller blocks, the `Watchdog` kills a program that is
late, and a thread that waits for the program's end then wakes the caller with a line on the same pipe.
"""

import codecs
import json
import os
import secrets
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import IO, Any

from mookao_sdk.bots.groups import STOP_SIGNAL, how_it_ended, kill_group, own_group
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.stopwatch import Stopwatch
from mookao_sdk.interrupts import interruptibly

MAX_LINE_BYTES = 131_072
MAX_LOG_MEGABYTES = 8  # between two Hands, where its log is kept
_TAIL_BYTES = 16_384
_LOG_SECONDS = 0.5

Log = Callable[[bytes], object]
Answer = dict[str, Any]


class Ended(Exception):
    """The program has gone. Its text follows the bot's name in a sentence."""


def _as_answer(line: bytes) -> Answer | None:
    try:
        answer: Answer = json.loads(line.decode())
    except (ValueError, RecursionError):  # such as an object that JavaScript has printed
        return None
    return answer


class Process:
    """With no `log`, what the program prints goes to standard error."""

    def __init__(self, launch: Launch, environment: Mapping[str, str], log: Log | None, has_keyboard: bool):
        self.launch, self._log = launch, log
        self.stopwatch: Stopwatch | None = None  # while it is being asked
        self.seconds_asked = 0.0  # for all its earlier answers
        self.not_json = b""  # the last line since it was asked that looked like an answer, and was none
        self.stack, self.last_printed = b"", b""
        self.stopped_for = ""
        self.has_ended = threading.Event()
        self._printed, self._unread = 0, b""
        self._end_line = secrets.token_hex(16).encode()
        self._output, their_output = os.pipe()
        self._log_input: IO[bytes] | None = None  # our own way into its standard error
        self._log_lock, self._log_is_read = threading.Lock(), threading.Event()
        started: Future[subprocess.Popen[bytes]] = Future()
        arguments = (started, environment, their_output, has_keyboard)
        threading.Thread(target=self._run, args=arguments, name="mookao-bot", daemon=True).start()
        try:
            self._popen = started.result()
        except OSError:
            os.close(self._output)
            raise
        assert self._popen.stdin is not None
        self._input = self._popen.stdin

    def ask(self, line: bytes, stopwatch: Stopwatch, wants_answer: bool = True) -> Answer:
        """Returns the next line that is a JSON object, or raises Ended."""
        if self._unread and (early := self._next_answer()) is not None:
            self.stop(f"answered when it wasn't asked, with {json.dumps(early, ensure_ascii=False):.100}")
        self._printed, self.not_json, self.stopwatch = 0, b"", stopwatch
        try:
            try:
                while line := line[self._input.write(line) :]:
                    pass
            except (OSError, ValueError):  # it has ended, or has closed its input
                wants_answer = True
            return self._read_answer() if wants_answer else {}
        except KeyboardInterrupt:
            if self.launch.is_python:  # it stops thinking, and can still save its work as it exits
                with suppress(OSError):
                    os.kill(self.pid, signal.SIGINT)
            raise
        finally:
            self.stopwatch = None
            self.seconds_asked += time.monotonic() - stopwatch.began

    def wait_for_log(self) -> None:
        """Returns once its `log` has had all that it printed before its last answer."""
        with self._log_lock, suppress(OSError, ValueError):
            if self._log_input:
                self._log_is_read.clear()
                self._log_input.write(self._end_line)
                self._log_is_read.wait(_LOG_SECONDS)

    def stop(self, why: str) -> None:
        self.stopped_for = self.stopped_for or why
        if not self.has_ended.is_set():
            kill_group(self.pid)

    def interrupt(self, why: str) -> None:
        """This is like `stop`, but a Python bot first says where it is. It may need stopping all the same."""
        self.stopped_for = self.stopped_for or why
        with suppress(OSError, SystemError):  # the second is CPython's, on Windows with no console
            os.kill(self.launch.bots_pid(self.pid), STOP_SIGNAL)

    def end_input(self) -> None:
        with suppress(OSError):
            self._input.close()

    def close(self) -> None:
        """Nobody may be asking it."""
        self.stop("was stopped.")
        self.end_input()
        self.has_ended.wait()
        if self._output >= 0:
            os.close(self._output)
            self._output = -1

    def _read_answer(self) -> Answer:
        while True:
            data = interruptibly(partial(os.read, self._output, 65_536))
            is_one_line = not self._unread and data[:1] == b"{" and data.find(b"\n") == len(data) - 1
            if is_one_line and not self.stopped_for and (answer := _as_answer(data)) is not None:
                return answer
            self._unread += data or b"\n%b\n" % self._end_line
            while (answer := self._next_answer()) is not None:
                if not self.stopped_for:
                    return answer

    def _next_answer(self) -> Answer | None:
        """Takes an answer out of what has been read. Other lines go to the log."""
        marks = (b"{", codecs.BOM_UTF8 + b"{", self._end_line)
        while b"\n" in self._unread:
            if self._unread.startswith(marks):
                line, _, self._unread = self._unread.partition(b"\n")
                if line == self._end_line:
                    how = how_it_ended(self.launch.exit_code(self._popen.returncode))
                    raise Ended(self.stopped_for or f"ended its process ({how}).")
                if (answer := _as_answer(line.removeprefix(codecs.BOM_UTF8))) is not None:
                    return answer
                self.not_json = line
                self._note_other(line + b"\n")
                continue
            starts = [self._unread.find(b"\n" + mark) + 1 for mark in marks]
            cut = min(filter(None, starts), default=self._unread.rfind(b"\n") + 1)
            self._note_other(self._unread[:cut])
            self._unread = self._unread[cut:]
        if len(self._unread) > MAX_LINE_BYTES:
            if self._unread.startswith(b"{"):
                self.stop(f"answered with a line of more than {MAX_LINE_BYTES:,} bytes, and was stopped.")
            self._note_other(self._unread)
            self._unread = b" "  # the rest of this line is no answer
        return None

    def _note_other(self, text: bytes) -> None:
        if self.launch.is_python:
            self.stack = (self.stack + text)[:_TAIL_BYTES]
        elif text.strip():
            self._print(text)

    def _print(self, text: bytes) -> None:
        if self._log is None:
            with suppress(OSError):
                os.write(2, text)
            return
        self._log(text)
        self.last_printed = (self.last_printed + text[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        self._printed += len(text)
        if self._printed > MAX_LOG_MEGABYTES << 20 and not self.stopped_for:
            self.stop(f"printed more than {MAX_LOG_MEGABYTES} MB over one move, and was stopped.")

    def _run(
        self,
        started: Future[subprocess.Popen[bytes]],
        environment: Mapping[str, str],
        output: int,
        has_keyboard: bool,
    ) -> None:
        """This thread starts it too, since bubblewrap dies with the thread that started it."""
        with suppress(OSError), open(output, "wb", buffering=0) as pipe:
            try:
                logging = self._start_log() if self._log else None
                popen = self._start(environment, output, has_keyboard)
            except (OSError, ValueError) as error:
                self._end_log()
                started.set_exception(error if isinstance(error, OSError) else OSError(0, str(error)))
                return
            started.set_result(popen)
            popen.wait()
            kill_group(popen.pid)
            self._end_log()
            if logging:
                logging.join(_LOG_SECONDS)  # its last words explain a crash
            self.has_ended.set()
            pipe.write(b"\n%b\n" % self._end_line)

    def _start(
        self, environment: Mapping[str, str], output: int, has_keyboard: bool
    ) -> subprocess.Popen[bytes]:
        program, *arguments = self.launch.words
        if self.launch.folder and program.startswith("./"):
            program = str(self.launch.folder / program)  # Windows wouldn't look there
        popen = subprocess.Popen(
            [program, *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=self._log_input,
            cwd=self.launch.folder,
            env=environment,
            close_fds=not has_keyboard,
            **own_group(has_keyboard),
        )
        self.pid: int = popen.pid
        return popen

    def _start_log(self) -> threading.Thread:
        errors, their_errors = os.pipe()
        self._log_input = open(their_errors, "wb", buffering=0)  # noqa: SIM115
        logging = threading.Thread(target=self._keep_log, args=(errors,), daemon=True)
        logging.start()
        return logging

    def _end_log(self) -> None:
        with self._log_lock:
            if self._log_input:
                self._log_input.close()

    def _keep_log(self, descriptor: int) -> None:
        with open(descriptor, "rb", buffering=0) as errors:
            while text := errors.read(65_536):
                if printed := text.replace(self._end_line, b""):
                    self._print(printed)
                if len(printed) < len(text):
                    self._log_is_read.set()
