"""How a league is played."""

from dataclasses import dataclass

from mookao.json_values import Json
from mookao.rules.game import Game, new_game


@dataclass(frozen=True)
class LeaguePlan:
    ruleset: str
    rules: Json
    table_size: int
    rounds: int  # in each, a bot plays a game in every seat
    seed: str
    jobs: int
    turn_seconds: float
    game_seconds: float | None = None

    def new_game(self, number: int, now: int) -> Game:
        """Games count from 1, and each has a deal of its own. Raises InvalidInput."""
        return new_game(
            f"league-{number}",
            self.ruleset,
            self.table_size,
            f"{self.seed}/{number}",
            now,
            rules=self.rules,
            fixed_deal=True,
            first_seat=0,
            turn_ms=round(self.turn_seconds * 1000),
        )
