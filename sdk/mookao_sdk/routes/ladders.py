"""Ladders: a club's standing competitions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack, cast

from mookao_sdk.routes.base import Routes, segment
from mookao_sdk.types import CrosstableRow, Ladder, LadderLimits, LadderStanding, Version


class LadderRoutes(Routes):
    def create_ladder(
        self,
        club_id: str,
        name: str,
        ruleset: str,
        table_size: int = 2,
        *,
        rules: Mapping[str, Any] | None = None,
        turn_seconds: float | None = None,
        game_seconds: float | None = None,
        house_bots: Sequence[str] | None = None,
        idempotency_key: str | None = None,
        **limits: Unpack[LadderLimits],
    ) -> Ladder:
        new = {"club_id": club_id, "name": name, "ruleset": ruleset, "table_size": table_size}
        clock = {"turn_seconds": turn_seconds, "game_seconds": game_seconds}
        more = {"rules": rules, "house_bots": house_bots, **clock}
        return cast(Ladder, self._create("/v1/ladders", {**new, **more, **limits}, idempotency_key))

    def list_ladders(self, club_id: str, *, page_size: int | None = None) -> Iterator[Ladder]:
        return self._items("/v1/ladders", club_id=club_id, limit=page_size)

    def get_ladder(self, ladder_id: str) -> Ladder:
        return cast(Ladder, self._request("GET", _path(ladder_id)))

    def update_ladder(
        self,
        ladder_id: str,
        *,
        name: str | None = None,
        status: str | None = None,
        **limits: Unpack[LadderLimits],
    ) -> Ladder:
        """`status` is "running", "paused" or "finished"."""
        return cast(
            Ladder, self._request("PATCH", _path(ladder_id), {"name": name, "status": status, **limits})
        )

    def delete_ladder(self, ladder_id: str) -> None:
        """Deletes the ladder, with its games and ratings."""
        self._request("DELETE", _path(ladder_id), done_if=(404,))

    def enter_ladder(
        self, ladder_id: str, version: str | None = None, *, submission_id: str | None = None
    ) -> Version:
        """Enters you, or starts your next version. You are then seated while `run_bot` is running.

        With `submission_id`, its author or an admin puts a bot that was handed in back on the ladder.
        """
        new = {"version": version, "submission_id": submission_id}
        return cast(Version, self._request("POST", f"{_path(ladder_id)}/entrants", new))

    def leave_ladder(self, ladder_id: str, player_id: str = "me") -> None:
        self._request("DELETE", f"{_path(ladder_id)}/entrants/{segment(player_id)}")

    def list_versions(
        self, ladder_id: str, player_id: str = "me", *, page_size: int | None = None
    ) -> Iterator[Version]:
        return self._items(f"{_path(ladder_id)}/entrants/{segment(player_id)}/versions", limit=page_size)

    def list_ladder_standings(
        self, ladder_id: str, *, page_size: int | None = None
    ) -> Iterator[LadderStanding]:
        return self._items(f"{_path(ladder_id)}/standings", limit=page_size)

    def get_ladder_standings_csv(self, ladder_id: str, *, delimiter: str | None = None) -> bytes:
        """Returns the standings as a file for Excel. `delimiter` is as in `get_standings_csv`."""
        query, headers = {"format": "csv", "delimiter": delimiter}, {"Accept": "text/csv"}
        text: str = self._request("GET", f"{_path(ladder_id)}/standings", query=query, headers=headers)
        return text.encode()

    def list_crosstable(self, ladder_id: str, *, page_size: int | None = None) -> Iterator[CrosstableRow]:
        return self._items(f"{_path(ladder_id)}/crosstable", limit=page_size)


def _path(ladder_id: str) -> str:
    return f"/v1/ladders/{segment(ladder_id)}"
