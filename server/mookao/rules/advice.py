"""Dry runs: whether a move is legal, and what may be added to it."""

from mookao.json_values import Json
from mookao.rules.engine import judge, judge_cards
from mookao.rules.errors import IllegalMove
from mookao.rules.position import CARD, Position, without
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
        if _refusal(rules, position, move.cards) is None:
            advice["demands"] = list(rules.demands(position, move.cards))
            advice["targets"] = list(rules.targets(position, move.cards))
        elif move.cards:
            advice["fitting_cards"] = rules.write_cards(_fitting_cards(rules, position, move.cards[:-1]))
    return advice


def next_cards(rules: Rules, position: Position, cards: bytes) -> bytes:
    """The cards that the seat to move can add to these and still arrive at a legal play."""
    left = without(position.hands[position.to_move], cards.translate(rules.as_held))
    candidates = b"".join(rules.forms(card) for card in dict.fromkeys(left))
    return bytes(card for card in candidates if _leads_to_a_play(rules, position, cards + CARD[card]))


def _fitting_cards(rules: Rules, position: Position, cards: bytes) -> bytes:
    """The deck's cards that could follow these, whoever holds them. It says nothing of any hand."""

    def fits(card: int) -> bool:
        try:
            rules.check_cards(position, cards + CARD[card])
        except IllegalMove as refusal:
            return refusal.reason == "no_pairs"
        return True

    return bytes(card for card in dict.fromkeys(rules.deck) if any(map(fits, rules.forms(card))))


def _leads_to_a_play(rules: Rules, position: Position, cards: bytes) -> bool:
    reason = _refusal(rules, position, cards)
    # A forbidden pair is the only illegal play that one more card can mend.
    return reason is None or (reason == "no_pairs" and bool(next_cards(rules, position, cards)))


def _refusal(rules: Rules, position: Position, cards: bytes) -> str | None:
    try:
        judge_cards(rules, position, cards)
    except IllegalMove as refusal:
        return refusal.reason
    return None
