"""Hosting a tournament, entering one, and reading its results."""

from collections.abc import Iterator
from typing import Any, Literal, Unpack, cast, overload

from mookao_sdk.routes.base import segment
from mookao_sdk.routes.rosters import RosterItems, RosterRoutes
from mookao_sdk.types import (
    Archive,
    Entered,
    Entrant,
    RosterName,
    RosterReading,
    Round,
    Standing,
    Tournament,
    TournamentOptions,
    Void,
)
from mookao_sdk.types.tournaments import TournamentChanges


class TournamentRoutes(RosterRoutes):
    def create_tournament(
        self,
        name: str | None = None,
        ruleset: str | None = None,
        table_size: int | None = None,
        *,
        idempotency_key: str | None = None,
        **options: Unpack[TournamentOptions],
    ) -> Tournament:
        """Creates a tournament that you organise. Give `rounds`, unless the `format` is "knockout".

        A `copy_of` another needs nothing else: what you don't give is as in that one, but for its time.
        """
        new = {"name": name, "ruleset": ruleset, "table_size": table_size, **options}
        return cast(Tournament, self._create("/v1/tournaments", new, idempotency_key))

    def list_tournaments(
        self,
        *,
        status: str | None = None,
        ruleset: str | None = None,
        mine: bool = False,
        player_id: str | None = None,
        club_id: str | None = None,
        series_id: str | None = None,
        page_size: int | None = None,
    ) -> Iterator[Tournament]:
        """Lists public tournaments, your own, or those of a player, a club or a series."""
        whose: dict[str, Any] = {"mine": mine, "player_id": player_id, "club_id": club_id}
        whose["series_id"] = series_id
        return self._items("/v1/tournaments", status=status, ruleset=ruleset, limit=page_size, **whose)

    def get_tournament(self, tournament_id: str) -> Tournament:
        return cast(Tournament, self._request("GET", _path(tournament_id)))

    def update_tournament(self, tournament_id: str, **changes: Unpack[TournamentChanges]) -> Tournament:
        """Changes any setting until it starts. `listed=False` takes it off the public list at any time."""
        return cast(Tournament, self._request("PATCH", _path(tournament_id), changes))

    def cancel_tournament(self, tournament_id: str, *, keep_repeating: bool = False) -> None:
        """Cancelling the one of a series that hasn't started ends the series, unless `keep_repeating`."""
        self._request("DELETE", _path(tournament_id), query={"keep_repeating": keep_repeating or None})

    def start_tournament(self, tournament_id: str) -> Tournament:
        return cast(Tournament, self._create(f"{_path(tournament_id)}/start", {}))

    def pause_tournament(self, tournament_id: str, *, stop_clocks: bool = False) -> Tournament:
        """No new game starts; those under way go on. With `stop_clocks`, none of their turns times out."""
        how = {"stop_clocks": stop_clocks}
        return cast(Tournament, self._request("POST", f"{_path(tournament_id)}/pause", how))

    def resume_tournament(self, tournament_id: str) -> Tournament:
        return cast(Tournament, self._create(f"{_path(tournament_id)}/resume", {}))

    def void_game(
        self, tournament_id: str, game_id: str, reason: str, *, replay: bool = False, draw_lots: bool = False
    ) -> Void:
        """Takes a game out of the standings. With `replay`, its table plays another.

        A void that leaves a knockout's table undecided needs `replay` or `draw_lots`.
        """
        path = f"{_path(tournament_id)}/games/{segment(game_id)}/void"
        return cast(Void, self._create(path, {"reason": reason, "replay": replay, "draw_lots": draw_lots}))

    @overload
    def add_entrant(
        self,
        tournament_id: str,
        *,
        name: str | None = None,
        bot: str | None = None,
        kind: str | None = None,
        external_id: str | None = None,
        player_id: str | None = None,
        recoverable: bool | None = None,
        all_members: Literal[False] = False,
        idempotency_key: str | None = None,
    ) -> Entered: ...

    @overload
    def add_entrant(
        self, tournament_id: str, *, all_members: Literal[True], idempotency_key: str | None = None
    ) -> list[Entrant]: ...

    def add_entrant(
        self,
        tournament_id: str,
        *,
        name: str | None = None,
        bot: str | None = None,
        kind: str | None = None,
        external_id: str | None = None,
        player_id: str | None = None,
        recoverable: bool | None = None,
        all_members: bool = False,
        idempotency_key: str | None = None,
    ) -> Entered | list[Entrant]:
        """Enters you. After the start, an entrant plays from the next round.

        If you enter as `recoverable`, its organiser may replace your token until it ends.

        Its organiser may instead enter a house `bot`, a new player with that `name`, or by `player_id` its
        own managed player or a member. In a club, `name` enters the member of that name if there is one, and
        `all_members` returns those that it entered.
        """
        new = {"name": name, "bot": bot, "kind": kind, "external_id": external_id, "player_id": player_id}
        answer = self._create(
            f"{_path(tournament_id)}/entrants",
            new | {"all_members": all_members or None, "recoverable": recoverable},
            idempotency_key,
        )
        if all_members:
            return cast(list[Entrant], answer["items"])
        if name is not None and bot is None and not idempotency_key:
            self._recover_tokens([answer], f"tournament={tournament_id}")
        return cast(Entered, answer)

    @overload
    def upload_roster(
        self,
        tournament_id: str,
        sheet: bytes,
        *,
        kind: str | None = None,
        dry_run: Literal[False] = False,
        idempotency_key: str | None = None,
        **reading: Unpack[RosterReading],
    ) -> RosterItems[Entered]: ...

    @overload
    def upload_roster(
        self,
        tournament_id: str,
        sheet: bytes,
        *,
        dry_run: Literal[True],
        **reading: Unpack[RosterReading],
    ) -> RosterItems[RosterName]: ...

    def upload_roster(
        self,
        tournament_id: str,
        sheet: bytes,
        *,
        kind: str | None = None,
        dry_run: bool = False,
        idempotency_key: str | None = None,
        **reading: Unpack[RosterReading],
    ) -> RosterItems[Entered] | RosterItems[RosterName]:
        """Enters everyone on a CSV, TSV, xlsx, xls or ods file, or nobody. A `dry_run` only reads the names.

        The list also has `left_out` and `warnings`. In a club, one who was a member already has no `token`.
        """
        entered = self._upload(
            _path(tournament_id), sheet, {**reading, "kind": kind}, dry_run, idempotency_key
        )
        if not (dry_run or idempotency_key):
            self._recover_tokens(entered, f"tournament={tournament_id}")
        return entered

    def list_entrants(self, tournament_id: str, *, page_size: int | None = None) -> Iterator[Entrant]:
        return self._items(f"{_path(tournament_id)}/entrants", limit=page_size)

    def check_in_entrant(self, tournament_id: str, entrant_id: str = "me") -> Entrant:
        """Says that an entrant is there. A `no_show` comes late this way, if the tournament allows that."""
        return cast(Entrant, self._create(f"{_entrant_path(tournament_id, entrant_id)}/check-in", {}))

    def withdraw_entrant(self, tournament_id: str, entrant_id: str = "me") -> None:
        self._request("DELETE", _entrant_path(tournament_id, entrant_id))

    def reinstate_entrant(self, tournament_id: str, entrant_id: str) -> Entrant:
        """Lets an entrant who was dropped or withdrawn play again from the next round."""
        return cast(Entrant, self._create(f"{_entrant_path(tournament_id, entrant_id)}/reinstate", {}))

    def update_entrant(self, tournament_id: str, entrant_id: str, *, name: str) -> Entrant:
        """Renames an entrant in this tournament alone."""
        return cast(Entrant, self._request("PATCH", _entrant_path(tournament_id, entrant_id), {"name": name}))

    def list_rounds(self, tournament_id: str, *, page_size: int | None = None) -> Iterator[Round]:
        return self._items(f"{_path(tournament_id)}/rounds", limit=page_size)

    def list_standings(self, tournament_id: str, *, page_size: int | None = None) -> Iterator[Standing]:
        """Lists the standings, best first."""
        return self._items(f"{_path(tournament_id)}/standings", limit=page_size)

    def get_standings_csv(self, tournament_id: str, *, delimiter: str | None = None) -> bytes:
        """Returns a file for Excel. `delimiter` is "comma", or for a Polish Excel "semicolon"."""
        path, query = f"{_path(tournament_id)}/standings", {"format": "csv", "delimiter": delimiter}
        return cast(str, self._request("GET", path, query=query, headers={"Accept": "text/csv"})).encode()

    def get_archive(self, tournament_id: str) -> Archive:
        """Returns all of a tournament that is over. Saved as JSON, it is what `mookao verify` checks."""
        return cast(Archive, self._request("GET", f"{_path(tournament_id)}/archive"))

    def download_archive(self, tournament_id: str) -> Iterator[bytes]:
        """Yields the archive's file in pieces, so that a large one never has to fit in memory."""
        return cast(Iterator[bytes], self._request("GET", f"{_path(tournament_id)}/archive", stream=True))


def _path(tournament_id: str) -> str:
    return f"/v1/tournaments/{segment(tournament_id)}"


def _entrant_path(tournament_id: str, entrant_id: str) -> str:
    return f"{_path(tournament_id)}/entrants/{segment(entrant_id)}"
