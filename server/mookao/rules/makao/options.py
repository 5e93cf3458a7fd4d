"""Makao's house rules."""

from msgspec import Struct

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


def _later(name: str, default: bool, description: str) -> Option:
    """A rule that the first release lacked, and whose default is how that release played."""
    return Option(name, "boolean", default, description, before=default)


OPTIONS = (
    Option("preset", "choice", "classic", "A set of options; others override it.", choices=tuple(PRESETS)),
    *common_options(hand_size=5),
    Option("jokers", "integer", 2, "Jokers in each deck.", 0, 3),
    Option("decks", "integer", None, "Decks of 52 cards; by default one for every four players.", 1, 8),
    Option(
        "queen",
        "choice",
        "cancel",
        "A queen cancels what is pending, fits anything while nothing is, does neither, or does both.",
        choices=("cancel", "wild", "plain", "wild_cancel"),
        later_choices=("wild_cancel",),
    ),
    Option("kings_stack", "boolean", False, "2s, 3s and battle kings answer each other."),
    Option("first_card_saves", "boolean", False, "The first card of a penalty may answer it."),
    Option("pairs", "boolean", True, "A play may have exactly two cards."),
    Option("ace_must_hold", "boolean", True, "An ace may only demand a suit that its player still holds."),
    _later("jack_may_demand_king", True, "A jack may demand the plain kings, as well as 5 to 10."),
    _later("plain_king_blocks", False, "A plain king, alone, clears the penalty of a battle king on top."),
    _later("any_two_or_three", False, "Any 2 or 3 answers a 2 or 3, whatever its suit."),
    _later("ace_binds_next_only", False, "An ace's demand ends with the next seat's turn."),
    _later("must_call_out", False, "Whoever plays a last card without the call draws 5, and stays in."),
    _later("runs", False, "While nothing is pending, a play may be a run in one suit, up or down."),
)


class HouseRules(Struct, frozen=True, cache_hash=True):
    """The options that bear on a turn. What fits and what is listed are cached by them."""

    queen: str
    kings_stack: bool
    first_card_saves: bool
    pairs: bool
    ace_must_hold: bool
    jack_may_demand_king: bool
    plain_king_blocks: bool
    any_two_or_three: bool
    ace_binds_next_only: bool
    must_call_out: bool
    runs: bool

    @property
    def queen_is_wild(self) -> bool:
        return self.queen in ("wild", "wild_cancel")

    @property
    def queen_cancels(self) -> bool:
        return self.queen in ("cancel", "wild_cancel")
