"""Plays a share of the arena's deals, with its own copy of each bot. `workers` starts this as a module."""

import copy
import json
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from mookao.clock import now_ms
from mookao.lab.arena.plan import Plan
from mookao.lab.arena.reports import Failed, Played, Refused, Report, Stopped
from mookao.lab.match import Bot, Match
from mookao.lab.players import own_bots
from mookao.lab.processes.reaper import Run
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.faults import BotFailed


def reports(plan: Plan, deals: range, run: Run) -> Generator[Report]:
    with own_bots(run, plan.seed, plan.turn_seconds, has_keyboard=bool(plan.only_game)) as load:
        try:
            bots = [_load(plan, index, load) for index in range(len(plan.bots))]
            for deal in deals:
                played = Played([], 0)
                for number in plan.games_of(deal):
                    _play(plan, number, bots, played)
                yield played
        except Stopped as stopped:
            yield stopped.failed
        except InvalidInput as refusal:
            yield Refused(str(refusal))


def _load(plan: Plan, index: int, load: Callable[[str], Bot]) -> Bot:
    try:
        return load(plan.bots[index])
    except BotFailed as failure:
        raise Stopped(Failed(index, failure.what, failure.trace)) from None


def _play(plan: Plan, number: int, bots: list[Bot], played: Played) -> None:
    def stop(seat: int, failure: BotFailed) -> None:
        # A copy, since saving aborts the game.
        raise Stopped(Failed(seating[seat], failure.what, failure.trace, number, seat, copy.deepcopy(game)))

    seating, game = plan.seating(number), plan.new_game(number, now_ms())
    match = Match(game, [bots[i] for i in seating], [plan.bots[i] for i in seating])
    try:
        match.play(stop)
    except Stopped:
        _save(plan, number, match)
        raise
    _save(plan, number, match)
    assert game.position is not None
    played.places.append([place for _, place in sorted(zip(seating, game.position.places, strict=True))])
    played.moves += game.moves


def _save(plan: Plan, number: int, match: Match) -> None:
    if plan.records is None:
        return
    path = Path(plan.records, f"game-{number:06}.json")
    draft = path.with_name(f".{path.name}")  # a worker may be stopped at any moment
    try:
        draft.write_text(json.dumps(match.record(), ensure_ascii=False) + "\n", encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise InvalidInput(f"Can't write {path}: {error.strerror}.") from None


def main(first: str, step: str, folder: str) -> None:
    """Plays every `step`th deal of the plan on its input, until its output is closed."""
    plan = msgspec.json.decode(sys.stdin.buffer.read(), type=Plan)
    made = reports(plan, range(int(first), plan.deals, int(step)), Run({}, Path(folder)))
    with closing(made), suppress(OSError), open(1, "wb", closefd=False) as pipe:
        for report in made:
            pipe.write(msgspec.json.encode(report) + b"\n")
            pipe.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
