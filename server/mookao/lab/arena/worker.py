"""Plays a share of the arena's deals, with its own copy of each bot."""

import copy
from collections.abc import Generator, Sequence
from pathlib import Path

from mookao.clock import now_ms
from mookao.lab.arena.plan import Plan
from mookao.lab.arena.results import Played, Stopped
from mookao.lab.match import Bot, Match
from mookao.lab.players import own_bots
from mookao.lab.processes.reaper import Run
from mookao.lab.processes.timed_bot import Clock
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.faults import BotFailed


def play_share(plan: Plan, run: Run, deals: Sequence[int]) -> Generator[Played | Stopped | InvalidInput]:
    """Yields each deal, and then the error that ends the run, if there is one."""
    clock = Clock(plan.turn_seconds, plan.game_seconds)
    with own_bots(run, plan.seed, clock, bool(plan.only_game), plan.load_seconds) as load:
        bots: list[Bot] = []
        try:
            for target in plan.bots:
                bots.append(load(target))
            for deal in deals:
                played = Played([], 0)
                for number in plan.games_of(deal):
                    _play(plan, number, bots, played)
                yield played
        except BotFailed as failure:  # only loading lets one through
            yield Stopped(len(bots), failure)
        except (Stopped, InvalidInput) as error:
            yield error


def _play(plan: Plan, number: int, bots: list[Bot], played: Played) -> None:
    def stop(seat: int, failure: BotFailed) -> None:
        stopped = Stopped(seating[seat], failure, number, seat, copy.deepcopy(game))  # saving aborts the game
        save()
        raise stopped

    def save() -> None:
        if plan.records is not None:
            match.save(Path(plan.records, f"game-{number:06}.json"))

    seating, game = plan.seating(number), plan.new_game(number, now_ms())
    match = Match(game, [bots[i] for i in seating], [plan.bots[i] for i in seating])
    match.play(stop)
    save()
    assert game.position is not None
    played.places.append([place for _, place in sorted(zip(seating, game.position.places, strict=True))])
    played.moves += game.moves
