"""The `greedy` house bot: the play that looks best now, with no thought for the turns to come."""

from msgspec.structs import replace

from mookao.bots.tactics import tactics_for
from mookao.json_values import Json
from mookao.rules.dice import Dice
from mookao.rules.engine import call_or_catch
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules
from mookao.rules.worlds import rules_of, seen_position


def choose(hand: Json, dice: Dice) -> Json:
    rules = rules_of(hand)
    return rules.write_move(choose_in(rules, seen_position(rules, hand), dice))


def choose_in(rules: Rules, position: Position, dice: Dice) -> Move:
    """It reads only the mover's cards and the public table."""
    if position.catchable is not None:  # a call or a catch is free, and the turn is still there afterwards
        return call_or_catch(position, position.to_move)
    return cheering(position, best_move(rules, position))


def best_move(rules: Rules, position: Position) -> Move:
    moves = rules.turn_moves(position)
    if len(moves) > 1 and not moves[-1].cards:
        moves.pop()  # it never draws or passes while it can play
    if len(moves) == 1:
        return moves[0]
    worth = tactics_for(rules).worth
    return max(moves, key=lambda play: worth(rules, position, play))


def cheering(position: Position, move: Move) -> Move:
    """Adds a cheer to a move that plays the last card."""
    return replace(move, call=True) if len(move.cards) == len(position.hands[position.to_move]) else move
