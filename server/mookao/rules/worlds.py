"""From a Hand back to positions: what its seat sees, and the worlds that agree with it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from mookao.json_values import Json, encode_json
from mookao.rules.errors import InvalidInput
from mookao.rules.position import Pending, Position, without
from mookao.rules.registry import rules_for
from mookao.rules.ruleset import Rules

_FACE_DOWN = b"\xff"


@contextmanager
def reading_hand() -> Iterator[None]:
    """Round code that reads a Hand which a program has given."""
    try:
        yield
    except (KeyError, IndexError, TypeError) as error:
        raise InvalidInput(f"This is not a whole Hand ({type(error).__name__}: {error}).") from None


def rules_of(hand: Mapping[str, Any]) -> Rules:
    return rules_for(hand["ruleset"], encode_json(hand["rules"]).decode())


def seen_position(rules: Rules, hand: Mapping[str, Any]) -> Position:
    """The position with every hidden card face down. It can list the seat's moves, but not be played on."""
    table = hand["table"]
    if table is None or table["to_move"] is None:
        raise InvalidInput(f"This Hand's game is {hand['status']}, not being played.")
    hands = [_FACE_DOWN * size for size in table["hand_sizes"]]
    hands[hand["seat"]] = bytes(map(rules.read_card, hand["cards"]))
    # A Table says who has left, but not how or in what order. No order changes how the others stand.
    gone = [seat for seat, is_active in enumerate(table["active"]) if not is_active]
    pending = table["pending"]
    drawn = _FACE_DOWN[0] if hand["drawn"] is None else rules.read_card(hand["drawn"])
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
        drawn if table["has_drawn"] else None,
        table["catchable"],
        idle_moves=bytes(table.get("idle_moves", b"")),
    )


def unseen_cards(rules: Rules, position: Position) -> bytes:
    """The deck less every card that is face up in this position."""
    return without(rules.deck, b"".join(position.hands) + position.pile.translate(rules.as_held))


def deal_world(seen: Position, unseen: bytes, rng: Random) -> Position:
    """Every face-down card dealt at random. Cards left over were taken out of the game by its setup."""
    cards = bytes(sorted(unseen, key=lambda _: rng.random()))
    world = seen.copy()
    world.seed = f"{rng.getrandbits(64):x}"
    for seat, hand in enumerate(seen.hands):
        if hidden := hand.count(_FACE_DOWN):
            world.hands[seat], cards = hand.replace(_FACE_DOWN, b"") + cards[:hidden], cards[hidden:]
    world.draw_pile = cards[: len(seen.draw_pile)]
    if world.drawn == _FACE_DOWN[0]:
        world.drawn = world.hands[world.to_move][-1]
    return world


def recall(rules: Rules, seen: Position, viewer: int, events: list[Json]) -> None:
    """Add what all of a game's events tell beyond its Table: swapped cards, exits and its length."""
    known = [b""] * len(seen.hands)
    first_of_move: dict[int, str] = {}
    active = len(seen.hands)
    gone_out = 0
    for event in events:
        kind, seat = event["type"], event.get("seat", 0)
        cards = bytes(map(rules.read_card, event.get("cards", ()))).translate(rules.as_held)
        if "number" in event and kind != "timed_out":
            first_of_move.setdefault(event["number"], kind)
        if kind == "drew":
            known[seat] += cards
        elif kind == "swapped" and cards:
            known[seat] = cards
        elif kind == "played":
            known[seat] = without(known[seat], cards)
            if (target := event["target"]) is not None:
                known[seat], known[target] = known[target], known[seat]
        elif kind == "went_out":
            seen.places[seat] = gone_out = event["place"]
            active -= 1
        elif kind == "resigned":
            timed_out = events[event["seq"] - 2]["type"] == "timed_out"
            seen.exits[seat] = "timed_out" if timed_out else "resigned"
            seen.places[seat], known[seat] = gone_out + active, b""
            active -= 1
    seen.turn_moves = sum(kind not in ("called", "caught", "resigned") for kind in first_of_move.values())
    for seat, cards in enumerate(known):
        if seat != viewer:
            seen.hands[seat] = cards + seen.hands[seat][len(cards) :]
