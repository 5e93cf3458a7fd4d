"""Rules of thumb for Makao."""

from mookao.rules.makao.cards import FACES, JOKER, PENALTY, RANK, SUIT
from mookao.rules.move import Move
from mookao.rules.position import Position, without
from mookao.rules.ruleset import Rules

_OUT = 1000.0
_JOKER_IN_HAND = 2.5  # it fits anything, so it goes last
_CLOSE_TO_OUT = 3


def worth(rules: Rules, position: Position, play: Move) -> float:
    """In cards: those shed, with a little for an attack and for leaving a way to go on."""
    cards, hands, seat = play.cards, position.hands, position.to_move
    if len(cards) == len(hands[seat]):
        return _OUT
    top = cards[-1]
    left = without(hands[seat], cards.translate(rules.as_held))
    value = len(cards) - (_JOKER_IN_HAND if top >= FACES else 0)
    if attack := PENALTY[top] or RANK[top] == "4":
        victim = position.neighbour(seat, -1 if RANK[top] == "K" and SUIT[top] == "S" else 1)
        value += (0.4 if len(hands[victim]) <= _CLOSE_TO_OUT else 0.1) * attack
    if play.demand is not None and RANK[top] == "J":
        held = sum([RANK[card] == play.demand for card in left])
        return value + (0.3 * held if held or JOKER in left else -0.1)
    suit = play.demand or SUIT[top]
    return value + 0.1 * sum([SUIT[card] == suit for card in left]) + (0.05 if play.demand else 0)
