"""Rules of thumb for Makao."""

from collections.abc import Iterator
from functools import lru_cache
from math import log
from typing import cast

from mookao.rules.engine import judge_cards
from mookao.rules.errors import IllegalMove
from mookao.rules.makao.cards import BATTLE_KINGS, FACES, JOKER, PENALTY, PLAIN_KINGS, RANK, SUIT
from mookao.rules.makao.rules import Makao
from mookao.rules.makao.runs import STEPS, run_from
from mookao.rules.move import Move
from mookao.rules.position import CARD, Position, without
from mookao.rules.ruleset import Rules

_OUT = 1000.0
_JOKER_IN_HAND = 2.5  # it fits anything, so it goes last
_QUEEN_IN_HAND = 1.5  # when she is both wild and a shield
_BLOCKING_KING_IN_HAND = 0.3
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
    house = cast(Makao, rules).house
    value: float = len(cards)
    if house.runs:  # a long run may break up sets, so what counts is how many turns the rest will take
        value = _turns_with_runs(hands[seat]) - _turns_with_runs(left) + 0.1 * len(cards)
    if top >= FACES:
        value -= _JOKER_IN_HAND
    elif house.queen == "wild_cancel" and RANK[top] == "Q":
        value -= _QUEEN_IN_HAND
    elif house.plain_king_blocks and top in PLAIN_KINGS:
        value -= _BLOCKING_KING_IN_HAND
    if attack := PENALTY[top] or RANK[top] == "4":
        victim = position.neighbour(seat, -1 if RANK[top] == "K" and SUIT[top] == "S" else 1)
        value += (0.4 if len(hands[victim]) <= _CLOSE_TO_OUT else 0.1) * attack
    if play.demand is not None and RANK[top] == "J":
        held = sum([RANK[card] == play.demand for card in left])
        return value + (0.3 * held if held or JOKER in left else -0.1)
    suit = play.demand or SUIT[top]
    return value + 0.1 * sum([SUIT[card] == suit for card in left]) + (0.05 if play.demand else 0)


def out_with_jokers(rules: Rules, position: Position) -> Move | None:
    """A set or a run with jokers in it, which empties the hand."""
    hand = position.hands[position.to_move]
    if JOKER not in hand or len(hand) == 1 or position.drawn is not None:
        return None
    for cards in _whole_hand_orders(cast(Makao, rules), hand):
        try:
            judge_cards(rules, position, cards)
        except IllegalMove:
            continue
        return Move("play", cards, call=True)
    return None


def _whole_hand_orders(rules: Makao, hand: bytes) -> Iterator[bytes]:
    """In a set the jokers go at the bottom, where one can be whatever fits. In a run they fill the gaps."""
    plain = hand.replace(CARD[JOKER], b"")
    ranks = {RANK[card] for card in plain}
    if len(ranks) <= 1:
        for form in rules.forms(JOKER):
            if not ranks or RANK[form] in ranks:
                yield CARD[form] * hand.count(JOKER) + plain
    if rules.house.runs and len({SUIT[card] for card in plain}) == 1:
        for first in range(FACES):
            for step in STEPS:
                run = run_from(first, step)[: len(hand)]
                if len(run) == len(hand) and not without(plain, run):
                    yield bytes(card if card in plain else FACES + card for card in run)


@lru_cache(maxsize=4096)
def _turns_with_runs(hand: bytes) -> int:
    """One for each rank, but cards that are alone of their rank share a turn if a run joins them."""
    held = [RANK[card] for card in hand]
    lone = [card for card in hand if card != JOKER and held.count(RANK[card]) == 1]
    bottoms, up = set(), STEPS[0]
    for card in lone:
        while card >= up and card - up in hand:
            card -= up
        bottoms.add(card)
    return len(set(held)) - len(lone) + len(bottoms)


def traits(rules: Rules, position: Position, seat: int) -> tuple[float, ...]:
    hand = position.hands[seat]
    held, turns = _hand_traits(hand, cast(Makao, rules).house.runs)
    scale = turns**-0.5
    waits = position.waits[seat] * scale
    if seat != position.to_move:
        return (*held, waits, 0, 0, 0, 0, 0, 0)
    can_play = len(rules.turn_moves(position)) > 1
    pending = position.pending
    owed = pending.count if pending and pending.type == "draw" else 0
    answered, taken = (log(1 + owed), 0.0) if can_play else (0.0, log(1 + owed / turns))
    return (*held, waits, 1, scale, can_play * scale, can_play and turns == 1, answered, taken)


@lru_cache(maxsize=4096)
def _hand_traits(hand: bytes, has_runs: bool) -> tuple[tuple[float, ...], int]:
    held = [RANK[card] for card in hand]
    # It takes this many turns to go out, at best.
    turns = _turns_with_runs(hand) if has_runs else len(set(held))
    scale = turns**-0.5  # one card matters less in a big hand
    return (
        log(len(hand)),
        log(turns),
        1 / turns,
        len({SUIT[card] for card in hand}) * scale,
        (held.count("2") + held.count("3")) * scale,
        *[held.count(rank) * scale for rank in "4JQA"],
        len(BATTLE_KINGS.intersection(hand)) * scale,
        hand.count(JOKER) * scale,
        JOKER in hand and turns <= 2,
    ), turns
