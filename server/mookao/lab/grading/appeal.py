"""Checks one student's grade from the exam's folder alone."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mookao.bots.house import bot_move
from mookao.competition.bands import BandRule
from mookao.json_values import Json
from mookao.lab.grading.exam import Exam
from mookao.lab.grading.folder import ExamFolder
from mookao.lab.grading.frozen import FrozenBot, check_files
from mookao.lab.grading.practice import Practice, practise
from mookao.lab.grading.sitting import sit
from mookao.lab.grading.stored_games import read_games, replayed
from mookao.lab.grading.workers import Workers
from mookao.lab.players import house_bot
from mookao.rules.errors import InvalidInput
from mookao.rules.move import Move, check_shape
from mookao.rules.referee import Referee


class Appeal(NamedTuple):
    """Each check returns what it has found wrong, or "". `student` is a row of the grades."""

    folder: ExamFolder
    exam: Exam
    bot: FrozenBot
    student: Json

    def verify_stored(self, on_played: Callable[[int], None]) -> str:
        """The moves must be legal on the exam's deals, a house bot's must be its own, and all add up."""
        exam, points = self.exam, []
        try:
            for bot in (self.bot, *exam.against):
                check_files(bot, self.folder.shelf)
            for number, game in enumerate(read_games(self.folder.games_file(self.bot)), 1):
                if game.number != number:
                    return f"Game {number:,} is not among the stored games."
                replayed(exam, game, partial(self._check_house_move, number))
                points.append(exam.points_in(number, game.places))
                on_played(number)
        except InvalidInput as finding:
            return str(finding)
        games, score = len(points), exam.score(points)
        if (games, score) != (self.student["games"], self.student["score"]):
            return f"The grades don't match the {games:,} stored games, whose score is {score:.2%}."
        return ""

    def play_again(self, workers: Workers, scratch: Path, on_played: Callable[[int], None]) -> str:
        exam, file = self.exam, scratch / "again.ndjson.gz"
        rule = BandRule([], [self.student["games"] // exam.games_a_round], exam.games_a_round)
        job = partial(sit, self.folder.shelf, exam, self.bot, Practice(), rule, file)
        [(_, sitting)] = workers.do({"": job}, lambda _, games: on_played(games))
        pairs = zip(read_games(self.folder.games_file(self.bot)), read_games(file), strict=True)
        different = [then.number for then, now in pairs if then != now]
        if not different:
            return ""
        score = exam.score(sitting.points)
        return (
            f"Played again, {len(different):,} of the games go another way, first game {different[0]:,}. "
            f"It now has a score of {score:.2%}, and {sitting.faults:,} faults. "
            "The stored moves do stand, so it may depend on the clock or on luck of its own."
        )

    def fail_again(self, workers: Workers) -> str:
        job = partial(practise, self.folder.shelf, self.exam, self.bot)
        [(_, practice)] = workers.do({"": job}, lambda *_: None)
        return "" if practice.error else "The bot plays now. Run the exam's command again, to grade it."

    def _check_house_move(self, number: int, referee: Referee, seat: int, move: Move) -> None:
        opponent = self.exam.against[self.exam.opponent_in(number)]
        house = None if opponent.words else house_bot(opponent.id)
        if house is None or seat == self.exam.seat_in(number):
            return
        game = referee.game
        if seat != game.to_move or move != game.rules.read_move(check_shape(bot_move(referee, house))):
            raise InvalidInput(f"It is not what {opponent.id} plays.")
