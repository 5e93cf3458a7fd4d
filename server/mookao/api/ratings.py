"""Matchmaking and leaderboards."""

from mookao.api.blueprint import Blueprint
from mookao.api.fields import Answer

blueprint = Blueprint("ratings", "Rated games and leaderboards.")


class RatingSchema(Answer):
    pass
