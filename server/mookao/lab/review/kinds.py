"""Names the way in which a move differs from a better one, so that like losses add up to a habit."""

from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules


def kind_of(rules: Rules, seen: Position, played: Move, better: Move) -> str:
    """The gravest difference that there is. `[kinds]` in lab/pages/words has the words for each."""
    if played.type == "resign":
        return "resigned"
    if better.type in ("catch", "call") or played.type in ("catch", "call"):
        return {"catch": "no_catch", "call": "no_call"}.get(better.type, "needless_catch")
    if len(played.cards) < len(better.cards) == len(seen.hands[seen.to_move]):
        return "missed_way_out"
    if not played.cards or not better.cards:
        return "played_instead" if played.cards else "drew_instead"
    if (target := _swaps_with(seen, played)) != (better_target := _swaps_with(seen, better)):
        return "no_swap" if target is None else "swapped" if better_target is None else "other_target"
    if not played.call and _owes_call(rules, seen, played):
        return "no_call"
    if len(played.cards) != len(better.cards):
        return "too_few" if len(played.cards) < len(better.cards) else "too_many"
    if sorted(played.cards.translate(rules.as_held)) != sorted(better.cards.translate(rules.as_held)):
        return "other_cards"
    if played.cards[-1] != better.cards[-1]:
        return "other_top"
    if played.moo != better.moo:
        return "mooed" if played.moo else "no_moo"
    return "other_demand" if played.demand != better.demand else "other_cards"


def _swaps_with(seen: Position, play: Move) -> int | None:
    return play.target if play.moo and len(play.cards) < len(seen.hands[seen.to_move]) else None


def _owes_call(rules: Rules, seen: Position, play: Move) -> bool:
    target = _swaps_with(seen, play)
    left = len(seen.hands[seen.to_move]) - len(play.cards) if target is None else len(seen.hands[target])
    return left == 1 or (left == 0 and rules.must_call_out)
