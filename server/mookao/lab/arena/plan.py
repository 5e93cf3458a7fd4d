"""Which games a run of the arena plays."""

import json
from typing import Any

from msgspec import Struct

from mookao.rules.errors import InvalidInput
from mookao.rules.game import Game, new_game
from mookao_sdk.bots.bot_process import LOAD_SECONDS


class Plan(Struct, frozen=True):
    """Each deal is played once in every rotation of the seats. Deals count from 0, and games from 1."""

    bots: tuple[str, ...]
    ruleset: str
    seed: str
    deals: int
    rules: dict[str, Any] = {}
    turn_seconds: float = 10.0
    game_seconds: float | None = None
    load_seconds: float = LOAD_SECONDS
    records: str | None = None  # the folder to save them in
    only_game: int | None = None

    def check(self) -> None:
        """Raise InvalidInput unless these games can be played."""
        try:
            json.dumps([self.bots, self.seed, self.rules, self.records], ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise InvalidInput("Names, paths, rules and the seed must be valid UTF-8.") from None
        self.new_game(1, 0)

    def games_of(self, deal: int) -> range:
        if self.only_game:
            return range(self.only_game, self.only_game + 1)
        return range(deal * len(self.bots) + 1, (deal + 1) * len(self.bots) + 1)

    def seating(self, number: int) -> list[int]:
        """Which of the bots has each seat in that game."""
        return [(seat - number + 1) % len(self.bots) for seat in range(len(self.bots))]

    def new_game(self, number: int, now: int) -> Game:
        seats = len(self.bots)
        return new_game(
            f"arena-{number}",
            self.ruleset,
            seats,
            f"{self.seed}/{(number - 1) // seats + 1}",
            now,
            rules=self.rules,
            fixed_deal=True,
            turn_ms=round(self.turn_seconds * 1000),
        )
