"""Players and their ratings."""

from typing import TypedDict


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


class Player(TypedDict):
    id: str
    name: str
    kind: str
    owner_id: str | None
    organiser_id: str | None
    banned: bool
    created_at: str
    ratings: dict[str, Rating]


class PlayerWithToken(Player):
    token: str | None  # None only when you repeat an `idempotency_key` of your own
