"""Pools: standing queues for rated games, each with its own leaderboard. `find_game` queues in one."""

from collections.abc import Iterator
from typing import Unpack, cast

from mookao_sdk.routes.base import Routes, segment
from mookao_sdk.types import Leader, Pool, PoolSettings, PoolStanding


class PoolRoutes(Routes):
    def create_pool(
        self,
        name: str,
        ruleset: str,
        *,
        club_id: str | None = None,
        idempotency_key: str | None = None,
        **settings: Unpack[PoolSettings],
    ) -> Pool:
        """A club's admins make its pools, and the operator the public ones. A season has `ends_at`."""
        new = {"name": name, "ruleset": ruleset, "club_id": club_id, **settings}
        return cast(Pool, self._create("/v1/pools", new, idempotency_key))

    def list_pools(
        self, *, club_id: str | None = None, status: str | None = None, page_size: int | None = None
    ) -> Iterator[Pool]:
        """Lists the public pools, or a club's, newest first."""
        return self._items("/v1/pools", club_id=club_id, status=status, limit=page_size)

    def get_pool(self, pool_id: str) -> Pool:
        return cast(Pool, self._request("GET", _path(pool_id)))

    def update_pool(self, pool_id: str, *, name: str | None = None, **settings: Unpack[PoolSettings]) -> Pool:
        """`ends_at="now"` ends its season at once."""
        return cast(Pool, self._request("PATCH", _path(pool_id), {"name": name, **settings}))

    def delete_pool(self, pool_id: str) -> None:
        """Deletes the pool, with its ratings."""
        self._request("DELETE", _path(pool_id), done_if=(404,))

    def get_pool_leaderboard(self, pool_id: str, *, page_size: int | None = None) -> Iterator[Leader]:
        """Lists its rated players, best first. `get_pool` says whether that is `final`."""
        return self._items(f"{_path(pool_id)}/leaderboard", limit=page_size)

    def get_pool_standing(self, pool_id: str, player_id: str = "me") -> PoolStanding:
        """Gets a player's rank, and its rating over time. One who has no rating there is not found."""
        return cast(PoolStanding, self._request("GET", f"{_path(pool_id)}/leaderboard/{segment(player_id)}"))


def _path(pool_id: str) -> str:
    return f"/v1/pools/{segment(pool_id)}"
