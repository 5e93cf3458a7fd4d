"""Makao's house rules."""

from mookao.json_values import Json
from mookao.rules.options import Option, common_options

PLAYERS_FOR_EACH_DECK = 4

PRESETS: dict[str, Json] = {
    "classic": {},
    "popular": {
        "jokers": 0,
        "queen": "wild",
        "kings_stack": True,
        "first_card_saves": True,
        "ace_must_hold": False,
        "play_on": True,
    },
}

OPTIONS = (
    Option("preset", "choice", "classic", "A set of options; others override it.", choices=tuple(PRESETS)),
    *common_options(hand_size=5),
    Option("jokers", "integer", 2, "Jokers in each deck.", 0, 3),
    Option("decks", "integer", None, "Decks of 52 cards; by default one for every four players.", 1, 8),
    Option(
        "queen",
        "choice",
        "cancel",
        "A queen cancels what is pending, fits anything while nothing is, or is a plain card.",
        choices=("cancel", "wild", "plain"),
    ),
    Option("kings_stack", "boolean", False, "2s, 3s and battle kings answer each other."),
    Option("first_card_saves", "boolean", False, "The first card of a penalty may answer it."),
    Option("pairs", "boolean", True, "A play may have exactly two cards."),
    Option("ace_must_hold", "boolean", True, "An ace may only demand a suit that its player still holds."),
)
