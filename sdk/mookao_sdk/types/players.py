"""Players and their ratings."""

from typing import NotRequired, TypedDict


class Rating(TypedDict):
    rating: float  # mu - 3 * sigma
    mu: float
    sigma: float
    games: int


class Leader(Rating):
    rank: int
    player_id: str
    name: str
    kind: str
    external_id: NotRequired[str | None]  # for a club's admins


class RatingChange(TypedDict):
    seat: int
    player_id: str
    before: float
    after: float


class PlayTokenLimits(TypedDict):
    expires_at: str
    game_id: str | None  # None if it is good in any game
    scope: str  # "play" or "lobby"


class PlayToken(PlayTokenLimits):
    token: str | None  # None only when you repeat an `idempotency_key` of your own


class Player(TypedDict):
    id: str
    name: str
    kind: str
    owner_id: str | None
    organiser_id: str | None
    club_id: str | None  # the club that it was made for
    banned: bool
    max_games: int | None  # the most tournament games at once
    token_replaced_at: str | None
    created_at: str
    ratings: dict[str, Rating]
    play_token: NotRequired[PlayTokenLimits]  # if it was asked for with one


class PlayerWithToken(Player):
    token: str | None  # None only when you repeat an `idempotency_key` of your own
