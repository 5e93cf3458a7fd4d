"""One submission, with one process for all its games."""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from typing import Any

from mookao.clock import now_ms
from mookao.lab.hosting.check import check
from mookao.lab.hosting.files import Unpacked
from mookao.lab.hosting.log import BotLog
from mookao.lab.processes.running import Running
from mookao.lab.processes.timed_bot import Clock, TimedBot
from mookao.lab.trial import try_out
from mookao.rules.game import new_game
from mookao_sdk.bots.bot_process import SeatKey
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.online import seat_key
from mookao_sdk.bots.start_time import StartTime
from mookao_sdk.types import Hand

MOST_GAMES = 16  # at once
_QUICK_SECONDS = 0.1
_LONGEST_QUEUE_SECONDS = 0.4  # for which one of its games should wait for the others
_TURNS_TIMED = 20
_GAMES_AT_FIRST = 3
_SHUTDOWN_SECONDS = 0.25
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 2.0, 120.0  # between tries of one that can't be started


class HostTrouble(Exception):
    """A bot couldn't play, through no fault of its own. The text is for whoever runs the host."""


class HostedBot:
    """`fetch` gives its file, or raises. While it is slow, it must hold one of the `cores` to think."""

    def __init__(
        self, name: str, running: Running, cores: threading.Semaphore, fetch: Callable[[], bytes]
    ) -> None:
        self.seats: set[SeatKey] = set()
        self.calls, self.used_at = 0, time.monotonic()  # the calls under way, and the last one's end
        self._name, self._running, self._cores, self._fetch = name, running, cores, fetch
        self._files: Unpacked | None = None
        self._process: TimedBot | None = None
        self._unpacking = threading.Lock()
        self._log: BotLog | None = None  # of the seat that it is thinking for
        self._turns: deque[float] = deque(maxlen=_TURNS_TIMED)  # the seconds that its latest took
        self._has_loaded = False
        self._problem = ""  # why it can't be started
        self._failed_on: Hand | None = None
        self._pause, self._try_at = 0.0, 0.0
        # It answers for these games even if it won't start again, or crashing would be a way out of a loss.
        self._crashed_in: set[SeatKey] = set()

    @property
    def is_unpacked(self) -> bool:
        return self._process is not None

    @property
    def is_ready(self) -> bool:
        return self.is_unpacked and not self._problem

    @property
    def cannot_start(self) -> str:
        """Says why, once it has played out the games that it answers for."""
        return "" if self._crashed_in & self.seats else self._problem

    @property
    def is_due_another_try(self) -> bool:
        return bool(self._problem) and self._try_at < time.monotonic()

    @property
    def games_at_once(self) -> int:
        if not self._turns:
            return _GAMES_AT_FIRST
        return max(1, min(MOST_GAMES, int(_LONGEST_QUEUE_SECONDS / max(self._pace(), 1e-6))))

    def unpack(self) -> TimedBot:
        """Does so the first time only. Raises BotFailed; any other error is no fault of the bot's."""
        with self._unpacking:
            self._process = self._process or self._running.process(self._launch(), self._printed, Clock(0))
            return self._process

    def check(self, ladders: Sequence[Mapping[str, Any]]) -> tuple[BotFailed | None, str]:
        """Returns the fault, if any, and the log. Raises HostTrouble if the bot is not to blame."""
        self._repair(process := self.unpack())
        failure, log = check(self._running, process.launch, ladders, process.start_time)
        if failure and (problem := self._hosts_problem()):
            raise HostTrouble(f"{self._name} can't be checked. {problem}")
        return failure, log

    @contextmanager
    def thinking(self, hand: Hand, log: BotLog, clock: Clock) -> Iterator[TimedBot]:
        """Gives the bot's process to one seat, whose `log` gets what it prints.

        It lets BotFailed through only if the bot is to blame.
        """
        is_turn, process = bool(hand["turn_token"]), self._unpacked_again()
        with self._running.pool.lent(process), nullcontext() if self._is_quick() else self._cores:
            if self._problem and seat_key(hand) not in self._crashed_in:
                raise self._trouble()
            began, has_hand = time.monotonic(), False
            self._log, process.clock = log, clock
            try:
                if is_turn and not process.is_running:
                    self._repair(process)
                    process.start()
                has_hand = True
                yield process
            except BotFailed as failure:
                self._excuse(process, hand, failure, has_hand)
                raise
            finally:
                process.wait_for_log()
                self._log, self.used_at = None, time.monotonic()
                if is_turn and self._has_loaded:  # loading once says nothing of its pace, but restarting does
                    self._turns.append(self.used_at - began)
                self._has_loaded |= is_turn

    def try_again(self) -> bool:
        """Returns whether a bot that couldn't be started now can."""
        assert self._process is not None
        assert self._failed_on is not None
        with self._running.pool.lent(self._process):
            self._try_at = time.monotonic() + self._pause
            self._repair(self._process)
            self._try_out(self._process, self._failed_on)
        return not self._problem

    def stop(self) -> None:
        """It starts again when it is next asked."""
        if self._process:
            self._process.close()
        self._has_loaded = False
        self.seats.clear()

    def delete(self) -> None:
        self.stop()
        if self._files:
            self._files.delete()

    def _excuse(self, process: TimedBot, hand: Hand, failure: BotFailed, had_hand: bool) -> None:
        """Raises HostTrouble unless the failure is the bot's own fault."""
        if self._repair(process):
            raise HostTrouble(f"The files of {self._name} had been deleted, so it was unpacked again.")
        if not failure.has_ended:
            return
        time.sleep(_SHUTDOWN_SECONDS)  # a system that is going down may end a bot just before its host
        self._running.pool.raise_if_closed()
        if not (process.has_answered or (had_hand and process.launch.is_python)):
            self._try_out(process, hand)
            if self._problem and self._hosts_problem():
                self._crashed_in.clear()
            if self._problem and seat_key(hand) not in self._crashed_in:
                raise self._trouble()
            if not (self._problem or had_hand):
                raise HostTrouble(f"{self._name} failed to start once. {failure.summary()}")
        self._crashed_in = set(self.seats)

    def _try_out(self, process: TimedBot, hand: Hand) -> None:
        """A bot can't fail this just because its own game goes badly."""
        assert hand["table"] is not None
        size, seed = len(hand["table"]["hand_sizes"]), secrets.token_hex(16)
        game = new_game("check-0", hand["ruleset"], size, seed, now_ms(), rules=hand["rules"])
        try:
            with closing(process.another()) as twin:
                twin.clock = Clock(hand["hosting"]["turn_seconds"])
                twin.start_time = StartTime(process.start_time.most)  # the machine may have got slower
                try_out(twin, game)
            process.start_time.slowest = max(process.start_time.slowest, twin.start_time.slowest)
            self._problem, self._pause = "", 0.0
        except BotFailed as failure:
            self._problem, self._failed_on = failure.summary(), hand
            self._pause = min(max(2 * self._pause, _FIRST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
            self._try_at = time.monotonic() + self._pause

    def _trouble(self) -> HostTrouble:
        return HostTrouble(f"{self._name} can't be started, and gets no games until it can. {self._problem}")

    def _hosts_problem(self) -> str:
        if self._files and not self._files.is_whole:
            return "Its files have been deleted."
        problem = self._running.sandbox.problem() if self._running.sandbox else ""
        return problem and f"The sandbox has stopped working. {problem}"

    def _repair(self, process: TimedBot) -> bool:
        """Unpacks the bot again if any of its files has gone, and returns whether it did."""
        if self._files is None or self._files.is_whole:
            return False
        process.close()
        self._files.delete()
        try:
            process.launch = self._launch()
        except BotFailed as refusal:
            raise HostTrouble(f"{self._name} can't be unpacked again. {refusal.summary()}") from None
        return True

    def _unpacked_again(self) -> TimedBot:
        """It has passed its check, so it is not to blame if that fails."""
        try:
            return self.unpack()
        except BotFailed as refusal:
            raise HostTrouble(f"{self._name} can't be unpacked again. {refusal.summary()}") from None

    def _launch(self) -> Launch:
        self._files = Unpacked(self._running, self._fetch())
        return self._files.launch

    def _is_quick(self) -> bool:
        return self._pace() < _QUICK_SECONDS

    def _pace(self) -> float:
        turns = list(self._turns)
        return sum(turns) / max(1, len(turns))

    def _printed(self, text: bytes) -> None:
        if log := self._log:
            log.printed(text)
