"""Loads a league's bots and plays its games, in threads that spend their time waiting for bots' processes."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from mookao.bots.house import HouseBot
from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.lab.league.bots import LeagueBot
from mookao.lab.league.plan import LeaguePlan
from mookao.lab.league.schedule import seatings
from mookao.lab.logbook import RESIGNER, Logbook
from mookao.lab.match import Bot, Match, random_seed
from mookao.lab.processes.reaper import Run
from mookao.lab.processes.running import Limits, Running, running_bots
from mookao.lab.processes.timed_bot import Clock
from mookao.lab.trial import try_out
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.bot_process import BotProcess
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.interrupts import result_of

_GAMES_AHEAD = 200  # for each job, so that one slow game holds up no other


@dataclass
class GameResult:
    number: int
    seating: tuple[int, ...]
    absent: frozenset[int]
    places: list[int]
    faults: list[tuple[int, BotFailed]] = field(default_factory=list)  # each with its bot
    match: Match | None = None  # if it had any


class League:
    """Bots go by their index in `entrants`. Results don't depend on the number of jobs."""

    def __init__(
        self, plan: LeaguePlan, entrants: Sequence[LeagueBot], running: Running, threads: ThreadPoolExecutor
    ) -> None:
        self.entrants, self.logbooks = entrants, [Logbook() for _ in entrants]
        self.out_after: dict[int, int] = {}  # for each bot that is out, how many games it played
        self._plan, self._running, self._threads = plan, running, threads
        self._loaded: dict[int, BotProcess] = {}
        self._played = [0] * len(entrants)

    @property
    def playing(self) -> list[int]:
        return [bot for bot, entrant in enumerate(self.entrants) if entrant.bot]

    def load(self) -> Iterator[None]:
        """Yields as each is done. One that fails is left with its `error`."""
        return map(result_of, [self._threads.submit(self._load, bot) for bot in range(len(self.entrants))])

    def results(self) -> Iterator[GameResult]:
        plan, ahead = self._plan, deque[Future[GameResult]]()
        for number, seating in enumerate(seatings(self.playing, plan.table_size, plan.rounds, plan.seed), 1):
            ahead.append(self._threads.submit(self._play, number, seating))
            if len(ahead) > plan.jobs * _GAMES_AHEAD:
                yield self._counted(result_of(ahead.popleft()))
        while ahead:
            yield self._counted(result_of(ahead.popleft()))

    def _load(self, bot: int) -> None:
        entrant, logbook, plan = self.entrants[bot], self.logbooks[bot], self._plan
        if not isinstance(entrant.bot, Launch):
            return
        try:
            launch = self._running.confine(entrant.bot)
            clock = Clock(plan.turn_seconds, plan.game_seconds)
            self._loaded[bot] = self._running.process(launch, logbook.printed, clock, random_seed(plan.seed))
            with self._running.pool.lent(self._loaded[bot]) as process:
                process.load()
                if not launch.is_python:
                    try_out(process, plan.new_game(0, now_ms()))
        except (InvalidInput, NoSuchBot) as refusal:
            entrant.bot, entrant.error = None, str(refusal)
        except BotFailed as failure:
            entrant.bot, entrant.error, logbook.load_failure = None, failure.summary(), failure

    def _play(self, number: int, seating: tuple[int, ...]) -> GameResult:
        result = GameResult(number, seating, self._absent_from(seating), [1] * len(seating))
        if len(seating) - len(result.absent) > 1:
            with ExitStack() as loans:
                # In one order, so that no two games wait for each other's bots.
                present = {bot: self._borrow(bot, loans) for bot in sorted(set(seating) - result.absent)}
                bots = [present.get(bot, RESIGNER) for bot in seating]
                names = [self.entrants[bot].name for bot in seating]
                match = Match(self._plan.new_game(number, now_ms()), bots, names)
                match.play(lambda seat, failure: result.faults.append((seating[seat], _bare(failure))))
            assert match.game.position is not None
            result.places, result.match = list(match.game.position.places), match if result.faults else None
        last = len(seating) + 1
        result.places = [
            last if b in result.absent else p for b, p in zip(seating, result.places, strict=True)
        ]
        return result

    def _absent_from(self, seating: Sequence[int]) -> frozenset[int]:
        return frozenset(bot for bot in seating if bot in self.out_after)

    def _borrow(self, bot: int, loans: ExitStack) -> Bot:
        found = self.entrants[bot].bot
        return (
            found
            if isinstance(found, HouseBot)
            else loans.enter_context(self._running.pool.lent(self._loaded[bot]))
        )

    def _counted(self, result: GameResult) -> GameResult:
        if result.absent != self._absent_from(result.seating):  # played before an earlier game put a bot out
            result = self._play(result.number, result.seating)

        def record() -> Json:
            assert result.match is not None
            return result.match.record()

        for bot, failure in result.faults:
            self.logbooks[bot].add_fault(result.number, failure, record)
        for bot in set(result.seating) - result.absent:
            self._played[bot] += 1
            if self.logbooks[bot].is_out_after(self._played[bot]):
                self.out_after[bot] = self._played[bot]
        return result


def _bare(failure: BotFailed) -> BotFailed:
    """The copy lacks the frames that it was raised through, which hold on to a game and a process."""
    return BotFailed(failure.what, failure.trace, failure.has_ended, failure.cause)


@contextmanager
def running_league(
    plan: LeaguePlan, entrants: Sequence[LeagueBot], run: Run, limits: Limits
) -> Iterator[League]:
    """Raises NoSandbox. When it is left, every process has ended."""
    most_spares = plan.jobs * plan.table_size * 2
    with running_bots(run, limits, most_spares) as running, ThreadPoolExecutor(plan.jobs) as threads:
        try:
            yield League(plan, entrants, running, threads)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            running.pool.end_all()
