"""The `random` house bot."""

from mookao.json_values import Json
from mookao.rules.dice import Dice


def choose(hand: Json, dice: Dice) -> Json:
    moves: list[Json] = hand["legal_moves"]
    return dice.choice(moves)
