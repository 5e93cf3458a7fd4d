"""Plays a server's turns with a bot that runs in a process of its own."""

import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any

from mookao_sdk.bots.bot_process import LOAD_SECONDS, STDIN, STDOUT, BotProcess, SeatKey
from mookao_sdk.bots.code import AskAgain, BotCode, is_clock_stopped
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.finding import find_bot
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.pool import Pool
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.python.loading import load_bot
from mookao_sdk.bots.python.shim import failure
from mookao_sdk.types import Event, Hand

_GRACE_SECONDS = 1.0  # beyond a turn, before a program counts as hung
# This is for a stopped clock, and for a Python bot, which may hold in memory all that it has learnt.
_LONG_GRACE_SECONDS = 30.0
_PYTHON_EXIT_SECONDS = 60.0


def seat_key(hand: Hand) -> SeatKey:
    return hand["game_id"], hand["seat"]


class ProcessSeat:
    """One seat of one game. It keeps the game's events, so that a process that is new to it gets all."""

    def __init__(self) -> None:
        self.events: list[Event] = []

    def hear(self, hand: Hand) -> None:
        """Raises AskAgain if a turn's earlier events are missing, as in a game that another client began."""
        events, known = hand.get("events", []), self.events[-1]["seq"] if self.events else 0
        if events and events[0]["seq"] > known + 1 and hand["turn_token"]:
            raise AskAgain
        self.events += (event for event in events if event["seq"] > known)

    def play(self, process: BotProcess, hand: Hand) -> Any:
        process.start()
        move = process.play(self._with_events(process, hand))
        process.seats.add(seat_key(hand))
        return move

    def finished(self, process: BotProcess, hand: Hand) -> None:
        last_hand = self._with_events(process, hand)
        process.seats.discard(seat_key(hand))
        if process.hears_end:
            process.finished(last_hand)

    def _with_events(self, process: BotProcess, hand: Hand) -> dict[str, Any]:
        if process.events == "none":
            return {name: value for name, value in hand.items() if name != "events"}
        wants_all = process.events == "all" or seat_key(hand) not in process.seats
        return {**hand, "events": self.events} if wants_all else {**hand}


@contextmanager
def running_bot(target: str, threads: int) -> Iterator[tuple[BotCode, list[str]]]:
    """Gives the bot that `mookao-bot` names, and its own modules. Raises NoSuchBot or BotFailed."""
    with tempfile.TemporaryDirectory(prefix="mookao-", ignore_cleanup_errors=True) as scratch:
        launch = find_bot(target, Path(scratch))
        if launch.note:
            print(launch.note, file=sys.stderr)
        if launch.is_python and threads > 1:
            yield _load_here(launch)
            return
        # A Python bot may be a client of the server too. A program gets no token.
        own = {
            name: value for name, value in os.environ.items() if launch.is_python or name != "MOOKAO_TOKEN"
        }
        with Pool(own) as pool:
            load_seconds = inf if launch.is_python else LOAD_SECONDS
            bot = BotProcess(
                launch, pool, 0, load_seconds=load_seconds, streams=(STDIN, STDOUT), seed=secrets.randbits(32)
            )
            for copy in (bot, *(pool.add_copy(bot) for _ in range(1, threads))):
                copy.load()
            if launch.is_python:
                pool.exit_seconds = _PYTHON_EXIT_SECONDS
            yield _as_class(pool, bot, launch.is_python), bot.files


def _load_here(launch: Launch) -> tuple[BotCode, list[str]]:
    """Threads share one copy of a Python bot, with its model and its sessions, so it runs in this process."""
    os.chdir(launch.folder or ".")
    try:
        code, _, files = load_bot(*launch.words[-3:])
    except NoSuchBot:
        raise
    except Exception as error:
        said = failure(error, " while it was being loaded")
        raise BotFailed(said["failed"], said["trace"]) from None
    return code, files


def _as_class(pool: Pool, bot: BotProcess, is_python: bool) -> BotCode:
    class Seat:
        events = "none" if bot.events == "none" else "new"

        def __init__(self) -> None:
            self._seat, self._turn_seconds = ProcessSeat(), 0.0

        def play(self, hand: Hand) -> Any:
            with self._process_for(hand) as process:
                return self._seat.play(process, hand)

        def finished(self, hand: Hand) -> None:
            with self._process_for(hand) as process:
                self._seat.finished(process, hand)

        @contextmanager
        def _process_for(self, hand: Hand) -> Iterator[BotProcess]:
            self._seat.hear(hand)
            # It gets a whole turn's time, since it is not to blame for the time that this turn has waited.
            self._turn_seconds = max(self._turn_seconds, hand["seconds_left"] or 0)
            grace = _LONG_GRACE_SECONDS if is_python or is_clock_stopped(hand) else _GRACE_SECONDS
            with pool.lent(bot, seat_key(hand)) as process:
                process.turn_seconds = self._turn_seconds + grace
                yield process

    return Seat
