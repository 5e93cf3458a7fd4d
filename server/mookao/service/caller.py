"""A Caller says who is calling. `players.auth` finds that from a token, and checks the token."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

from mookao.service.problems import forbidden
from mookao.store.keys import host_of
from mookao.store.play_tokens import PlayToken
from mookao.store.players import Player


class CallerKind(Enum):
    PLAYER = auto()
    PLAY_TOKEN = auto()  # a player, who may only play
    LOBBY_TOKEN = auto()  # a play token that may also find and arrange its player's games
    HOST = auto()
    OPERATOR = auto()


_KIND_OF_SCOPE = {"play": CallerKind.PLAY_TOKEN, "lobby": CallerKind.LOBBY_TOKEN}


@dataclass(frozen=True, slots=True)
class Caller:
    kind: CallerKind
    id: str  # a player's id. The operator and each host have one that no player can have.
    rests_on: tuple[str, ...] = ()  # the players and the club whose change can end its token
    own_player: Player | None = None
    play_token: PlayToken | None = None

    @classmethod
    def of_player(cls, player: Player, play_token: PlayToken | None = None) -> Self:
        kind = _KIND_OF_SCOPE[play_token.scope] if play_token else CallerKind.PLAYER
        return cls(kind, player.id, player.with_owner, player, play_token)

    @classmethod
    def of_host(cls, club_id: str, maker: Player | None = None) -> Self:
        return cls(CallerKind.HOST, host_of(club_id), (club_id, *(maker.with_owner if maker else ())))

    @property
    def is_operator(self) -> bool:
        return self.kind is CallerKind.OPERATOR

    @property
    def is_host(self) -> bool:
        return self.kind is CallerKind.HOST

    def has_rights_of(self, *player_ids: str | None) -> bool:
        """Says whether it is one of these owners, admins or organisers. No play token has such rights."""
        return self.play_token is None and self.id in player_ids

    @property
    def player(self) -> Player:
        """Returns the caller's player. A caller who has none is refused."""
        if self.own_player is None:
            raise forbidden(f"The {self.kind.name.lower()}'s token belongs to no player.")
        return self.own_player

    @property
    def answerable_id(self) -> str:
        """Returns the id of the player whose rate limits and quotas this caller uses up."""
        return self.own_player.answerable_id if self.own_player else self.id


OPERATOR = Caller(CallerKind.OPERATOR, "operator")
