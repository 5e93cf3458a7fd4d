"""The plays that Makao lists. The same few groups come up again and again, so their plays are cached."""

from collections.abc import Sequence
from functools import lru_cache

from mookao.rules.makao.cards import FACES, JACK_DEMANDS, JOKER, OPENING_RANKS, RANK, RANKS, SUIT, SUITS
from mookao.rules.makao.fit import Fit
from mookao.rules.makao.options import HouseRules
from mookao.rules.makao.runs import runs_in
from mookao.rules.move import Move
from mookao.rules.position import CARD, without
from mookao.rules.sets import listed_orders

_OTHER_RANKS = {rank: bytes(card for card in range(JOKER + 1) if RANK[card] != rank) for rank in RANKS}


def list_plays(house: HouseRules, hand: bytes, offered: bytes, fit: Fit) -> list[Move]:
    """`offered` is the whole hand, or the card just drawn. Sets come first, then runs, then a joker."""
    plays: list[Move] = []
    fitting = offered.translate(None, fit.misfits)
    has_joker = JOKER in fitting
    if has_joker:
        fitting = fitting.replace(CARD[JOKER], b"")
    rest = fitting
    while rest:
        rank = RANK[rest[0]]
        other_ranks = _OTHER_RANKS[rank]
        group, leads = offered.translate(None, other_ranks), rest.translate(None, other_ranks)
        rest = rest.translate(None, leads)
        # What an ace may demand depends on the rest of the hand, so aces are cached by hand.
        held = hand if rank == "A" and house.ace_must_hold else b""
        # Any two cards besides the group are as good as more, since no play of it then owes the call.
        enough = len(group) + 2
        size = enough if len(hand) > enough else len(hand)
        plays += _set_plays(house, group, leads, fit.barred if rank == "K" else b"", size, held)
    if fit.allows_runs:
        for run in runs_in(offered, fitting):
            plays += _declared(house, run, len(hand), hand)
    if has_joker:
        plays += _joker_plays(house, fit.leads, min(len(hand), 3), suits_to_demand(house, hand))
    return plays


def suits_to_demand(house: HouseRules, left: bytes) -> tuple[str, ...]:
    """What an ace may demand, when it leaves its player these cards."""
    if not house.ace_must_hold:
        return SUITS
    held = {SUIT[card] for card in left}
    return tuple([suit for suit in SUITS if suit in held])


def demands_for(house: HouseRules, top: int, suits: Sequence[str]) -> Sequence[str]:
    if RANK[top] == "J":
        return JACK_DEMANDS if house.jack_may_demand_king else OPENING_RANKS
    return suits if RANK[top] == "A" else ()


def demands_with(house: HouseRules, cards: bytes, hand: bytes) -> Sequence[str]:
    """What these cards may demand, when they are played from this hand."""
    top = cards[-1]
    return demands_for(house, top, suits_to_demand(house, without(hand, cards)) if RANK[top] == "A" else ())


@lru_cache(maxsize=8192)
def _set_plays(
    house: HouseRules, group: bytes, leads: bytes, barred: bytes, hand_size: int, held: bytes
) -> tuple[Move, ...]:
    plays: list[Move] = []
    for cards in listed_orders(group.translate(None, barred), leads):
        plays += _declared(house, cards, hand_size, held)
    for card in dict.fromkeys(leads):
        if card in barred:
            plays += _declared(house, CARD[card], hand_size, held)
    return tuple(plays)


@lru_cache(maxsize=2048)
def _joker_plays(house: HouseRules, leads: bytes, hand_size: int, suits: tuple[str, ...]) -> tuple[Move, ...]:
    call = _carries_call(house, hand_size - 1)
    return tuple(
        Move("play", CARD[card], call, demand)
        for card in leads
        if card >= FACES
        for demand in (*demands_for(house, card, suits), None)
    )


def _declared(house: HouseRules, cards: bytes, hand_size: int, held: bytes) -> list[Move]:
    """The cards with each demand that they can carry, and with none."""
    if len(cards) == 2 and not house.pairs:
        return []
    call = _carries_call(house, hand_size - len(cards))
    return [Move("play", cards, call, demand) for demand in (*demands_with(house, cards, held), None)]


def _carries_call(house: HouseRules, cards_left: int) -> bool:
    return cards_left == 1 or (cards_left == 0 and house.must_call_out)
