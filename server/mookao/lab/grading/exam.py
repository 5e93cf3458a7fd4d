"""What is the same for every student: the deals, the seats, the opponents and the clock."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from mookao.competition.bands import Scores, looks
from mookao.competition.scoring import game_points
from mookao.json_values import Json
from mookao.lab.grading.frozen import FrozenBot
from mookao.rules.dice import derive
from mookao.rules.game import Game, new_game


class Exam(Struct, frozen=True):
    """Games count from 1. In each round, a student has each seat once against each opponent."""

    seed: str
    ruleset: str
    rules: Json  # every option
    table_size: int
    against: tuple[FrozenBot, ...]
    games: int  # whole rounds, as are `max_games`
    max_games: int
    turn_seconds: float
    game_seconds: float | None
    load_seconds: float
    memory: int

    @property
    def games_a_round(self) -> int:
        return self.table_size * len(self.against)

    @property
    def looks(self) -> list[int]:
        return looks(self.games // self.games_a_round, self.max_games // self.games_a_round)

    @property
    def most_points(self) -> int:
        """In one game: 2 for each seat beaten, and 1 for each tied."""
        return 2 * (self.table_size - 1)

    def seat_in(self, number: int) -> int:
        return (number - 1) % self.table_size

    def opponent_in(self, number: int) -> int:
        """Which of `against` has all the other seats."""
        return (number - 1) // self.table_size % len(self.against)

    def names_in(self, number: int) -> list[str]:
        """With no real names, equal bots get equal Hands."""
        return ["student" if seat == self.seat_in(number) else "opponent" for seat in range(self.table_size)]

    def new_game(self, number: int, now: int) -> Game:
        """Its seed is derived one way, so nobody who learns it can work out another deal."""
        return new_game(
            f"exam-{number}",
            self.ruleset,
            self.table_size,
            derive(self.seed, f"deal:{number}").hex(),
            now,
            rules=self.rules,
            fixed_deal=True,
            first_seat=0,
            turn_ms=round(self.turn_seconds * 1000),
        )

    def points_in(self, number: int, places: Sequence[int]) -> int:
        return game_points(tuple(places))[self.seat_in(number)]

    def score(self, points: Sequence[int]) -> float:
        """From the points of each game. With no games it is 0."""
        return sum(points) / (self.most_points * max(1, len(points)))

    def round_scores(self, points: Sequence[int]) -> Scores:
        scores: Scores = np.reshape(points, (-1, self.games_a_round)).mean(axis=1) / self.most_points
        return scores
