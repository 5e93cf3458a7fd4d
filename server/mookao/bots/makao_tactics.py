"""Rules of thumb for Makao."""

from functools import lru_cache
from math import log

from mookao.rules.engine import judge_cards
from mookao.rules.errors import IllegalMove
from mookao.rules.makao.cards import BATTLE_KINGS, FACES, JOKER, PENALTY, RANK, SUIT
from mookao.rules.move import Move
from mookao.rules.position import CARD, Position, without
from mookao.rules.ruleset import Rules

_OUT = 1000.0
_JOKER_IN_HAND = 2.5  # it fits anything, so it goes last
_CLOSE_TO_OUT = 3

# For `traits`, in order. tests/bench/ismcts_weights.py fits them.
WEIGHTS = (
    0.17,
    -0.95,
    -0.29,
    -0.15,
    0.36,
    0.2,
    0.26,
    0.16,
    0.07,
    0.6,
    1.28,
    0.25,
    -0.15,
    0.02,
    -0.32,
    0.58,
    5.63,
    0.0,
    -0.2,
)


def worth(rules: Rules, position: Position, play: Move) -> float:
    """A play is worth the cards that it sheds, with a little for an attack and for leaving a way to go on."""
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


def out_with_jokers(rules: Rules, position: Position) -> Move | None:
    """Jokers and one rank go down together, with a joker at the bottom if no other card fits."""
    hand = position.hands[position.to_move]
    if JOKER not in hand or len(hand) == 1 or position.drawn is not None:
        return None
    plain = hand.replace(CARD[JOKER], b"")
    ranks = {RANK[card] for card in plain}
    if len(ranks) > 1:
        return None
    for form in rules.forms(JOKER):
        if not ranks or RANK[form] in ranks:
            cards = CARD[form] * hand.count(JOKER) + plain
            try:
                judge_cards(rules, position, cards)
            except IllegalMove:
                continue
            return Move("play", cards)
    return None


def traits(rules: Rules, position: Position, seat: int) -> tuple[float, ...]:
    hand = position.hands[seat]
    held, ranks = _hand_traits(hand)
    scale = ranks**-0.5
    waits = position.waits[seat] * scale
    if seat != position.to_move:
        return (*held, waits, 0, 0, 0, 0, 0, 0)
    can_play = len(rules.turn_moves(position)) > 1
    pending = position.pending
    owed = pending.count if pending and pending.type == "draw" else 0
    answered, taken = (log(1 + owed), 0.0) if can_play else (0.0, log(1 + owed / ranks))
    return (*held, waits, 1, scale, can_play * scale, can_play and ranks == 1, answered, taken)


@lru_cache(maxsize=4096)
def _hand_traits(hand: bytes) -> tuple[tuple[float, ...], int]:
    held = [RANK[card] for card in hand]
    ranks = len(set(held))  # as many turns as it takes to go out, at best
    scale = ranks**-0.5  # one card matters less in a big hand
    return (
        log(len(hand)),
        log(ranks),
        1 / ranks,
        len({SUIT[card] for card in hand}) * scale,
        (held.count("2") + held.count("3")) * scale,
        *[held.count(rank) * scale for rank in "4JQA"],
        len(BATTLE_KINGS.intersection(hand)) * scale,
        hand.count(JOKER) * scale,
        JOKER in hand and ranks <= 2,
    ), ranks
