"""Hosting a tournament, entering one, and reading its results."""

from collections.abc import Iterator
from typing import Literal, Unpack, cast, overload

from mookao_sdk.routes.base import once, segment
from mookao_sdk.routes.players import PlayerRoutes
from mookao_sdk.types import (
    Archive,
    Entered,
    Entrant,
    RosterName,
    Round,
    Standing,
    Tournament,
    TournamentOptions,
    Void,
)


class TournamentRoutes(PlayerRoutes):
    def create_tournament(
        self,
        name: str,
        ruleset: str,
        table_size: int,
        *,
        idempotency_key: str | None = None,
        **options: Unpack[TournamentOptions],
    ) -> Tournament:
        """You are its organiser. Give `rounds`, unless the `format` is "knockout"."""
        new = {"name": name, "ruleset": ruleset, "table_size": table_size, **options}
        return cast(Tournament, self._create("/v1/tournaments", new, idempotency_key))

    def list_tournaments(
        self,
        *,
        status: str | None = None,
        ruleset: str | None = None,
        mine: bool = False,
        player_id: str | None = None,
        page_size: int | None = None,
    ) -> Iterator[Tournament]:
        """Listed tournaments; or with `mine`, those that you organise or have entered; or one player's."""
        return self._items(
            "/v1/tournaments", status=status, ruleset=ruleset, mine=mine, player_id=player_id, limit=page_size
        )

    def get_tournament(self, tournament_id: str) -> Tournament:
        return cast(Tournament, self._request("GET", _path(tournament_id)))

    def update_tournament(self, tournament_id: str, *, listed: bool | None = None) -> Tournament:
        """`listed=False` takes it off the public list, for good."""
        return cast(Tournament, self._request("PATCH", _path(tournament_id), {"listed": listed}))

    def cancel_tournament(self, tournament_id: str) -> None:
        self._request("DELETE", _path(tournament_id))

    def start_tournament(self, tournament_id: str) -> Tournament:
        return cast(Tournament, self._create(f"{_path(tournament_id)}/start", {}))

    def pause_tournament(self, tournament_id: str) -> Tournament:
        """No new game starts; those under way go on."""
        return cast(Tournament, self._request("POST", f"{_path(tournament_id)}/pause"))

    def resume_tournament(self, tournament_id: str) -> Tournament:
        return cast(Tournament, self._create(f"{_path(tournament_id)}/resume", {}))

    def void_game(self, tournament_id: str, game_id: str, reason: str, *, replay: bool = False) -> Void:
        """The game no longer counts. With `replay`, its table plays another."""
        path = f"{_path(tournament_id)}/games/{segment(game_id)}/void"
        return cast(Void, self._create(path, {"reason": reason, "replay": replay}))

    def add_entrant(
        self,
        tournament_id: str,
        *,
        name: str | None = None,
        bot: str | None = None,
        kind: str | None = None,
        idempotency_key: str | None = None,
    ) -> Entered:
        """Enters you. Its organiser may enter a house `bot` instead, or a new player with that `name`."""
        new = {"name": name, "bot": bot, "kind": kind}
        entered: Entered = self._create(f"{_path(tournament_id)}/entrants", new, idempotency_key)
        is_new_player = name is not None and bot is None
        return self._with_token(tournament_id, entered) if is_new_player and not idempotency_key else entered

    @overload
    def upload_roster(
        self,
        tournament_id: str,
        sheet: bytes,
        *,
        column: str | None = None,
        kind: str | None = None,
        dry_run: Literal[False] = False,
        idempotency_key: str | None = None,
    ) -> list[Entered]: ...

    @overload
    def upload_roster(
        self, tournament_id: str, sheet: bytes, *, column: str | None = None, dry_run: Literal[True]
    ) -> list[RosterName]: ...

    def upload_roster(
        self,
        tournament_id: str,
        sheet: bytes,
        *,
        column: str | None = None,
        kind: str | None = None,
        dry_run: bool = False,
        idempotency_key: str | None = None,
    ) -> list[Entered] | list[RosterName]:
        """Enters everyone on a CSV, TSV or xlsx file, or nobody. A `dry_run` only reads the names."""
        if not isinstance(sheet, bytes):
            raise TypeError('A roster is the bytes of a file: Path("roster.xlsx").read_bytes().')
        items: list[Entered] = self._request(
            "POST",
            f"{_path(tournament_id)}/roster",
            sheet,
            query={"column": column, "kind": kind, "dry_run": dry_run or None},
            headers=None if dry_run else once(idempotency_key),
        )["items"]
        if dry_run or idempotency_key:
            return items
        return [self._with_token(tournament_id, entered) for entered in items]

    def list_entrants(self, tournament_id: str, *, page_size: int | None = None) -> Iterator[Entrant]:
        return self._items(f"{_path(tournament_id)}/entrants", limit=page_size)

    def withdraw_entrant(self, tournament_id: str, entrant_id: str = "me") -> None:
        self._request("DELETE", f"{_path(tournament_id)}/entrants/{segment(entrant_id)}")

    def list_rounds(self, tournament_id: str, *, page_size: int | None = None) -> Iterator[Round]:
        return self._items(f"{_path(tournament_id)}/rounds", limit=page_size)

    def list_standings(self, tournament_id: str, *, page_size: int | None = None) -> Iterator[Standing]:
        """Best first."""
        return self._items(f"{_path(tournament_id)}/standings", limit=page_size)

    def get_standings_csv(self, tournament_id: str, *, delimiter: str | None = None) -> bytes:
        """A file for Excel. `delimiter` is "comma", or for a Polish Excel "semicolon"."""
        path, query = f"{_path(tournament_id)}/standings", {"format": "csv", "delimiter": delimiter}
        return cast(str, self._request("GET", path, query=query, headers={"Accept": "text/csv"})).encode()

    def get_archive(self, tournament_id: str) -> Archive:
        """The whole of a tournament that is over. Saved as JSON, it is what `mookao verify` checks."""
        return cast(Archive, self._request("GET", f"{_path(tournament_id)}/archive"))

    def _with_token(self, tournament_id: str, entered: Entered) -> Entered:
        """If the one answer that held a new player's token was lost, the token is replaced."""
        if entered["token"] is None and entered["player_id"]:
            entered["token"] = token = self.replace_token(entered["player_id"])["token"]
            entered["join_link"] = f"{self.url}/?tournament={tournament_id}#token={token}"
        return entered


def _path(tournament_id: str) -> str:
    return f"/v1/tournaments/{segment(tournament_id)}"
