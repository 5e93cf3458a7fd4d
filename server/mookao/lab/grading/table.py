"""One bot at an exam's table, with opponents of its own, so that no other student has touched them."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mookao.bots.house import HouseBot
from mookao.clock import now_ms
from mookao.lab.grading.exam import Exam
from mookao.lab.grading.frozen import FrozenBot, thaw
from mookao.lab.grading.stored_games import StoredGame, stored
from mookao.lab.logbook import RESIGNER, Logbook
from mookao.lab.match import Bot, Match, random_seed
from mookao.lab.processes.running import Running
from mookao.lab.processes.timed_bot import Clock, TimedBot
from mookao_sdk.bots.faults import BotFailed

_OPPONENTS_GRACE_SECONDS = 60  # beyond a turn. Only students are examined.


class OpponentFailed(Exception):
    """Its fault would be a student's gain, so it stops the exam."""

    def __init__(self, opponent: int, failure: BotFailed) -> None:
        super().__init__(opponent, failure)
        self.opponent, self.failure = opponent, failure


class Table:
    def __init__(self, exam: Exam, bot: Bot, opponents: list[Bot], logbook: Logbook) -> None:
        self.logbook, self.forfeits = logbook, 0
        self._exam, self._bot, self._opponents = exam, bot, opponents

    def load(self) -> None:
        """Raises BotFailed for the bot, or OpponentFailed."""
        for index, opponent in enumerate(self._opponents):
            try:
                if isinstance(opponent, TimedBot):
                    opponent.start()
            except BotFailed as failure:
                raise OpponentFailed(index, failure) from None
        if isinstance(self._bot, TimedBot):
            self._bot.start()

    def play(self, number: int) -> StoredGame:
        """Games must come in order. Raises OpponentFailed."""

        def on_fault(at: int, failure: BotFailed) -> None:
            if at != seat:
                raise OpponentFailed(opponent, failure)
            self.logbook.add_fault(number, failure)

        exam, seats = self._exam, range(self._exam.table_size)
        seat, opponent = exam.seat_in(number), exam.opponent_in(number)
        if self.forfeits or self.logbook.is_out_after(number - 1):
            self.forfeits, self._bot = self.forfeits + 1, RESIGNER
        bots = [self._bot if at == seat else self._opponents[opponent] for at in seats]
        (match := Match(exam.new_game(number, now_ms()), bots, exam.names_in(number))).play(on_fault)
        return stored(number, match)


@contextmanager
def seated(running: Running, shelf: Path, exam: Exam, bot: FrozenBot) -> Iterator[Table]:
    """Every bot at it is a new copy, in a new process. Raises InvalidInput."""

    def new(frozen: FrozenBot, clock: Clock, its_log: Logbook) -> Bot:
        closing.callback(shutil.rmtree, folder := running.run.new_folder(), ignore_errors=True)
        if isinstance(found := thaw(frozen, shelf, folder), HouseBot):
            return found
        process = running.process(running.confine(found), its_log.printed, clock, random_seed(exam.seed))
        closing.callback(shutil.rmtree, process.launch.folder or folder, ignore_errors=True)
        closing.callback(process.close)
        return process

    with ExitStack() as closing:
        patient, logbook = Clock(exam.turn_seconds + _OPPONENTS_GRACE_SECONDS), Logbook()
        opponents = [new(opponent, patient, Logbook()) for opponent in exam.against]
        yield Table(exam, new(bot, Clock(exam.turn_seconds, exam.game_seconds), logbook), opponents, logbook)
