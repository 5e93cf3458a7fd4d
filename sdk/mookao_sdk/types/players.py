"""Players and their ratings."""

from typing import TypedDict


class Rating(TypedDict):
    pass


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
