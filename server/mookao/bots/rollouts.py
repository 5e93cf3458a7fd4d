"""Plays a world on, to its end or for a few turns."""

from collections.abc import Callable
from math import inf

from mookao.rules.engine import carry_out
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules


def play_on(rules: Rules, world: Position, choose: Callable[[Position], Move], turns: int | None) -> None:
    """`choose` must give a legal move.

    It never stops with a drawn card unanswered or a seat to be caught, which `evaluate` can't weigh.
    """
    last = inf if turns is None else world.turn_moves + turns
    while not world.end and (
        world.turn_moves < last or world.drawn is not None or world.catchable is not None
    ):
        carry_out(rules, world, world.to_move, choose(world))
