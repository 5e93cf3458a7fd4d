"""A move, and the shape that it has in JSON."""

from typing import Annotated

from msgspec import Struct

from mookao.json_values import Json, quote
from mookao.rules.errors import InvalidInput
from mookao.shapes import About, described_fields

TURN_MOVES = frozenset({"play", "draw", "pass"})
MOVE_TYPES = ("play", "draw", "pass", "call", "catch", "resign")
MAX_CARDS = 64  # eight decks hold 56 cards that can be one rank
MAX_CARD_LENGTH = 64
_MAX_TARGET = 999


class Move(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """`check_shape` and the API's schemas are derived from this. In JSON, cards are a list of their names."""

    type: Annotated[str, About()]
    cards: Annotated[bytes, About("Bottom first, so the last ends on top.")] = b""
    call: Annotated[
        bool,
        About(
            '"MuuKao!" or "Makao!", with the play that leaves one card. On the last it is the victory cry, '
            "which Makao's `must_call_out` requires."
        ),
    ] = False
    demand: Annotated[str | None, About("Makao: a jack's rank, or an ace's suit.")] = None
    moo: Annotated[bool, About("MooKao: the top card's effect takes place.")] = False
    target: Annotated[int | None, About("The seat to swap with, or to catch.", -_MAX_TARGET, _MAX_TARGET)] = (
        None
    )


_IN_JSON: dict[type, tuple[type, str]] = {
    str: (str, "a string"),
    bytes: (list, "a list of cards"),
    bool: (bool, "true or false"),
    int: (int, "a seat number"),
}
_FIELDS = {field.name: _IN_JSON[field.kind] for field in described_fields(Move)}

DRAW = Move("draw")
PASS = Move("pass")
CALL = Move("call")
RESIGN = Move("resign")


def check_shape(sent: object) -> Json:
    """The fields of a move that say something. Knows neither game: `Rules.read_move` comes next."""
    if not isinstance(sent, dict):
        raise InvalidInput(f'A move is an object such as {{"type": "draw"}}, not {quote(sent)}.')
    fields: Json = {}
    for name, value in sent.items():
        if name not in _FIELDS:
            raise InvalidInput(f"A move has no field {quote(name)}. It has: {', '.join(_FIELDS)}.")
        kind, in_words = _FIELDS[name]
        if type(value) is not kind and hasattr(value, "tolist"):  # one of numpy's
            value = value.tolist()
        if value is None or value is False:
            continue
        if kind is int and type(value) is float and value.is_integer():  # to JSON, 1.0 is a whole number
            value = int(value)
        if type(value) is not kind and not (kind is str and isinstance(value, str)):
            raise InvalidInput(f"A move's {name} must be {in_words}, not {quote(value)}.")
        fields[name] = value
    if fields.get("type") not in MOVE_TYPES:
        raise InvalidInput(
            f"A move's type must be one of {', '.join(MOVE_TYPES)}, not {quote(fields.get('type'))}."
        )
    if "cards" in fields:
        _check_cards(fields["cards"])
    if abs(fields.get("target", 0)) > _MAX_TARGET:
        raise InvalidInput(f"A move's target must be a seat number, not {quote(fields['target'])}.")
    return fields


def _check_cards(cards: list[object]) -> None:
    if len(cards) > MAX_CARDS:
        raise InvalidInput(f"A play has at most {MAX_CARDS} cards, not {len(cards)}.")
    for card in cards:
        if not isinstance(card, str) or len(card) > MAX_CARD_LENGTH:
            raise InvalidInput(f'A card is a short string such as "10H" or "red-3-star", not {quote(card)}.')
