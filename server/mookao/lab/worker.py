"""The process in which the arena's games are played: `python -m mookao.lab.worker`, started by `pool`."""

import faulthandler
import io
import json
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from mookao.clock import now_ms
from mookao.lab.match import BotFailed, Match, failure_from, seed_globals
from mookao.lab.plan import Plan
from mookao.lab.players import Bot, load_bot
from mookao.lab.reports import BotCall, Failed, Played, Refused, Report, SharedStatus
from mookao.rules.errors import InvalidInput
from mookao.rules.game import Game


class _Player:
    def __init__(self, plan: Plan, status: SharedStatus) -> None:
        self.plan, self.status = plan, status
        self.bots: list[Bot] = []
        self.call = BotCall(0)
        self.number, self.seating = 0, [0]

    def reports(self, deals: range) -> Iterator[Report]:
        try:
            for index, target in enumerate(self.plan.bots):
                self.bots.append(self._load(index, target))
            yield from map(self._play_deal, deals)
        except BotFailed as failure:
            yield Failed(self.call, _encodable(failure.what), _encodable(failure.trace))
        except InvalidInput as refusal:
            yield Refused(str(refusal))

    def start(self, game: Game, seat: int) -> None:
        self.call = BotCall(self.seating[seat], self.number, seat, game)
        self.status.write(self.call)

    def stop(self) -> None:
        self.status.stop()

    def _load(self, index: int, target: str) -> Bot:
        self.call = BotCall(index)
        self.status.write(self.call)
        seed_globals(self.plan.seed)
        try:
            return load_bot(target)
        except InvalidInput:
            raise
        except (Exception, SystemExit) as error:
            raise failure_from(error, " while it was being loaded") from None
        finally:
            self.stop()

    def _play_deal(self, deal: int) -> Played:
        plan, played = self.plan, Played([], 0)
        for self.number in plan.games_of(deal):
            self.seating = seating = plan.seating(self.number)
            game = plan.new_game(self.number, now_ms())
            match = Match(game, [self.bots[i] for i in seating], [plan.bots[i] for i in seating], self)
            try:
                match.play()
            except BotFailed:
                self.call = self.status.read() or self.call  # a copy, from before saving aborts the game
                raise
            finally:
                self._save(match)
            assert game.position is not None
            played.places.append(
                [place for _, place in sorted(zip(seating, game.position.places, strict=True))]
            )
            played.moves += game.moves
        return played

    def _save(self, match: Match) -> None:
        if self.plan.records is None:
            return
        path = Path(self.plan.records, f"game-{self.number:06}.json")
        draft = path.with_name(f".{path.name}")  # a worker may be stopped at any moment
        try:
            draft.write_text(json.dumps(match.record(), ensure_ascii=False) + "\n", encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            raise InvalidInput(f"Can't write {path}: {error.strerror}.") from None


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _end_with_the_arena(orders: int) -> None:
    os.read(orders, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main(first: int, step: int, orders: int, reports: int, status: int, stack: int) -> None:
    """Plays every `step`th deal. The other arguments are file descriptors."""
    for descriptor in (orders, reports, status, stack):
        os.set_inheritable(descriptor, False)
    with open(orders, "rb", closefd=False) as lines:
        plan = msgspec.json.decode(lines.readline(), type=Plan)
    threading.Thread(target=_end_with_the_arena, args=(orders,), daemon=True).start()
    # These write the stack from C, so they work even when a bot never lets Python run again.
    faulthandler.enable(stack, all_threads=False)
    faulthandler.register(signal.SIGTERM, stack, all_threads=False, chain=True)
    del sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    # Absolute now, in case a bot changes the working directory.
    plan = msgspec.structs.replace(plan, records=plan.records and os.path.abspath(plan.records))
    with suppress(BrokenPipeError), open(reports, "wb") as pipe:
        for report in _Player(plan, SharedStatus(status)).reports(range(first, plan.deals, step)):
            pipe.write(msgspec.json.encode(report) + b"\n")
            pipe.flush()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
