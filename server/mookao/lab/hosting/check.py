"""A new submission's check: a few games against a house bot, with no server. Any fault fails it."""

import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from statistics import fmean
from typing import Any

from mookao.bots.house import HOUSE_BOTS
from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.lab.hosting.forecast import time_to_rank
from mookao.lab.hosting.log import BotLog
from mookao.lab.match import Bot, Match
from mookao.lab.processes.running import Running
from mookao.lab.processes.timed_bot import Clock, TimedBot
from mookao.rules.game import new_game
from mookao.rules.registry import RULESETS
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.start_time import StartTime

GAMES = 4  # of each kind
_ENOUGH_SECONDS = 30  # likewise: a slow bot passes on the moves that it has made by then
_GAMES_FOR_LENGTH = 30
_USUAL = {"rules": {}, "table_size": 2, "turn_seconds": 10, "game_seconds": None}
_GREEDY = HOUSE_BOTS["greedy"]


class _Enough(Exception):
    pass


class _Examined:
    """A `Player` that times its moves, and ends the check when it has taken long enough."""

    def __init__(self, process: TimedBot) -> None:
        self.events = process.events
        self.seconds: list[float] = []  # for each move but the first, in which it may load
        self._process, self._until = process, float("inf")

    @property
    def hears_end(self) -> bool:
        return self._process.hears_end

    def sit_down(self, seed: int) -> None:
        self._process.sit_down(seed)

    def finished(self, hand: Json) -> None:
        self._process.finished(hand)

    def play(self, hand: Json) -> object:
        if (began := time.monotonic()) > self._until:
            raise _Enough
        has_loaded, move = self._process.has_answered, self._process.play(hand)
        if has_loaded:
            self.seconds.append(time.monotonic() - began)
        else:
            self._until = time.monotonic() + _ENOUGH_SECONDS
        return move


def check(
    running: Running,
    launch: Launch,
    ladders: Sequence[Mapping[str, Any]],
    start_time: StartTime | None = None,
) -> tuple[BotFailed | None, str]:
    """Returns the fault, if any, and the log. The bot must play every ladder's game; with none, either.

    It notes in `start_time` how long the bot takes to start.
    """
    log, failure = BotLog(), None
    if launch.note:
        log.say(launch.note)
    kinds = [{name: ladder[name] for name in ("ruleset", *_USUAL)} for ladder in ladders]
    needed = {repr(kind): kind for kind in kinds or [_USUAL | {"ruleset": name} for name in RULESETS]}
    for kind in needed.values():
        its_ladders = [ladder for ladder, its_kind in zip(ladders, kinds, strict=True) if its_kind == kind]
        clock = Clock(kind["turn_seconds"], kind["game_seconds"])
        with closing(running.process(launch, log.printed, clock)) as process:
            process.start_time = start_time or process.start_time
            failure = _fault_in(process, kind, its_ladders, log)
        if bool(failure) == bool(ladders):
            break
    return failure, log.text


def _fault_in(
    process: TimedBot, kind: Json, ladders: Sequence[Mapping[str, Any]], log: BotLog
) -> BotFailed | None:
    try:
        games, seconds = _play(process, kind, log)
    except BotFailed as failure:
        process.wait_for_log()
        log.fault(failure)
        return failure
    how_long = f"{games} games" if games == GAMES else f"{_ENOUGH_SECONDS} seconds"
    log.begin("Passed")
    log.say(f"It played {how_long} of {kind['ruleset']} with no fault.")
    for ladder in (one for one in ladders if "games_per_version" in one):  # an exam has no ranks to wait for
        log.say(time_to_rank(ladder, fmean(seconds or [0]), _usual_moves(kind)))
    return None


def _play(process: TimedBot, kind: Json, log: BotLog) -> tuple[int, list[float]]:
    """Returns how many games it finished, and the seconds of its moves."""
    size, finished = kind["table_size"], 0
    log.begin("Loading")
    process.start()
    player = _Examined(process)
    with suppress(_Enough):
        for number in range(GAMES):
            process.wait_for_log()
            log.begin(f"Game {number + 1} of {kind['ruleset']}, against greedy")
            _match(kind, number, [player if seat == number % size else _GREEDY for seat in range(size)])
            finished += 1
    process.wait_for_log()
    return finished, player.seconds


def _usual_moves(kind: Json) -> float:
    """A seat's moves in a game. The bot's own few games would say more of their luck."""
    size = kind["table_size"]
    return fmean(_match(kind, n, [_GREEDY] * size).game.moves / size for n in range(_GAMES_FOR_LENGTH))


def _match(kind: Json, number: int, bots: Sequence[Bot]) -> Match:
    game = new_game(
        f"check-{number + 1}",
        kind["ruleset"],
        len(bots),
        secrets.token_hex(16),
        now_ms(),
        rules=kind["rules"],
        first_seat=0,
        turn_ms=round(kind["turn_seconds"] * 1000),
    )
    match = Match(game, bots, ["greedy" if bot is _GREEDY else "yours" for bot in bots])
    match.play(_raise)
    return match


def _raise(seat: int, failure: BotFailed) -> None:
    raise failure
