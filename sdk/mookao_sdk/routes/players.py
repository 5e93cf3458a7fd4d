"""Players and their tokens."""

from collections.abc import Iterator
from typing import cast

from mookao_sdk.errors import Forbidden, NotFound, Unauthorized
from mookao_sdk.routes.base import Routes, once, segment
from mookao_sdk.types import Player, PlayerWithToken, PlayToken

_TOKEN_LOST = (
    "The token was replaced, but the answer with the new one was lost on the way. "
    "The player's owner, organiser or club, or the operator, can replace it again."
)


class PlayerRoutes(Routes):
    def create_player(
        self, name: str, *, kind: str | None = None, managed: bool = False, idempotency_key: str | None = None
    ) -> PlayerWithToken:
        """Makes a player; with `managed`, one that you own and can `act_as`. See also `Client.register`."""
        new = {"name": name, "kind": kind, "managed": managed}
        player: PlayerWithToken = self._create("/v1/players", new, idempotency_key)
        if player["token"] or idempotency_key is not None:
            return player
        # The one answer that held the token was lost.
        try:
            return self.replace_token(player["id"])
        except Forbidden:
            return self.create_player(name, kind=kind, managed=managed)

    def list_managed_players(
        self, *, name: str | None = None, page_size: int | None = None
    ) -> Iterator[Player]:
        """Lists the players that you own. The operator gets all, or those whose name holds `name`."""
        return self._items("/v1/players", name=name, limit=page_size)

    def get_player(self, player_id: str = "me") -> Player:
        return cast(Player, self._request("GET", _path(player_id)))

    def update_player(
        self,
        player_id: str = "me",
        *,
        name: str | None = None,
        banned: bool | None = None,
        max_games: int | None = None,
    ) -> Player:
        """`max_games` is the most tournament games at once, and 0 lifts it. Only the operator may ban."""
        changes = {"name": name, "banned": banned, "max_games": max_games}
        return cast(Player, self._request("PATCH", _path(player_id), changes))

    def erase_player(self, player_id: str) -> None:
        """Raises Conflict while it has live games, tournaments or managed players, and names them."""
        self._request("DELETE", _path(player_id), done_if=(401, 403, 404) if self._act_as else (401, 404))

    def replace_token(self, player_id: str = "me") -> PlayerWithToken:
        """Ends the old token. If that was this client's own, the client goes on with the new one."""
        is_own = self._holds_token_of(player_id)
        self._wire.is_replacing_token |= is_own  # a live connection hears of it before the answer comes
        try:
            # No Idempotency-Key: a repeated answer would have no token, while a repeated request makes one.
            player: PlayerWithToken | None = self._request(
                "POST", f"{_path(player_id)}/token", done_if=(401,) if is_own else ()
            )
            if player is None:
                raise Unauthorized({"status": 401, "code": "token_lost", "detail": _TOKEN_LOST})
            if is_own and player["token"]:
                self._wire.token = player["token"]
        finally:
            self._wire.is_replacing_token &= not is_own
        return player

    def create_play_token(
        self,
        player_id: str = "me",
        *,
        seconds: int | None = None,
        game_id: str | None = None,
        scope: str | None = None,
        idempotency_key: str | None = None,
    ) -> PlayToken:
        """Makes a token that lasts an hour, or `seconds`, and can only play: with `game_id`, only there.

        With `scope="lobby"` it can also find and arrange its player's games.
        """
        # By default no key: a repeated answer would have no token, while a repeated request makes one.
        headers = None if idempotency_key is None else once(idempotency_key)
        new = {"seconds": seconds, "game_id": game_id, "scope": scope}
        return cast(PlayToken, self._request("POST", f"{_path(player_id)}/play-tokens", new, headers=headers))

    def _holds_token_of(self, player_id: str) -> bool:
        try:
            caller = self.get_player()
        except NotFound:  # the operator is no player
            return False
        if self._act_as and caller["owner_id"]:
            return player_id == caller["owner_id"]
        return player_id in ("me", caller["id"])


def _path(player_id: str) -> str:
    return f"/v1/players/{segment(player_id)}"
