"""Rated games and leaderboards."""

from collections.abc import Iterator
from typing import cast

from mookao_sdk.routes.base import Routes, segment
from mookao_sdk.types import Hand, Leader


class RatingRoutes(Routes):
    def find_game(self, ruleset: str, table_size: int = 2, *, idempotency_key: str | None = None) -> Hand:
        """Takes a seat in one more rated game, which starts when its table is full."""
        wanted = {"ruleset": ruleset, "table_size": table_size}
        return cast(Hand, self._create("/v1/matchmaking", wanted, idempotency_key))

    def get_leaderboard(self, ruleset: str, *, page_size: int | None = None) -> Iterator[Leader]:
        """Best first."""
        return self._items(f"/v1/leaderboards/{segment(ruleset)}", limit=page_size)
