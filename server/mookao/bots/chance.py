"""The `random` house bot."""

from mookao.json_values import Json
from mookao.rules.dice import Dice
from mookao.rules.engine import legal_moves
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules


def choose(hand: Json, dice: Dice) -> Json:
    moves: list[Json] = hand["legal_moves"]
    return dice.choice(moves)


def choose_in(rules: Rules, position: Position, dice: Dice) -> Move:
    return dice.choice(legal_moves(rules, position, position.to_move))
