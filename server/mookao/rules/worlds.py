"""From a Hand back to positions: what its seat sees, and the worlds that agree with it."""

import json

from mookao.rules.errors import InvalidInput, Json
from mookao.rules.position import Pending, Position
from mookao.rules.registry import rules_for
from mookao.rules.ruleset import Rules

_FACE_DOWN = b"\xff"


def rules_of(hand: Json) -> Rules:
    return rules_for(hand["ruleset"], json.dumps(hand["rules"], separators=(",", ":")))


def seen_position(rules: Rules, hand: Json) -> Position:
    """The position with every hidden card face down. It can list the seat's moves, but not be played on."""
    table = hand["table"]
    if table is None or table["to_move"] is None:
        raise InvalidInput(f"This Hand's game is {hand['status']}, not being played.")
    hands = [_FACE_DOWN * size for size in table["hand_sizes"]]
    hands[hand["seat"]] = bytes(map(rules.read_card, hand["cards"]))
    # A Table says who has left, but not how or in what order. No order changes how the others stand.
    gone = [seat for seat, is_active in enumerate(table["active"]) if not is_active]
    pending = table["pending"]
    return Position(
        "",
        hands,
        _FACE_DOWN * table["draw_pile_size"],
        bytes(map(rules.read_card, [*table["discards"], table["top"]])),
        table["to_move"],
        list(table["waits"]),
        [gone.index(seat) + 1 if seat in gone else 0 for seat in range(len(hands))],
        [None if is_active else "went_out" for is_active in table["active"]],
        pending
        and Pending(pending["type"], pending.get("count", 0), pending.get("value", ""), pending.get("by")),
        None if hand["drawn"] is None else rules.read_card(hand["drawn"]),
        table["catchable"],
    )
