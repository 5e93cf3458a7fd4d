"""One bot's sitting of the exam: all its games, in order, in one process."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from msgspec import Struct

from mookao.competition.bands import BandRule
from mookao.lab.grading.choices import GAMES_COMPARED, choices_in
from mookao.lab.grading.exam import Exam
from mookao.lab.grading.frozen import FrozenBot
from mookao.lab.grading.practice import Practice
from mookao.lab.grading.stored_games import writing_games
from mookao.lab.grading.table import seated
from mookao.lab.processes.running import Running


class Fault(Struct):
    """Stands for all those of its kind."""

    what: str
    trace: str
    count: int
    game: int  # the first


class Sitting(Struct):
    practice: Practice
    points: list[int]  # by game
    faults: int
    kinds_of_fault: list[Fault]
    forfeits: int
    choices: list[list[int]]  # in its first games


def sit(
    shelf: Path,
    exam: Exam,
    bot: FrozenBot,
    practice: Practice,
    rule: BandRule,
    games_file: Path,
    running: Running,
    tell_played: Callable[[int], None],
) -> Sitting:
    """Plays until the `rule` has enough. Raises OpponentFailed or InvalidInput."""
    points, choices = [], []
    ends = {rounds * exam.games_a_round for rounds in rule.looks}
    with seated(running, shelf, exam, bot) as table, writing_games(games_file) as write:
        for number in count(1):
            write(game := table.play(number))
            points.append(exam.points_in(number, game.places))
            if number <= GAMES_COMPARED:
                choices.append(choices_in(exam, game))
            tell_played(number)
            if number in ends and rule.is_enough(exam.round_scores(points)):
                break
    logbook = table.logbook
    kinds = [
        Fault(one.first.what, one.first.trace, one.count, one.game_number) for one in logbook.kinds.values()
    ]
    return Sitting(practice, points, logbook.faults, kinds, table.forfeits, choices)
