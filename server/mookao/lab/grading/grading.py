"""Has an exam's bots practise and then sit it, leaving out the sittings that its folder has already."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mookao.competition.bands import BandRule, Scores
from mookao.lab.grading.choices import GAMES_COMPARED
from mookao.lab.grading.exam import Exam
from mookao.lab.grading.folder import ExamFolder
from mookao.lab.grading.frozen import FrozenBot, freeze
from mookao.lab.grading.practice import Practice, practise
from mookao.lab.grading.sitting import Sitting, sit
from mookao.lab.grading.workers import Workers
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.launch import python_bot

# ismcts has luck of its own, so only a bot that calls it as a student would gets the same.
_CALLS_ISMCTS = 'from mookao.engine import house_move\n\nplay = lambda hand: house_move("ismcts", hand)\n'
_GAMES_OF_ISMCTS = 40
_SECONDS_FOR_ISMCTS = 0.1  # a bot whose games are quicker can't be asking it


class NamedBot(NamedTuple):
    name: str
    bot: FrozenBot


class Band(NamedTuple):
    name: str
    mark: float | NamedBot


class Grading:
    """Bots go by their ids, so students whose files are the same share one sitting.

    The `models` are those that a student may have copied. They play only as many games as that takes to see.
    """

    def __init__(
        self,
        exam: Exam,
        folder: ExamFolder,
        students: Iterable[FrozenBot],
        bands: Sequence[Band],
        models: Sequence[NamedBot],
    ) -> None:
        self.exam, self.folder, self._bands = exam, folder, bands
        self._references = {band.mark.bot.id: band.mark for band in bands if isinstance(band.mark, NamedBot)}
        self.models = {one.bot.id: one for one in (*models, *self._references.values())}
        self._games_compared: dict[str, int] = {}  # for a model that plays fewer than usual
        self._students = {bot.id: bot for bot in students}
        self.bots = {key: one.bot for key, one in self.models.items()} | self._students
        self.sittings = {key: found for key, bot in self.bots.items() if (found := folder.sitting(bot))}
        self.practice: dict[str, Practice] = {key: one.practice for key, one in self.sittings.items()}

    @property
    def bands(self) -> list[Band]:
        """Lowest first. Their bots must have sat the exam."""
        return sorted(self._bands, key=lambda band: float(np.mean(self._mark(band))))

    @property
    def rule(self) -> BandRule:
        return BandRule(list(map(self._mark, self.bands)), self.exam.looks, self.exam.games_a_round)

    @property
    def to_practise(self) -> list[str]:
        return [key for key in self.bots if key not in self.practice]

    def practise(self, workers: Workers) -> Iterator[None]:
        """Yields as each bot is done. Raises OpponentFailed or InvalidInput."""
        jobs = {
            key: partial(practise, self.folder.shelf, self.exam, self.bots[key]) for key in self.to_practise
        }
        for key, practice in workers.do(jobs, lambda *_: None):
            if practice.error and key in self.models:
                raise InvalidInput(f"{self.models[key].name} can't play. {practice.error.splitlines()[0]}")
            self.practice[key] = practice
            yield

    def add_ismcts_if_needed(self) -> None:
        """It is too slow to be a model in every exam. The bots must have practised."""
        pace = max((self.practice[key].seconds_a_game for key in self._students), default=0)
        if pace < _SECONDS_FOR_ISMCTS:
            return
        with tempfile.TemporaryDirectory() as folder:
            (source := Path(folder, "bot.py")).write_text(_CALLS_ISMCTS, encoding="utf-8")
            bot = freeze(python_bot(str(source), True), self.folder.shelf)
        self.bots[bot.id], self._games_compared[bot.id] = bot, _GAMES_OF_ISMCTS
        self.models.setdefault(bot.id, NamedBot("ismcts", bot))
        self.practice.setdefault(bot.id, Practice(seconds_a_game=pace))
        if sitting := self.folder.sitting(bot):
            self.sittings[bot.id] = sitting

    def games_to_play(self) -> dict[str, int]:
        """Returns the least that each bot has yet to play. A student's band may then call for more."""
        least = {key: self._least_rounds(key) * self.exam.games_a_round for key in self.bots}
        return {
            key: games
            for key, games in least.items()
            if not self.practice[key].error
            and not (key in self.sittings and len(self.sittings[key].points) >= games)
        }

    def sit(self, workers: Workers, on_played: Callable[[str, int], None]) -> None:
        """Raises OpponentFailed or InvalidInput."""
        others = [key for key in self.games_to_play() if key in self._references or key not in self._students]
        rules = {key: BandRule([], [self._least_rounds(key)], self.exam.games_a_round) for key in others}
        self._sit(workers, rules, on_played)
        for key, (name, _) in self._references.items():
            for fault in self.sittings[key].kinds_of_fault:
                raise InvalidInput(f"{name} can't set a mark: in game {fault.game:,}, it {fault.what}")
        rule = self.rule
        unfinished = (
            key
            for key in self._students
            if not self.practice[key].error and not (key in self.sittings and self._is_enough(key, rule))
        )
        self._sit(workers, dict.fromkeys(unfinished, rule), on_played)

    def scores(self, key: str) -> Scores:
        return self.exam.round_scores(self.sittings[key].points)

    def _sit(
        self, workers: Workers, rules: dict[str, BandRule], on_played: Callable[[str, int], None]
    ) -> None:
        jobs = {}
        for key in sorted(
            rules, key=lambda key: -self.practice[key].seconds_a_game
        ):  # so that all end together
            self.folder.forget_sitting(bot := self.bots[key])
            file = self.folder.games_file(bot)
            jobs[key] = partial(sit, self.folder.shelf, self.exam, bot, self.practice[key], rules[key], file)
        sitting: Sitting
        for key, sitting in workers.do(jobs, on_played):
            self.folder.save_sitting(self.bots[key], sitting)
            self.sittings[key] = sitting
            on_played(key, len(sitting.points))

    def _is_enough(self, key: str, rule: BandRule) -> bool:
        return rule.is_enough(self.scores(key))

    def _least_rounds(self, key: str) -> int:
        looks = self.exam.looks
        if key in self._references:
            return looks[-1]
        return (
            looks[0]
            if key in self._students
            else min(looks[0], -(-self._games_compared.get(key, GAMES_COMPARED) // self.exam.games_a_round))
        )

    def _mark(self, band: Band) -> Scores | float:
        return self.scores(band.mark.bot.id) if isinstance(band.mark, NamedBot) else band.mark
