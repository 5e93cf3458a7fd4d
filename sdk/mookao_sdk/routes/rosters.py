"""What a tournament's roster and a club's share: the upload, and new players' tokens."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from mookao_sdk.routes.base import once
from mookao_sdk.routes.players import PlayerRoutes
from mookao_sdk.types import AddedMember, ApiWarning, Entered, LeftOut

T = TypeVar("T")


class RosterItems(list[T]):
    """Those whom a roster added, with the rows that added nobody, and the server's warnings."""

    def __init__(
        self, items: Iterable[T] = (), left_out: Iterable[LeftOut] = (), warnings: Iterable[ApiWarning] = ()
    ) -> None:
        super().__init__(items)
        self.left_out, self.warnings = list(left_out), list(warnings)


class RosterRoutes(PlayerRoutes):
    def _upload(
        self,
        path: str,
        sheet: bytes,
        query: Mapping[str, Any],
        dry_run: bool,
        key: str | None,
        on_repeat: Callable[[], object] | None = None,
    ) -> RosterItems[Any]:
        if not isinstance(sheet, bytes):
            raise TypeError('A roster is the bytes of a file: Path("roster.xlsx").read_bytes().')
        answer = self._request(
            "POST",
            f"{path}/roster",
            sheet,
            query={**query, "dry_run": dry_run or None},
            headers=None if dry_run else once(key),
            on_repeat=on_repeat,
        )
        return RosterItems(answer["items"], answer.get("left_out", ()), answer.get("warnings", ()))

    def _recover_tokens(self, made: Iterable[Entered | AddedMember], page: str) -> None:
        """Only for players that this very request made: the one answer that held a token may be lost."""
        for one in made:
            if one["token"] is None and one["player_id"]:
                one["token"] = token = self.replace_token(one["player_id"])["token"]
                one["join_link"] = f"{self.url}/?{page}#token={token}"
