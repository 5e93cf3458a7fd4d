"""The plays that Makao lists. The same few groups come up again and again, so their plays are cached."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from mookao.rules.makao.cards import FACES, JACK_DEMANDS, JOKER, RANK, RANKS, SUIT, SUITS
from mookao.rules.makao.fit import Fit
from mookao.rules.move import Move
from mookao.rules.position import CARD, without
from mookao.rules.sets import listed_orders

_OTHER_RANKS = {rank: bytes(card for card in range(JOKER + 1) if RANK[card] != rank) for rank in RANKS}


def suits_in(cards: bytes) -> tuple[str, ...]:
    held = {SUIT[card] for card in cards}
    return tuple(suit for suit in SUITS if suit in held)


def list_plays(hand: bytes, offered: bytes, fit: Fit, pairs: bool, ace_must_hold: bool) -> list[Move]:
    """`offered` is the whole hand, or the card just drawn."""
    plays: list[Move] = []
    fitting = offered.translate(None, fit.misfits)
    has_joker = JOKER in fitting
    if has_joker:
        fitting = fitting.replace(CARD[JOKER], b"")
    while fitting:
        rank = RANK[fitting[0]]
        group = offered.translate(None, _OTHER_RANKS[rank])
        if rank == "K":
            group = group.translate(None, fit.barred)
        leads = fitting.translate(None, _OTHER_RANKS[rank])
        fitting = fitting.translate(None, leads)
        # What an ace may demand depends on the rest of the hand, so aces are cached by hand.
        held = hand if rank == "A" and ace_must_hold else None
        plays += _group_plays(group, leads, min(len(hand), len(group) + 2), pairs, held)
    if has_joker:
        plays += _joker_plays(fit.leads, len(hand) == 2, suits_in(hand) if ace_must_hold else SUITS)
    return plays


@lru_cache(maxsize=8192)
def _group_plays(
    group: bytes, leads: bytes, hand_size: int, pairs: bool, held: bytes | None
) -> tuple[Move, ...]:
    plays: list[Move] = []
    for cards in listed_orders(group, leads):
        if pairs or len(cards) != 2:
            suits = SUITS if held is None else suits_in(without(held, cards))
            plays += _declared(cards, hand_size - len(cards) == 1, suits)
    return tuple(plays)


@lru_cache(maxsize=2048)
def _joker_plays(leads: bytes, call: bool, suits: tuple[str, ...]) -> tuple[Move, ...]:
    return tuple(play for card in leads if card >= FACES for play in _declared(CARD[card], call, suits))


def demands_for(top: int, suits: Sequence[str]) -> Sequence[str]:
    return JACK_DEMANDS if RANK[top] == "J" else suits if RANK[top] == "A" else ()


def _declared(cards: bytes, call: bool, suits: Sequence[str]) -> Iterable[Move]:
    return (Move("play", cards, call, demand) for demand in (*demands_for(cards[-1], suits), None))
