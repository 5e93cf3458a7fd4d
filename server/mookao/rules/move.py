"""A move, and the shape that it has in JSON."""

from msgspec import Struct

from mookao.rules.errors import InvalidInput, Json, quote

TURN_MOVES = frozenset({"play", "draw", "pass"})
MOVE_TYPES = ("play", "draw", "pass", "call", "catch", "resign")
MAX_CARDS = 64  # eight decks hold 56 cards that can be one rank
MAX_CARD_LENGTH = 64

_FIELDS: dict[str, tuple[type, str]] = {
    "type": (str, "a string"),
    "cards": (list, "a list of cards"),
    "call": (bool, "true or false"),
    "demand": (str, "a string"),
    "moo": (bool, "true or false"),
    "target": (int, "a seat number"),
}


class Move(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    type: str
    cards: bytes = b""
    call: bool = False
    demand: str | None = None
    moo: bool = False
    target: int | None = None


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
        if value is None or value is False:
            continue
        kind, in_words = _FIELDS[name]
        if type(value) is not kind and not (kind is str and isinstance(value, str)):
            raise InvalidInput(f"A move's {name} must be {in_words}, not {quote(value)}.")
        fields[name] = value
    if fields.get("type") not in MOVE_TYPES:
        raise InvalidInput(
            f"A move's type must be one of {', '.join(MOVE_TYPES)}, not {quote(fields.get('type'))}."
        )
    if "cards" in fields:
        _check_cards(fields["cards"])
    if not -1000 < fields.get("target", 0) < 1000:
        raise InvalidInput(f"A move's target must be a seat number, not {quote(fields['target'])}.")
    return fields


def _check_cards(cards: list[object]) -> None:
    if len(cards) > MAX_CARDS:
        raise InvalidInput(f"A play has at most {MAX_CARDS} cards, not {len(cards)}.")
    for card in cards:
        if not isinstance(card, str) or len(card) > MAX_CARD_LENGTH:
            raise InvalidInput(f'A card is a short string such as "10H" or "red-3-star", not {quote(card)}.')
