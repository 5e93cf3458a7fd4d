"""What the runner keeps for each seat, and for each call of the bot."""

import math
import time
from collections import deque
from collections.abc import Mapping
from typing import Any

from mookao_sdk.bots.code import AskAgain, BotCode, OnlineBot, is_clock_stopped
from mookao_sdk.bots.faults import TURN_MOVES
from mookao_sdk.types import Hand, Move


class Seat:
    def __init__(self, code: BotCode, game_id: str, number: int) -> None:
        self.bot, self.game_id, self.number = OnlineBot(code), game_id, number
        self.jobs: deque[Job] = deque()  # done one at a time, so that a bot's instance needs no lock
        self.last: Job | None = None
        self.faults = 0
        self.missed = 0  # turns in a row
        self.given_up: str | None = None  # a turn's token, until it is known to have timed out
        self.turn_seconds = 0.0  # the most that it has been offered


class Job:
    """One call of the bot: for a move, or with no token, to tell it of the game's end."""

    def __init__(self, seat: Seat, hand: Hand, offered_at: float) -> None:
        self.seat, self.hand, self.offered_at = seat, hand, offered_at
        # Copied, since the Hand is the bot's to change.
        self.token, self.version = hand["turn_token"], hand["version"]
        left = hand["seconds_left"]
        # A stopped clock may run again unheard, so such a turn is never given up, but keeps its place.
        self.earliest_due_at = math.inf if self.token is None or left is None else offered_at + left
        self.due_at = math.inf if is_clock_stopped(hand) else self.earliest_due_at
        seat.turn_seconds = max(seat.turn_seconds, left or 0)
        self.move: Move | None = None
        self.seconds = 0.0  # that the bot took
        self.is_fallback = self.is_given_up = self.wants_all_events = False
        self.error: BaseException | None = None
        self.result: Mapping[str, Any] | None = None

    def run(self) -> None:
        hand = self.hand
        try:
            if self.token is None:
                self.seat.bot.finished(hand)
                return
            began = time.monotonic()
            if began - self.offered_at > 0.001 and math.isfinite(self.due_at):
                hand["seconds_left"] = max(0.0, self.due_at - began)
            self.move = self.seat.bot.play(hand)
            self.seconds = time.monotonic() - began
        except AskAgain:
            self.wants_all_events = True
        except BaseException as error:  # the loop's thread decides what becomes of it
            self.error = error

    def has_failed(self) -> bool:
        """Whether the bot is to blame that the same turn, with nothing changed, is offered again."""
        if self.result is None or self.move is None:
            return self.error is not None
        if self.result["status"] < 400:  # a turn move that stood, and yet is gone, was lost in a failover
            return self.move["type"] not in TURN_MOVES and bool(self.result["replayed"])
        return bool(self.result["status"] < 500)
