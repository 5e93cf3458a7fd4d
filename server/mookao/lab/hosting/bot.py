"""One submission, with one process for all its games."""

import json
import threading
import time
from collections import deque
from collections.abc import Callable

from mookao.lab.hosting.launcher import Launcher, delete_files
from mookao.lab.hosting.log import BotLog
from mookao.lab.hosting.seat import Seat, Turn
from mookao.lab.processes.bot import BotProcess
from mookao.lab.processes.failure import BotFailed, not_a_move
from mookao.lab.processes.launch import Launch
from mookao.rules.errors import InvalidInput
from mookao.rules.move import TURN_MOVES, check_shape

MOST_GAMES = 16  # at once
_QUICK_SECONDS = 0.1
_LONGEST_QUEUE_SECONDS = 0.4  # for which one of its games should wait for the others
_TURNS_TIMED = 20
_GAMES_AT_FIRST = 3
_LONGEST_MOVE = 1600  # as JSON. A longer one could spoil the request that carries everybody's.


class HostedBot:
    """One thread at a time plays it. `fetch` gives its file, or raises."""

    def __init__(self, launcher: Launcher, fetch: Callable[[], bytes]) -> None:
        self.seats: dict[tuple[str, int], Seat] = {}  # by game and number
        self.used_at = time.monotonic()
        self._launcher, self._fetch = launcher, fetch
        self._launch: Launch | None = None
        self._unpacking = threading.Lock()
        self._process: BotProcess | None = None
        self._log: BotLog | None = None  # of the seat that it is thinking for
        self._turns: deque[float] = deque(maxlen=_TURNS_TIMED)  # the seconds that its latest took

    @property
    def is_ready(self) -> bool:
        return self._launch is not None

    @property
    def is_quick(self) -> bool:
        """Until it shows otherwise."""
        return self._pace() < _QUICK_SECONDS

    @property
    def games_at_once(self) -> int:
        if not self._turns:
            return _GAMES_AT_FIRST
        return max(1, min(MOST_GAMES, int(_LONGEST_QUEUE_SECONDS / max(self._pace(), 1e-6))))

    def _pace(self) -> float:
        turns = list(self._turns)
        return sum(turns) / max(1, len(turns))

    def launch(self) -> Launch:
        with self._unpacking:
            self._launch = self._launch or self._launcher.unpack(self._fetch())
            return self._launch

    def take(self, turn: Turn) -> None:
        """Gives a turn its move, or tells the bot of a game's end. What `fetch` raises is let through."""
        seat, began, is_first = turn.seat, time.monotonic(), self._process is None
        self._log = seat.log
        try:
            if turn.token is None:
                self._finish(turn)
            elif refusal := seat.refusal(turn.hand):
                seat.told = min(seat.told, seat.told_before)
                seat.fall_back(turn, refusal)
            else:
                self._play(turn)
        finally:
            self._log, self.used_at = None, time.monotonic()
        if turn.token and not is_first:  # loading once says nothing of its pace, but restarting does
            self._turns.append(self.used_at - began)

    def stop(self) -> None:
        """It starts again when it is next asked."""
        if self._process:
            self._process.close()
        self._process = None
        self.seats.clear()

    def delete(self) -> None:
        self.stop()
        if self._launch:
            delete_files(self._launch)

    def _play(self, turn: Turn) -> None:
        seat, hand = turn.seat, turn.hand
        seat.log.begin(f"Move {seat.next_move_number()}")
        try:
            process = self._started(hand["hosting"]["turn_seconds"])
            try:
                chosen = process.play(seat.for_bot(hand, process.events))
            finally:
                process.wait_for_log()
        except BotFailed as failure:
            return seat.fall_back(turn, failure)
        try:
            turn.move = check_shape(chosen)
            if len(json.dumps(turn.move)) > _LONGEST_MOVE:
                raise InvalidInput("It is far too long.")
        except InvalidInput as refusal:
            return seat.fall_back(turn, not_a_move(chosen, str(refusal)))
        seat.told_before = seat.told
        if turn.move["type"] in TURN_MOVES:
            seat.told = hand["version"]

    def _finish(self, turn: Turn) -> None:
        process, seat = self._process, turn.seat
        if process and process.hears_end and seat.events:
            seat.log.begin("The end")
            try:
                process.turn_seconds = turn.hand["hosting"]["turn_seconds"]
                process.finished(seat.for_bot(turn.hand, process.events))
            except BotFailed as failure:
                seat.log.fault(failure)
            process.wait_for_log()

    def _started(self, turn_seconds: float) -> BotProcess:
        self._process = process = self._process or self._launcher.process(self.launch(), self._printed)
        process.turn_seconds = turn_seconds
        if not process.is_running:
            for seat in list(self.seats.values()):
                seat.told = 0  # the new process knows nothing of their games
            process.start()
        return process

    def _printed(self, text: bytes) -> None:
        if log := self._log:
            log.printed(text)
