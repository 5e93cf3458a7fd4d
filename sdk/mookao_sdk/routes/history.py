"""Games that have ended. A server with no database raises ServerError, with the code `needs_database`."""

import json
from collections.abc import Iterator
from typing import Unpack

from mookao_sdk.errors import Unreachable
from mookao_sdk.routes.base import Routes, segment
from mookao_sdk.types import Game, HistoryFilters, Record, Stats, StatsFilters
from mookao_sdk.wire import JSON_LINES


class HistoryRoutes(Routes):
    def list_history(
        self, *, page_size: int | None = None, **filters: Unpack[HistoryFilters]
    ) -> Iterator[Game]:
        """Lists ended games, latest first. With no filters they are your own, or for the operator all."""
        return self._items("/v1/history", limit=page_size, **filters)

    def export_history(self, **filters: Unpack[HistoryFilters]) -> Iterator[Record]:
        """Yields the games' records, oldest first, as they arrive. Raises Unreachable if that breaks off."""
        return map(json.loads, self.download_history(**filters))

    def download_history(self, **filters: Unpack[HistoryFilters]) -> Iterator[bytes]:
        """Yields what `export_history` does, but unparsed: each record is one line of a .ndjson file."""
        headers = {"Accept": JSON_LINES}
        return self._lines(
            self._request("GET", "/v1/history/export", query=filters, headers=headers, stream=True)
        )

    def list_player_stats(self, player_id: str = "me", **filters: Unpack[StatsFilters]) -> Iterator[Stats]:
        """Lists a player's figures for each ruleset in which it has finished a game."""
        return self._items(f"/v1/players/{segment(player_id)}/stats", **filters)

    def _lines(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        unfinished = bytearray()
        for chunk in chunks:
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                yield b"".join((unfinished, end, b"\n"))
                unfinished.clear()
            unfinished += rest
        if unfinished:
            error = Unreachable("The export broke off before its end.", reason="broke_off")
            error.url = self.url
            raise error
