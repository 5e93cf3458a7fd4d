"""Which cards can open a play, given the top card and what is pending."""

from functools import lru_cache
from typing import NamedTuple

from mookao.rules.makao.cards import (
    ANY_CARD,
    BATTLE_KINGS,
    FACES,
    OF_RANK,
    OF_SUIT,
    PLAIN_KINGS,
    RANK,
    SUIT,
    TWOS_AND_THREES,
)
from mookao.rules.makao.options import HouseRules

Cards = frozenset[int]

_NO_CARD: Cards = frozenset()


class Fit(NamedTuple):
    leads: bytes  # may be the first card, jokers as played included
    misfits: bytes  # for `bytes.translate` to drop from a hand; a joker fits always
    barred: bytes  # may be in no play of several cards, even of their own rank
    allows_runs: bool


@lru_cache(maxsize=16_384)
def fit_on(house: HouseRules, top: int, pending: str | None, value: str) -> Fit:
    barred = _NO_CARD
    if pending is None:
        leads = _with_nothing_pending(house, top)
    elif pending == "draw":
        leads, barred = _against_a_penalty(house, top) | _cancelling_queen(house, top), PLAIN_KINGS
    elif pending == "wait":
        leads = OF_RANK["4"] | _cancelling_queen(house, top)
    elif pending == "rank":
        leads, barred = (OF_RANK[value] - BATTLE_KINGS) | OF_RANK["J"], BATTLE_KINGS
        if RANK[top] == "J":
            leads |= _cancelling_queen(house, top)
    else:
        leads = OF_SUIT[value] | OF_RANK["A"] | _cancelling_queen(house, top)
    misfits = bytes(range(FACES)).translate(None, bytes(leads))
    return Fit(bytes(sorted(leads)), misfits, bytes(barred), house.runs and pending is None)


def _matching(top: int) -> Cards:
    return OF_SUIT[SUIT[top]] | OF_RANK[RANK[top]]


def _with_nothing_pending(house: HouseRules, top: int) -> Cards:
    if house.queen_is_wild:
        return ANY_CARD if RANK[top] == "Q" else _matching(top) | OF_RANK["Q"]
    return _matching(top)


def _against_a_penalty(house: HouseRules, top: int) -> Cards:
    stacking = (TWOS_AND_THREES | BATTLE_KINGS) & _matching(top) if house.kings_stack else _NO_CARD
    if top in BATTLE_KINGS:
        return stacking | (PLAIN_KINGS if house.plain_king_blocks else _NO_CARD)
    return stacking | (TWOS_AND_THREES if house.any_two_or_three else TWOS_AND_THREES & _matching(top))


def _cancelling_queen(house: HouseRules, top: int) -> Cards:
    return OF_RANK["Q"] & OF_SUIT[SUIT[top]] if house.queen_cancels else _NO_CARD
