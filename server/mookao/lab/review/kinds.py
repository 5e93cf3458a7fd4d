"""Names the way in which a move differs from a better one, so that like losses add up to a habit."""

from msgspec.structs import replace

from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules


def kind_of(rules: Rules, seen: Position, played: Move, better: Move) -> str:
    """The first difference that there is. `[kinds]` in lab/pages/words has the words for each."""
    held = len(seen.hands[seen.to_move])
    mine, theirs = (sorted(move.cards.translate(rules.as_held)) for move in (played, better))
    if played.type == "resign":
        return "resigned"
    if better.type in ("catch", "call") or played.type in ("catch", "call"):
        return {"catch": "no_catch", "call": "no_call"}.get(better.type, "needless_catch")
    if (
        not played.call
        and mine
        and replace(played, cards=better.cards, call=True) == better
        and mine == theirs
    ):
        return "no_call"
    if len(mine) < len(theirs) == held:
        return "missed_way_out"
    if not mine or not theirs:
        return "played_instead" if mine else "drew_instead"
    swaps = [move.moo and move.target is not None for move in (played, better)]
    if any(swaps) and played.target != better.target:
        return "other_target" if all(swaps) else "swapped" if swaps[0] else "no_swap"
    if len(mine) != len(theirs):
        return "too_few" if len(mine) < len(theirs) else "too_many"
    if mine != theirs:
        return "other_cards"
    if played.cards[-1] != better.cards[-1]:
        return "other_top"
    if played.moo != better.moo:
        return "mooed" if played.moo else "no_moo"
    return "other_demand" if played.demand != better.demand else "other_cards"
