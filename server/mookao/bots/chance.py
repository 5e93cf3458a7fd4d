"""The `random` house bot."""

from mookao.rules.dice import Dice
from mookao.rules.errors import Json


def choose(hand: Json, dice: Dice) -> Json:
    moves: list[Json] = hand["legal_moves"]
    return dice.choice(moves)
