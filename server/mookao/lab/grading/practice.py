"""A few games before the exam, on other deals: whether a bot plays, how fast, and whether it repeats."""

import time
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mookao.lab.grading.exam import Exam
from mookao.lab.grading.frozen import FrozenBot
from mookao.lab.grading.stored_games import StoredGame
from mookao.lab.grading.table import seated
from mookao.lab.processes.running import Running
from mookao.rules.dice import derive
from mookao_sdk.bots.faults import BotFailed

_GAMES = 40  # but fewer before a short exam
_ENOUGH_SECONDS = 4.0  # once it has played a whole round


class Practice(Struct, omit_defaults=True):
    error: str = ""  # why it can't sit the exam
    seconds_a_game: float = 0.0
    repeats: bool = True
    opponents_repeat: bool = True


def practise(shelf: Path, exam: Exam, bot: FrozenBot, running: Running, _: Callable[[int], None]) -> Practice:
    """It fails only if it can't be loaded, or makes no legal move. Raises OpponentFailed."""
    exam = replace(exam, seed=derive(exam.seed, "practice").hex())
    games, ends = list[StoredGame](), [0.0]
    with seated(running, shelf, exam, bot) as table:
        try:
            table.load()
        except BotFailed as failure:
            return Practice(_described(failure))
        while len(games) < max(exam.games_a_round, 2) or (
            len(games) < min(_GAMES, exam.games // 5) and ends[-1] - ends[1] < _ENOUGH_SECONDS
        ):
            games.append(table.play(len(games) + 1))
            ends.append(time.monotonic())
    own_moves = (made for game in games for made in game.moves if made.seat == exam.seat_in(game.number))
    if table.logbook.faults and all(made.is_fault or made.move["type"] == "resign" for made in own_moves):
        return Practice(_described(next(iter(table.logbook.kinds.values())).first))
    with seated(running, shelf, exam, bot) as table:
        # By whose move each game first went another way.
        strayed = {_is_students(exam, game, table.play(game.number)) for game in games}
    pace = (ends[-1] - ends[1]) / (len(games) - 1)  # the first has the loading
    return Practice("", pace, repeats=True not in strayed, opponents_repeat=False not in strayed)


def _is_students(exam: Exam, game: StoredGame, again: StoredGame) -> bool | None:
    first = next((a for a, b in zip(game.moves, again.moves, strict=False) if a != b), None)
    return first.seat == exam.seat_in(game.number) if first else None


def _described(failure: BotFailed) -> str:
    return f"{failure.summary()}\n{failure.trace}".strip()
