"""The `greedy` house bot: the play that looks best now, with no thought for the turns to come."""

from msgspec.structs import replace

from mookao.bots.tactics import tactics_for
from mookao.json_values import Json
from mookao.rules.dice import Dice
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules
from mookao.rules.worlds import rules_of, seen_position


def choose(hand: Json, dice: Dice) -> Json:
    if owed := call_or_catch(hand):
        return owed
    rules = rules_of(hand)
    position = seen_position(rules, hand)
    return announce(rules, position, best_move(rules, position))


def call_or_catch(hand: Json) -> Json | None:
    """Either is free, and the turn is still there afterwards."""
    last: Json = hand["legal_moves"][-1]
    return last if last["type"] in ("call", "catch") else None


def best_move(rules: Rules, position: Position) -> Move:
    moves = rules.turn_moves(position)
    if len(moves) > 1 and not moves[-1].cards:
        moves.pop()  # it never draws or passes while it can play
    if len(moves) == 1:
        return moves[0]
    worth = tactics_for(rules).worth
    return max(moves, key=lambda play: worth(rules, position, play))


def announce(rules: Rules, position: Position, move: Move) -> Json:
    """The move as JSON, with a cheer on the last card."""
    is_last = len(move.cards) == len(position.hands[position.to_move])
    return rules.write_move(replace(move, call=True) if is_last else move)
