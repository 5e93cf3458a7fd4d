"""What a tournament's roster and a club's share: the upload, and new players' tokens."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from mookao_sdk.routes.base import once
from mookao_sdk.routes.players import PlayerRoutes
from mookao_sdk.types import AddedMember, ApiWarning, Entered, LeftOut

T = TypeVar("T")


class RosterItems(list[T]):
    """Those whom a roster added, with the rows that added nobody, and the server's warnings."""

    def __init__(self, answer: Mapping[str, Any]) -> None:
        super().__init__(answer["items"])
        self.left_out: list[LeftOut] = answer["left_out"]
        self.warnings: list[ApiWarning] = answer["warnings"]
        self.other_columns: dict[str, str] = answer.get("other_columns", {})  # only a dry run has them


class RosterRoutes(PlayerRoutes):
    def _upload(
        self, path: str, sheet: bytes, query: Mapping[str, Any], dry_run: bool, key: str | None
    ) -> RosterItems[Any]:
        if not isinstance(sheet, bytes):
            raise TypeError('A roster is the bytes of a file: Path("roster.xlsx").read_bytes().')
        answer = self._request(
            "POST",
            f"{path}/roster",
            sheet,
            query={**query, "dry_run": dry_run or None},
            headers=None if dry_run else once(key),
        )
        return RosterItems(answer)

    def _recover_tokens(self, added: Iterable[Entered | AddedMember], page: str) -> None:
        """Replaces each new player's token that was lost on the way: the server shows a token only once."""
        for one in added:
            if one["is_new_player"] and one["token"] is None and one["player_id"]:
                one["token"] = token = self.replace_token(one["player_id"])["token"]
                one["join_link"] = f"{self.url}/?{page}#token={token}"
