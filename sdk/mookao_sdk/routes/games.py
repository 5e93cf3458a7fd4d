"""Games and their seats."""

from collections.abc import Iterator, Sequence
from typing import Any, Unpack, cast, overload

from mookao_sdk.routes.base import Routes, once, segment
from mookao_sdk.types import Game, GameSettings, Hand, Record


class GameRoutes(Routes):
    def create_game(
        self,
        ruleset: str,
        seats: Sequence[str],
        *,
        idempotency_key: str | None = None,
        **settings: Unpack[GameSettings],
    ) -> Game:
        """A seat is "me", "open", "bot:<name>" or "player:<id>". The game starts when all are taken."""
        new = {"ruleset": ruleset, "seats": seats, **settings}
        return cast(Game, self._create("/v1/games", new, idempotency_key))

    def list_games(
        self,
        *,
        status: str | None = None,
        ruleset: str | None = None,
        mine: bool = False,
        player_id: str | None = None,
        managed: bool = False,
        club_id: str | None = None,
        challenges: bool = False,
        page_size: int | None = None,
    ) -> Iterator[Game]:
        """Lists public games; or the caller's own, one player's, all its managed players', or a club's.

        `challenges` are those that keep a seat for the caller, or those players, and wait for it to be taken.
        """
        whose: dict[str, Any] = {
            "mine": mine,
            "player_id": player_id,
            "managed": managed,
            "challenges": challenges,
        }
        return self._items(
            "/v1/games", status=status, ruleset=ruleset, club_id=club_id, limit=page_size, **whose
        )

    def get_game(self, game_id: str) -> Game:
        return cast(Game, self._request("GET", game_path(game_id)))

    def update_game(self, game_id: str, *, listed: bool | None = None) -> Game:
        """`listed=False` takes it off the public list, for good."""
        return cast(Game, self._request("PATCH", game_path(game_id), {"listed": listed}))

    def abort_game(self, game_id: str) -> None:
        self._request("DELETE", game_path(game_id))

    def get_record(self, game_id: str) -> Record:
        """Returns everything about a game that is over, with every card shown."""
        return cast(Record, self._request("GET", f"{game_path(game_id)}/record"))

    @overload
    def join_game(self, game_id: str, *, join_code: str | None = None, moo_ms: int | None = None) -> Hand: ...

    @overload
    def join_game(self, game_id: str, *, bot: str, idempotency_key: str | None = None) -> Game: ...

    def join_game(
        self,
        game_id: str,
        *,
        join_code: str | None = None,
        moo_ms: int | None = None,
        bot: str | None = None,
        idempotency_key: str | None = None,
    ) -> Hand | Game:
        """Takes the first open seat. With `bot`, the game's creator gives it to that house bot."""
        new = {"join_code": join_code, "moo_ms": moo_ms, "bot": bot}
        # A player who joins twice has one seat, so only a bot's needs the key, which costs two writes.
        headers = once(idempotency_key) if bot or idempotency_key else None
        return cast(Hand | Game, self._request("POST", f"{game_path(game_id)}/seats", new, headers=headers))

    def leave_game(self, game_id: str, seat: int | str = "me") -> None:
        """Gives up a seat before the start. The creator may free a house bot's, or release a kept one."""
        if seat == "me":  # sent twice, "me" could free two seats
            seat = self.get_hand(game_id)["seat"]
        self._request("DELETE", f"{game_path(game_id)}/seats/{segment(seat)}", done_if=(403,))

    def decline_game(self, game_id: str) -> Game:
        """Says no to a challenge, yours or a managed player's. The game is aborted."""
        return cast(Game, self._request("POST", f"{game_path(game_id)}/decline"))

    def get_hand(self, game_id: str, seat: int | str = "me", *, wait: float = 0) -> Hand:
        """Waits up to `wait` seconds (25 at most) for the seat's turn, or the game's end."""
        path = f"{game_path(game_id)}/hands/{segment(seat)}"
        return cast(Hand, self._request("GET", path, query={"wait": wait or None}, wait=wait))

    def rematch(self, game_id: str, *, moo_ms: int | None = None) -> Hand:
        """Takes the same seat in the next game, which starts once every player has asked for it."""
        return cast(Hand, self._create(f"{game_path(game_id)}/rematch", {"moo_ms": moo_ms}))


def game_path(game_id: str) -> str:
    return f"/v1/games/{segment(game_id)}"
