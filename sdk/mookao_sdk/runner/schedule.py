"""Starting games, and knowing when enough have been played."""

import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from mookao_sdk import bridge
from mookao_sdk.errors import MookaoError
from mookao_sdk.retries import LONGEST_PAUSE, asked_pause, log, may_pass

NewGame = Callable[[], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]


class Schedule:
    def __init__(self, games: int | None, new_game: NewGame | None, parallel: int) -> None:
        self._left = math.inf if games is None else games
        self._new_game, self._parallel = new_game, parallel
        self._started: set[str] = set()
        self._ended: deque[str] = deque(maxlen=256)
        self._not_before = 0.0

    @property
    def is_done(self) -> bool:
        return self._left <= 0

    def seconds_to_next_start(self) -> float:
        if self._new_game is None or len(self._started) >= min(self._parallel, self._left):
            return math.inf
        return max(0.0, self._not_before - time.monotonic())

    def start_games(self) -> None:
        """Starts games for only a moment at a time, since the clocks of those started are running."""
        until = time.monotonic() + 0.05
        while self._new_game and not self.seconds_to_next_start() and time.monotonic() < until:
            try:
                made: object = bridge.call_back(self._new_game)
            except MookaoError as error:
                if not may_pass(error, has_answered=True):
                    raise
                pause = max(LONGEST_PAUSE, asked_pause(error))
                log.warning("No new game for %.0f s: %s", pause, error)
                self._not_before = time.monotonic() + pause
                return
            if not isinstance(made, Mapping) or not (game_id := made.get("game_id") or made.get("id")):
                raise TypeError("new_game must return the new Game, or your Hand in it.")
            self._started.add(game_id)

    def ended(self, game_id: str) -> None:
        if game_id in self._ended:  # a very large game's Hands come in several answers
            return
        self._ended.append(game_id)
        if self._new_game is None or game_id in self._started:
            self._started.discard(game_id)
            self._left -= 1
