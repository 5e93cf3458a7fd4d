"""Rated games and leaderboards."""

from collections.abc import Iterator
from typing import cast

from mookao_sdk.routes.base import Routes, segment
from mookao_sdk.routes.games import game_path
from mookao_sdk.types import Hand, Leader, RatingChange


class RatingRoutes(Routes):
    def find_game(
        self,
        ruleset: str,
        table_size: int = 2,
        *,
        club_id: str | None = None,
        while_present: bool = False,
        idempotency_key: str | None = None,
    ) -> Hand:
        """Takes a seat in one more rated game, which starts when its table is full.

        With `club_id` you meet only its members, and are rated on its leaderboard. With `while_present` the
        seat is given up once you have had no request open for half a minute.
        """
        wanted = {
            "ruleset": ruleset,
            "table_size": table_size,
            "club_id": club_id,
            "while_present": while_present,
        }
        return cast(Hand, self._create("/v1/matchmaking", wanted, idempotency_key))

    def get_leaderboard(
        self, ruleset: str, *, club_id: str | None = None, page_size: int | None = None
    ) -> Iterator[Leader]:
        """Lists the public leaderboard, or a club's own, best first."""
        return self._items(f"/v1/leaderboards/{segment(ruleset)}", club_id=club_id, limit=page_size)

    def list_rating_changes(self, game_id: str) -> Iterator[RatingChange]:
        """Lists what a game did to each seat's rating. There are none until it has been rated."""
        return self._items(f"{game_path(game_id)}/ratings")
