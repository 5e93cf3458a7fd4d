"""A new submission's check: a few games against a house bot, with no server. Any fault fails it."""

import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from typing import Any

from mookao.bots.house import HOUSE_BOTS
from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.lab.hosting.log import BotLog
from mookao.lab.match import Bot, Match
from mookao.lab.processes.running import Running
from mookao.rules.game import new_game
from mookao.rules.registry import RULESETS
from mookao_sdk.bots.bot_process import BotProcess
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.launch import Launch

GAMES = 4  # of each kind
_ENOUGH_SECONDS = 30  # likewise: a slow bot passes on the moves that it has made by then
_USUAL = {"rules": {}, "table_size": 2, "turn_seconds": 10}


class _Enough(Exception):
    pass


class _Timed:
    """A `Player` that ends the check when it has taken long enough."""

    def __init__(self, process: BotProcess) -> None:
        self.events = process.events
        self._process, self._until = process, time.monotonic() + _ENOUGH_SECONDS

    @property
    def hears_end(self) -> bool:
        return self._process.hears_end

    def sit_down(self, seed: int) -> None:
        self._process.sit_down(seed)

    def finished(self, hand: Json) -> None:
        self._process.finished(hand)

    def play(self, hand: Json) -> object:
        if time.monotonic() > self._until:
            raise _Enough
        return self._process.play(hand)


def check(
    running: Running, launch: Launch, ladders: Sequence[Mapping[str, Any]]
) -> tuple[BotFailed | None, str]:
    """Returns the fault, if any, and the log. The bot must play every ladder's game; with none, either."""
    log = BotLog()
    if ladders:
        kinds = [{name: ladder[name] for name in ("ruleset", *_USUAL)} for ladder in ladders]
        failures = (_fault_in(running, launch, kind, log) for kind in {repr(k): k for k in kinds}.values())
        failure = next(filter(None, failures), None)
    else:
        for name in RULESETS:
            if (failure := _fault_in(running, launch, _USUAL | {"ruleset": name}, log)) is None:
                break
    return failure, log.text


def _fault_in(running: Running, launch: Launch, kind: Json, log: BotLog) -> BotFailed | None:
    with closing(running.process(launch, log.printed)) as process:
        try:
            games = _play(process, kind, log)
        except BotFailed as failure:
            process.wait_for_log()
            log.fault(failure)
            return failure
    how_long = f"{games} games" if games == GAMES else f"{_ENOUGH_SECONDS} seconds"
    log.begin("Passed")
    log.say(f"It played {how_long} of {kind['ruleset']} with no fault.")
    return None


def _play(process: BotProcess, kind: Json, log: BotLog) -> int:
    """Returns how many games it finished."""
    process.turn_seconds, size, finished = kind["turn_seconds"], kind["table_size"], 0
    log.begin("Loading")
    process.start()
    player = _Timed(process)
    with suppress(_Enough):
        for number in range(GAMES):
            process.wait_for_log()
            log.begin(f"Game {number + 1} of {kind['ruleset']}, against greedy")
            bots: list[Bot] = [
                player if seat == number % size else HOUSE_BOTS["greedy"] for seat in range(size)
            ]
            game = new_game(
                f"check-{number + 1}",
                kind["ruleset"],
                size,
                secrets.token_hex(16),
                now_ms(),
                rules=kind["rules"],
                first_seat=0,
                turn_ms=round(process.turn_seconds * 1000),
            )
            Match(game, bots, ["yours" if bot is player else "greedy" for bot in bots]).play(_raise)
            finished += 1
    process.wait_for_log()
    return finished


def _raise(seat: int, failure: BotFailed) -> None:
    raise failure
