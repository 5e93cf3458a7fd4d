"""What the house bots know about each game beyond its rules."""

from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

from mookao.bots import makao_tactics, mookao_tactics
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules


class Tactics(NamedTuple):
    # What a play is worth at first sight. It reads only the mover's cards and the public table.
    worth: Callable[[Rules, Position, Move], float]
    # Facts about one seat of a position, and how much each adds to its log-odds of beating another seat.
    traits: Callable[[Rules, Position, int], Sequence[float]]
    weights: Sequence[float]
    # A play that empties the mover's hand and that `legal_moves` leaves out.
    unlisted_way_out: Callable[[Rules, Position], Move | None] = lambda rules, position: None


# For a game with none of its own: shed all you can, since the fewer cards a seat holds, the better it stands.
_PLAIN = Tactics(
    worth=lambda rules, position, play: len(play.cards),
    traits=lambda rules, position, seat: (log(len(position.hands[seat])),),
    weights=(-1.0,),
)
TACTICS = {
    "mookao": Tactics(mookao_tactics.worth, mookao_tactics.traits, mookao_tactics.WEIGHTS),
    "makao": Tactics(
        makao_tactics.worth, makao_tactics.traits, makao_tactics.WEIGHTS, makao_tactics.out_with_jokers
    ),
}


def tactics_for(rules: Rules) -> Tactics:
    return TACTICS.get(rules.name, _PLAIN)
