"""Rules of thumb for MooKao."""

from functools import lru_cache
from math import log

from mookao.rules.mookao.cards import ATTRIBUTE_INDEX, ATTRIBUTES, LACKING
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules

_OUT = 1000.0
_DEMANDED = {"demand_symbol": ATTRIBUTE_INDEX["symbol"], "demand_digit": ATTRIBUTE_INDEX["digit"]}

# For `traits`, in order. tests/bench/ismcts_weights.py fits them.
WEIGHTS = (-0.72, -0.19, -0.36, -0.27, 0.28, 0.5, 0.2, 0.33, 0.25, 0.22, 0.18, -0.81, 1.1, 5.93)


def worth(rules: Rules, position: Position, play: Move) -> float:
    """A play is worth the cards that it sheds, and those that its effect gains on the others."""
    cards = play.cards
    left = position.hands[position.to_move].translate(None, cards)
    if not left:
        return _OUT + play.moo
    if not play.moo:
        return len(cards)
    if play.target is not None:
        return len(cards) + 2 * (len(left) - len(position.hands[play.target])) - 0.1
    effect = _effect(rules, cards[-1])
    if effect == "draw_two":
        return len(cards) + 1.5
    if effect == "one_card":
        return len(cards) + 0.5
    # A demand binds its player too.
    can_meet_it = left.translate(None, LACKING[cards[-1]][_DEMANDED[effect]])
    return len(cards) + (0.7 if can_meet_it else 0.2)


def traits(rules: Rules, position: Position, seat: int) -> tuple[float, ...]:
    hand = position.hands[seat]
    held, has_swap = _hand_traits(rules, hand)
    swap_gain = 0.0
    if has_swap:
        fewest = min(len(other) for number, other in enumerate(position.hands) if other and number != seat)
        swap_gain = log(len(hand) / fewest)
    if seat != position.to_move:
        return (*held, swap_gain, 0, 0, 0, 0)
    most = max([len(move.cards) for move in rules.turn_moves(position)])
    return (*held, swap_gain, 1, len(hand) ** -0.5, most / len(hand), most == len(hand))


@lru_cache(maxsize=4096)
def _hand_traits(rules: Rules, hand: bytes) -> tuple[tuple[float, ...], bool]:
    size = len(hand)
    scale = size**-0.5  # one card matters less in a big hand
    colours, digits, symbols = (
        len(set(each)) for each in zip(*[ATTRIBUTES[card] for card in hand], strict=True)
    )
    effects = [_effect(rules, card) for card in hand]
    has_swap = size > 1 and "swap" in effects
    return (
        log(size),
        1 / size,
        (colours + symbols) * scale,
        digits * scale,
        (size > 1 and 1 in (colours, digits, symbols)) * scale,
        effects.count("draw_two") * scale,
        effects.count("one_card") * scale,
        (effects.count("demand_symbol") + effects.count("demand_digit")) * scale,
        has_swap,
    ), has_swap


def _effect(rules: Rules, card: int) -> str:
    return rules.card_names[card].partition(":")[2]
