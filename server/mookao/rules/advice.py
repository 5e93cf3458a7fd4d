"""Dry runs: whether a move is legal, and what may be added to it."""

from functools import lru_cache

from mookao.json_values import Json
from mookao.rules.engine import judge, judge_cards
from mookao.rules.errors import IllegalMove
from mookao.rules.position import CARD, Pending, Position, alone_at, without
from mookao.rules.ruleset import Rules


def advise(rules: Rules, position: Position, seat: int, fields: Json) -> Json:
    """`fields` is a move that `check_shape` let through."""
    advice: Json = {
        "legal": True,
        "reason": None,
        "detail": None,
        "next_cards": [],
        "fitting_cards": [],
        "demands": [],
        "targets": [],
    }
    move = None
    try:
        move = rules.read_move(fields)
        judge(rules, position, seat, move)
    except IllegalMove as refusal:
        advice.update(legal=False, reason=refusal.reason, detail=refusal.detail)
    if move and move.type == "play" and seat == position.to_move and not position.end:
        advice["next_cards"] = rules.write_cards(next_cards(rules, position, move.cards))
        if is_playable(rules, position, move.cards):
            advice["demands"] = list(rules.demands(position, move.cards))
            advice["targets"] = list(rules.targets(position, move.cards))
        elif move.cards:
            advice["fitting_cards"] = rules.write_cards(_fitting_cards(rules, position, move.cards[:-1]))
    return advice


def is_playable(rules: Rules, position: Position, cards: bytes) -> bool:
    try:
        judge_cards(rules, position, cards)
    except IllegalMove:
        return False
    return True


def next_cards(rules: Rules, position: Position, cards: bytes) -> bytes:
    """The cards that the seat to move can add to these and still arrive at a legal play."""
    hand = position.hands[position.to_move]
    left = without(hand, cards.translate(rules.as_held))
    if len(left) + len(cards) > len(hand):  # it doesn't hold them all
        return b""
    found = b""
    for held in dict.fromkeys(rules.could_follow(position, cards, left)):
        legal, pairs = _fits(rules, position.pile[-1], position.pending, position.drawn, cards, held)
        found += legal
        for card in pairs:
            found += CARD[card] if next_cards(rules, position, cards + CARD[card]) else b""
    return found


def _fitting_cards(rules: Rules, position: Position, cards: bytes) -> bytes:
    """The deck's cards that could follow these, whoever holds them. It says nothing of any hand."""
    table = (position.pile[-1], position.pending, position.drawn)
    return bytes(card for card in dict.fromkeys(rules.deck) if any(_fits(rules, *table, cards, card)))


@lru_cache(maxsize=32_768)
def _fits(
    rules: Rules, top: int, pending: Pending | None, drawn: int | None, cards: bytes, held: int
) -> tuple[bytes, bytes]:
    """The forms of a held card that may follow these: those that make a play, and those that make a pair.

    A forbidden pair is the only illegal play that one more card can mend.
    """
    position, legal, pairs = alone_at(top, pending, drawn=drawn), b"", b""
    for card in rules.forms(held):
        try:
            rules.check_cards(position, cards + CARD[card])
            legal += CARD[card]
        except IllegalMove as refusal:
            pairs += CARD[card] * (refusal.reason == "no_pairs")
    return legal, pairs
