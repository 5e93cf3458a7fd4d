"""Plays a plan's deals in worker processes, and hands them back in order.

Worker n of k plays every kth deal, so results, and the first failure, don't depend on k. A worker that
runs ahead blocks on its full pipe, so memory doesn't grow with the number of games.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import deque
from collections.abc import Generator
from contextlib import ExitStack, closing, suppress

import msgspec

from mookao.lab.match import own_frames
from mookao.lab.plan import Plan
from mookao.lab.reports import STATUS_BYTES, Failed, Played, Refused, Report, SharedStatus
from mookao.rules.errors import InvalidInput

LOAD_SECONDS = 120.0
_POLL_SECONDS = 0.02  # reading in gulps leaves the cores to the workers
_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_decode = msgspec.json.Decoder(Report).decode


class Stopped(Exception):
    """A bot failed, which ends the run."""

    def __init__(self, failed: Failed) -> None:
        super().__init__(failed.what)
        self.failed = failed


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_deals(plan: Plan, jobs: int) -> Generator[Played]:
    """Raises Stopped or InvalidInput. Close it to stop early."""
    plan.check()
    jobs = min(jobs, plan.deals)
    with ExitStack() as stack:
        workers = [_Worker(plan, first, jobs, stack) for first in range(jobs)]
        for deal in range(plan.deals):
            report = workers[deal % jobs].next_report()
            if isinstance(report, Refused):
                raise InvalidInput(report.why)
            if isinstance(report, Failed):
                raise Stopped(report)
            yield report
        for worker in workers:
            worker.wait(2)  # for a bot's own `atexit` work


class _Worker:
    def __init__(self, plan: Plan, first: int, step: int, stack: ExitStack) -> None:
        self._turn_seconds = plan.turn_seconds
        self._lines: deque[bytes] = deque()
        self._part = b""
        status, self._stack = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))  # noqa: SIM115
        status.truncate(STATUS_BYTES)
        self._status = stack.enter_context(closing(SharedStatus(status.fileno())))
        (their_orders, orders), (self._reports, their_reports) = os.pipe(), os.pipe()
        stack.callback(os.close, orders)  # open until the end: the worker lives no longer than this does
        stack.callback(os.close, self._reports)
        os.set_blocking(self._reports, False)
        shared = (their_orders, their_reports, status.fileno(), self._stack.fileno())
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "mookao.lab.worker", *map(str, (first, step, *shared))],
            stdin=None if plan.only_game else subprocess.DEVNULL,  # for breakpoint()
            stdout=2,  # a bot's prints must not spoil --json
            pass_fds=shared,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # else a set of cards has another order in each worker
            # A group of its own either way. Only another session can read the terminal without being
            # stopped, but Linux may then schedule it apart, which undoes `nice`.
            start_new_session=bool(plan.only_game),
            process_group=None if plan.only_game else 0,
        )
        stack.callback(self._kill)
        os.close(their_orders)
        os.close(their_reports)
        with open(orders, "wb", closefd=False) as pipe:
            pipe.write(msgspec.json.encode(plan) + b"\n")

    def next_report(self) -> Report:
        while not self._lines:
            has_ended = self._process.poll() is not None
            with suppress(BlockingIOError):
                if data := os.read(self._reports, 1 << 16):
                    *lines, self._part = (self._part + data).split(b"\n")
                    self._lines += lines
                    continue
            if has_ended:
                code = self._process.returncode
                how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
                return self._failure_report(f"ended its process ({how}).")
            if limit := self._limit_overrun():
                self._process.terminate()
                self.wait(2)
                return self._failure_report(f"was still running after {limit:g} seconds, and was stopped.")
            time.sleep(_POLL_SECONDS)
        report: Report = _decode(self._lines.popleft())
        return report

    def wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def _limit_overrun(self) -> float | None:
        since, call = self._status.running_since, self._status.read()
        limit = self._turn_seconds if call and call.game else LOAD_SECONDS
        is_late = since and time.monotonic() - since > limit and since == self._status.running_since
        return limit if is_late else None

    def _failure_report(self, what: str) -> Report:
        call = self._status.read()
        if call is None or not self._status.running_since:
            return Refused(f"A worker {what}")
        self._stack.seek(0)
        found = _FRAME.findall(self._stack.read().decode(errors="replace"))
        frames = own_frames(
            [traceback.FrameSummary(path, int(line), name) for path, line, name in found[::-1]]
        )
        heading = "Traceback (most recent call last):\n" if frames else ""
        return Failed(call, what, heading + "".join(frames.format()))

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)  # with whatever a bot has started
        self._process.wait()
