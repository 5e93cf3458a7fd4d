"""The fields of a record in each format.

From format 2 it may hold fallback moves and stopped clocks. From format 3 it may name house rules that the
first release lacked, such as `stalemate`, a seat may have `game_seconds`, and the game may have a stand-in.

Published digests cover exactly these, so they never change. A record is cut out of the live views, which may
gain fields, with `only`. To record anything more, add a format.
"""

from collections.abc import Mapping
from typing import Any

from mookao.json_values import Json
from mookao.rules.game import Game
from mookao.rules.registry import RULESETS, earlier_values

FORMAT = "mookao-record"
FORMAT_VERSIONS = (1, 2, 3)

# By field: the shape of the object, or list of objects, that it holds. None keeps its value whole.
Shape = Mapping[str, "Shape | None"]


def _shape(names: str, **nested: Shape) -> Shape:
    return dict.fromkeys(names.split()) | nested


def _event(names: str = "", **nested: Shape) -> Shape:
    return _shape(f"seq type at number {names}", **nested)


_PENDING = _shape("type count value by")
_RESULT = _shape("places exits reason counted_places put_last stand_in_moves")
_TABLE = _shape(
    "top discards draw_pile_size hand_sizes active waits to_move has_drawn deadline catchable",
    pending=_PENDING,
)

GAME = _shape(
    "ruleset rules status commitment fixed_deal rated tournament_id metadata turn_seconds max_timeouts "
    "first_seat created_at stand_in",
    seats=_shape("seat name player_id bot moo_ms game_seconds"),
    result=_RESULT,
)
SETUP = _shape("hands top draw_pile discards rest")
MOVE = _shape("number seat auto at", move=_shape("type cards demand moo target call"))
EVENTS = {
    "joined": _event("seat name player_id bot"),
    "left": _event("seat name player_id bot"),
    "started": _event("top discards draw_pile_size"),
    "turn": _event("seat deadline waits catchable has_drawn", pending=_PENDING),
    "played": _event("seat cards demand effect target"),
    "drew": _event("seat reason count cards"),
    "swapped": _event("seat with count cards"),
    "passed": _event("seat"),
    "skipped": _event("seat"),
    "called": _event("seat"),
    "timed_out": _event("seat"),
    "resigned": _event("seat"),
    "caught": _event("seat by"),
    "reshuffled": _event("count"),
    "went_out": _event("seat place cheered"),
    "finished": _event(result=_RESULT, table=_TABLE),
    "aborted": _event(result=_RESULT, table=_TABLE),
    "clock_stopped": _event("seat"),
    "clock_resumed": _event("seat"),
    "stand_in_started": _event("seat"),
    "stand_in_ended": _event("seat"),
}


def format_of(game: Game) -> int:
    """The first format that can hold it, so that a game which needs nothing new keeps its digest."""
    has_game_clock = any(seat.ms_left is not None for seat in game.seats)
    if has_game_clock or game.settings.stand_in or has_later_rules(game.settings.ruleset, game.rules.options):
        return 3
    return 2 if game.has_faults or game.was_clock_stopped else 1


def only(shape: Shape, value: Any) -> Any:
    """An object, or each in a list, with none but the shape's fields."""
    if isinstance(value, list):
        return [only(shape, item) for item in value]
    return value and {
        name: item if (inner := shape[name]) is None else only(inner, item)
        for name, item in value.items()
        if name in shape
    }


def recorded_rules(ruleset: str, options: Json) -> Json:
    """Leaves out each option that is as games had it before it came, so that their digests stay."""
    earlier = earlier_values(ruleset)
    return {name: value for name, value in options.items() if name not in earlier or value != earlier[name]}


def has_later_rules(ruleset: str, options: Json) -> bool:
    return any(option.is_later(options[option.name]) for option in RULESETS[ruleset].known_options)
