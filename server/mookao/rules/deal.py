"""The first position: dealt from the seed, or laid out as asked."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from mookao.json_values import Json, quote
from mookao.rules.dice import Dice
from mookao.rules.engine import turn_event
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.events import Drew, Event, Started
from mookao.rules.position import CARD, Position, without
from mookao.rules.ruleset import Rules

MAX_PILE = 440  # eight decks with three jokers each


class Setup(Struct, frozen=True, array_like=True):
    hands: list[bytes]
    pile: bytes
    draw_pile: bytes
    keep_rest: bool


def choose_first_seat(rules: Rules, seed: str, moos: Sequence[int]) -> int:
    longest = max(moos)
    seats = [seat for seat, moo in enumerate(moos) if moo == longest or not rules.longest_moo_starts]
    return Dice(seed, "first").choice(seats)


def deal(
    rules: Rules, seed: str, seats: int, first_seat: int, setup: Setup | None = None
) -> tuple[Position, list[Event]]:
    dice = Dice(seed, "deal")
    if setup is None:
        deck = dice.shuffled(rules.deck)
        index = rules.opening_index(deck)
        pile, draw_pile = deck[index : index + 1], deck[:index] + deck[index + 1 :]
        hands = []
        for seat in range(seats):
            size = rules.hand_size + (rules.starter_extra_cards if seat == first_seat else 0)
            hands.append(draw_pile[:size])
            draw_pile = draw_pile[size:]
    else:
        hands, pile, draw_pile = setup.hands[:], setup.pile, setup.draw_pile
        if setup.keep_rest:
            draw_pile += dice.shuffled(without(rules.deck, _named(rules, setup)))
    position = Position(seed, hands, draw_pile, pile, first_seat, [0] * seats, [0] * seats, [None] * seats)
    position.pending = rules.opening_pending(pile[-1])
    events: list[Event] = [Started(pile, len(draw_pile) + sum(map(len, hands)))]
    events += (Drew(seat, hand, "deal") for seat, hand in enumerate(hands))
    events.append(turn_event(position))
    return position, events


def read_setup(rules: Rules, seats: int, asked: Json) -> Setup:
    for name in asked:
        if name not in ("hands", "top", "draw_pile", "discards", "rest"):
            raise InvalidInput(f"A setup has no field {quote(name)}.")
    listed = asked.get("hands")
    if not isinstance(listed, list) or len(listed) != seats:
        raise InvalidInput(f"setup.hands must be a list of {seats} hands, one for each seat.")
    if asked.get("rest") not in (None, "shuffled", "removed"):
        raise InvalidInput(f"setup.rest must be shuffled or removed, not {quote(asked['rest'])}.")
    hands = [_read_pile(rules, f"hands[{seat}]", hand, face_up=False) for seat, hand in enumerate(listed)]
    if b"" in hands:
        raise InvalidInput(f"setup.hands[{hands.index(b'')}] is empty. Every seat needs a card.")
    setup = Setup(
        hands,
        _read_pile(rules, "discards", asked.get("discards"), face_up=True)
        + _read_pile(rules, "top", [asked.get("top")], face_up=True),
        _read_pile(rules, "draw_pile", asked.get("draw_pile"), face_up=False),
        asked.get("rest") != "removed",
    )
    top = setup.pile[-1]
    if rules.forms(top) != CARD[top]:
        raise InvalidInput(
            f"setup.top must say which card it is, as in {rules.card_names[rules.forms(top)[0]]}."
        )
    if extra := without(_named(rules, setup), rules.deck):
        name, copies = rules.card_names[extra[0]], rules.deck.count(extra[0])
        raise InvalidInput(f"The setup has more copies of {name} than the {copies} in the game.")
    return setup


def write_setup(rules: Rules, setup: Setup) -> Json:
    return {
        "hands": [rules.write_cards(hand) for hand in setup.hands],
        "top": rules.card_names[setup.pile[-1]],
        "draw_pile": rules.write_cards(setup.draw_pile),
        "discards": rules.write_cards(setup.pile[:-1]),
        "rest": "shuffled" if setup.keep_rest else "removed",
    }


def _named(rules: Rules, setup: Setup) -> bytes:
    return b"".join(setup.hands) + setup.draw_pile + setup.pile.translate(rules.as_held)


def _read_pile(rules: Rules, field: str, names: Any, face_up: bool) -> bytes:
    names = [] if names is None else names
    if not isinstance(names, list) or len(names) > MAX_PILE:
        raise InvalidInput(f"setup.{field} must be a list of at most {MAX_PILE} cards.")
    cards = bytearray()
    for name in names:
        if not isinstance(name, str):
            raise InvalidInput(f"setup.{field}: {quote(name)} is not a card.")
        try:
            card = rules.read_card(name)
        except IllegalMove as refusal:
            raise InvalidInput(f"setup.{field}: {refusal.detail}") from None
        if not face_up and rules.as_held[card] != card:
            held = rules.card_names[rules.as_held[card]]
            raise InvalidInput(f"setup.{field}: until it is played, {rules.card_names[card]} is just {held}.")
        cards.append(card)
    return bytes(cards)
