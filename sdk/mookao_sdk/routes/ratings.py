"""Rated games and leaderboards."""

from collections.abc import Iterator
from typing import cast

from mookao_sdk.routes.base import Routes, segment
from mookao_sdk.routes.games import game_path
from mookao_sdk.types import Hand, Leader, RatingChange


class RatingRoutes(Routes):
    def find_game(
        self,
        ruleset: str | None = None,
        table_size: int | None = None,
        *,
        pool_id: str | None = None,
        club_id: str | None = None,
        another: bool | None = None,
        while_present: bool = False,
        idempotency_key: str | None = None,
    ) -> Hand:
        """Takes a seat in a rated game, which starts when its table is full: by default, with 2 players.

        Name a pool, or else a ruleset, for its public pool or with `club_id` a club's. With a `pool_id`, you
        get the seat that you have there already, unless you ask for `another`. With `while_present` the seat
        is given up once you have had no request open for half a minute.
        """
        wanted = {
            "ruleset": ruleset,
            "table_size": 2 if table_size is None and pool_id is None else table_size,
            "pool_id": pool_id,
            "another": another,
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
