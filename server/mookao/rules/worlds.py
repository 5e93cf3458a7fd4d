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


def position_in_play(rules: Rules, hand: Mapping[str, Any]) -> Position:
    if hand["table"] is None or hand["table"]["to_move"] is None:
        raise InvalidInput(f"This Hand's game is {hand['status']}, not being played.")
    return seen_position(rules, hand)


def seen_position(rules: Rules, hand: Mapping[str, Any]) -> Position:
    """The position with every hidden card face down. It can list the seat's moves, but not be played on."""
    table = hand["table"]
    if table is None:
        raise InvalidInput(f"This Hand's game is {hand['status']}, and has had no deal.")
    hands = [_FACE_DOWN * size for size in table["hand_sizes"]]
    hands[hand["seat"]] = rules.read_cards(hand["cards"])
    # A Table doesn't say in what order seats resigned. No order changes how the others stand.
    out = table.get("went_out", [])
    resigned = [seat for seat, is_active in enumerate(table["active"]) if not is_active and seat not in out]
    places = {seat: at + 1 for at, seat in enumerate(out)} | {
        seat: len(hands) - at for at, seat in enumerate(resigned)
    }
    exits = dict.fromkeys(out, "went_out") | dict.fromkeys(resigned, "resigned")
    drawn = _FACE_DOWN[0] if hand["drawn"] is None else rules.read_card(hand["drawn"])
    return Position(
        "",
        hands,
        _FACE_DOWN * table["draw_pile_size"],
        rules.read_cards([*table["discards"], table["top"]]),
        table["to_move"] or 0,
        list(table["waits"]),
        [places.get(seat, 0) for seat in range(len(hands))],
        [exits.get(seat) for seat in range(len(hands))],
        read_pending(table["pending"]),
        drawn if table["has_drawn"] else None,
        table["catchable"],
        end=hand["status"] if table["to_move"] is None else None,
        idle_moves=bytes(table.get("idle_moves", b"")),
    )


def seen_by(position: Position, seat: int) -> Position:
    """What a seat's Hand shows of a position, without the cost of writing and reading that Hand."""
    seen = position.copy()
    seen.seed, seen.draw_pile = "", _FACE_DOWN * len(position.draw_pile)
    seen.hands = [_FACE_DOWN * len(hand) for hand in position.hands]
    seen.hands[seat] = position.hands[seat]
    if position.drawn is not None and seat != position.to_move:
        seen.drawn = _FACE_DOWN[0]
    return seen


def read_pending(shown: Json | None) -> Pending | None:
    if not shown:
        return None
    return Pending(shown["type"], shown.get("count", 0), shown.get("value", ""), shown.get("by"))


def unseen_cards(rules: Rules, position: Position) -> bytes:
    """The deck less every card that is face up in this position."""
    return without(rules.deck, b"".join(position.hands) + position.pile.translate(rules.as_held))


def deal_world(seen: Position, unseen: bytes, rng: Random) -> Position:
    """Every face-down card dealt at random. Cards left over were taken out of the game by its setup."""
    return turn_up(seen, bytes(sorted(unseen, key=lambda _: rng.random())), rng)


def turn_up(seen: Position, cards: bytes, rng: Random) -> Position:
    """The face-down cards are these, in order: each seat's, and then the draw pile's."""
    world = seen.copy()
    world.seed = f"{rng.getrandbits(64):x}"
    for seat, hand in enumerate(seen.hands):
        if hidden := hand.count(_FACE_DOWN):
            world.hands[seat], cards = hand.replace(_FACE_DOWN, b"") + cards[:hidden], cards[hidden:]
    world.draw_pile = cards[: len(seen.draw_pile)]
    if world.drawn == _FACE_DOWN[0]:
        world.drawn = world.hands[world.to_move][-1]
    return world


def recall(seen: Position, events: list[Json]) -> None:
    """Adds what all of a game's events tell of its course: how seats have left, and its length."""
    first_of_move: dict[int, str] = {}
    active = len(seen.hands)
    gone_out = 0
    for event in events:
        kind, seat = event["type"], event.get("seat", 0)
        if "number" in event and kind != "timed_out":
            first_of_move.setdefault(event["number"], kind)
        if kind == "went_out":
            seen.places[seat] = gone_out = event["place"]
            active -= 1
        elif kind == "resigned":
            timed_out = events[event["seq"] - 2]["type"] == "timed_out"
            seen.exits[seat] = "timed_out" if timed_out else "resigned"
            seen.places[seat] = gone_out + active
            active -= 1
    seen.turn_moves = sum(kind not in ("called", "caught", "resigned") for kind in first_of_move.values())
