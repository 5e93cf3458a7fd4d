"""Rules of thumb for MooKao."""

from mookao.rules.mookao.cards import ATTRIBUTE_INDEX, LACKING
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules

_OUT = 1000.0
_DEMANDED = {"demand_symbol": ATTRIBUTE_INDEX["symbol"], "demand_digit": ATTRIBUTE_INDEX["digit"]}


def worth(rules: Rules, position: Position, play: Move) -> float:
    """In cards: those shed, and those that the play's effect gains on the others."""
    cards = play.cards
    left = position.hands[position.to_move].translate(None, cards)
    if not left:
        return _OUT + play.moo
    if not play.moo:
        return len(cards)
    if play.target is not None:
        return len(cards) + 2 * (len(left) - len(position.hands[play.target])) - 0.1
    effect = rules.card_names[cards[-1]].partition(":")[2]
    if effect == "draw_two":
        return len(cards) + 1.5
    if effect == "one_card":
        return len(cards) + 0.5
    # A demand binds its player too.
    can_meet_it = left.translate(None, LACKING[cards[-1]][_DEMANDED[effect]])
    return len(cards) + (0.7 if can_meet_it else 0.2)
