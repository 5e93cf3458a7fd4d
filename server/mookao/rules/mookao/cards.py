"""MooKao's 80 cards: one for each colour, digit and symbol."""

from itertools import product

COLOURS = ("red", "green", "yellow", "blue")
DIGITS = ("0", "1", "2", "3", "4")
SYMBOLS = ("heart", "square", "star", "triangle")
EFFECTS = ("demand_symbol", "demand_digit", "swap", "one_card", "draw_two")

ATTRIBUTE_INDEX = {"colour": 0, "digit": 1, "symbol": 2}
ATTRIBUTES = tuple(product(COLOURS, DIGITS, SYMBOLS))  # by code
PLAIN_NAMES = tuple("-".join(attributes) for attributes in ATTRIBUTES)

# For each card and each of its attributes, the cards that lack it: `bytes.translate` drops them from a hand.
LACKING = tuple(
    tuple(bytes(code for code, other in enumerate(ATTRIBUTES) if value not in other) for value in attributes)
    for attributes in ATTRIBUTES
)

# Our own reconstruction: the rulebook lists no deck.
_SPECIAL = {
    "demand_symbol": "red-0-heart blue-1-star yellow-3-triangle green-4-square",
    "demand_digit": "yellow-0-triangle red-1-heart blue-2-triangle green-3-square red-4-star",
    "swap": "yellow-0-square green-2-star blue-3-heart",
    "one_card": "red-0-triangle red-1-square yellow-1-heart blue-2-star green-3-star green-3-heart "
    "blue-4-triangle yellow-4-square",
    "draw_two": "green-0-star yellow-0-star blue-1-triangle blue-2-heart green-2-square red-3-square "
    "red-4-heart yellow-4-triangle",
}
DEFAULT_EFFECTS = {name: effect for effect, names in _SPECIAL.items() for name in names.split()}
