"""Ratings."""

from mookao.rules.errors import Json
from mookao.service.backend import Backend


def ratings_of(backend: Backend, player_id: str) -> Json:
    return {}


def forget_player(backend: Backend, player_id: str) -> None:
    pass
