"""Which cards can open a play, given the top card and what is pending."""

from functools import cache
from typing import NamedTuple

from mookao.rules.makao.cards import BATTLE_KINGS, FACES, JOKER, PENALTY, RANK, SUIT


class Fit(NamedTuple):
    leads: bytes  # may be the first card, jokers as played included
    misfits: bytes  # for `bytes.translate` to drop from a hand; a joker fits always
    barred: bytes  # may not even follow a first card of their rank


@cache
def fit_on(top: int, pending: str | None, value: str, queen: str, kings_stack: bool) -> Fit:
    def matches(card: int) -> bool:
        return RANK[card] == RANK[top] or SUIT[card] == SUIT[top]

    def leads(card: int) -> bool:
        if pending is None:
            return matches(card) or (queen == "wild" and "Q" in (RANK[card], RANK[top]))
        if queen == "cancel" and RANK[card] == "Q" and SUIT[card] == SUIT[top]:
            return pending != "rank" or RANK[top] == "J"
        if pending == "draw":
            is_king_battle = card in BATTLE_KINGS or top in BATTLE_KINGS
            return PENALTY[card] > 0 and matches(card) and (kings_stack or not is_king_battle)
        if pending == "wait":
            return RANK[card] == "4"
        if pending == "rank":
            return RANK[card] in (value, "J") and card not in BATTLE_KINGS
        return SUIT[card] == value or RANK[card] == "A"

    kings = {card for card in range(JOKER) if RANK[card] == "K"}
    barred = {"rank": BATTLE_KINGS, "draw": kings - BATTLE_KINGS}.get(pending or "", ())
    return Fit(
        bytes(card for card in range(JOKER) if leads(card)),
        bytes(card for card in range(FACES) if not leads(card)),
        bytes(sorted(barred)),
    )
