"""A Hand as numbers, and the actions that answer it. Both environments and `as_bot` go through here.

It is made from the Hand alone, so it can leak nothing. docs/learning.md has the layout.
"""

import copy
import operator
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mookao.engine._actions import ActionEncoder
from mookao.json_values import Json, quote
from mookao.rules.errors import InvalidInput
from mookao.rules.registry import RULESETS, pending_types
from mookao.rules.ruleset import Rules
from mookao.rules.worlds import reading_hand, rules_of, seen_position

MOST = 1000  # no count is shown as more than this
# These were released with one layout, which has columns for the words of both. Any other has only its own.
_ONE_LAYOUT = ("makao", "mookao")

Observation = dict[str, NDArray[Any]]


class Turn:
    """One Hand, and the play that its seat is putting together."""

    def __init__(self, hand: Mapping[str, Any]) -> None:
        with reading_hand():
            self._rules, table = rules_of(hand), hand["table"]
            if table is None:
                raise InvalidInput(f"This Hand's game is {hand['status']}, and has had no deal.")
            self._encoder = copy.copy(blank_encoder(self._rules, len(table["hand_sizes"])))
            self._position = seen_position(self._rules, hand) if table["to_move"] == hand["seat"] else None
            self._numbers = self._read(hand)
        self._allowed = self._encoder.allowed(self._position) if self._position else []

    def observe(self) -> Observation:
        numbers, size, chosen = self._numbers.copy(), len(self._rules.card_names), self._encoder.cards
        for card in chosen:
            numbers[size + card] += 1
        if chosen:
            numbers[2 * size + chosen[-1]] = 1
        numbers[self._no_call] = not self._encoder.calls
        mask = np.zeros(len(self._encoder.names), np.int8)
        mask[self._allowed] = 1
        return {"observation": numbers, "action_mask": mask}

    def take(self, action: Any) -> Json | None:
        """The move, if this action completes one. InvalidInput leaves the turn as it was."""
        number = action_number(action)
        if self._position is None or number not in self._allowed:
            names = self._encoder.names
            allowed = ", ".join(f"{n} ({names[n]})" for n in sorted(self._allowed)) or "nothing now"
            raise InvalidInput(f"Action {number} is not in the action mask, which allows {allowed}.")
        move = self._encoder.take(self._position, number)
        self._allowed = [] if move else self._encoder.allowed(self._position)
        return self._rules.write_move(move) if move else None

    def _read(self, hand: Mapping[str, Any]) -> NDArray[np.float32]:
        table, seat = hand["table"], hand["seat"]
        drawn = [hand["drawn"]] if hand["drawn"] else []
        piles = list(map(self._counts, (hand["cards"], (), (), drawn, [table["top"]], table["discards"])))
        pending, (kinds, demands) = table["pending"] or {}, _words_of(self._rules.name)
        numbers = [
            *(pending.get("type") == kind for kind in kinds),
            *(pending.get("value") == value for value in demands),
            pending.get("count", 0),
            table["draw_pile_size"],
            table["has_drawn"],
            False,
        ]
        self._no_call = sum(map(len, piles)) + len(numbers) - 1
        for other in (*range(seat, len(table["hand_sizes"])), *range(seat)):
            numbers += (table["hand_sizes"][other], table["active"][other], table["waits"][other])
            numbers += (table["to_move"] == other, table["catchable"] == other, pending.get("by") == other)
        shown: NDArray[np.float32] = np.minimum(np.concatenate([*piles, numbers], dtype=np.float32), MOST)
        return shown

    def _counts(self, cards: Iterable[str]) -> NDArray[Any]:
        codes = np.fromiter(map(self._rules.read_card, cards), np.intp)
        return np.bincount(codes, minlength=len(self._rules.card_names))


def action_number(action: Any) -> int:
    """An action is an integer of Python's, or a number or array of one from numpy or PyTorch."""
    try:
        number = action.item() if hasattr(action, "item") else action
        return int(number) if isinstance(number, float) and number.is_integer() else operator.index(number)
    except (TypeError, ValueError, RuntimeError):
        raise InvalidInput(f"An action is one whole number, not {quote(action)}.") from None


@lru_cache(maxsize=64)
def blank_encoder(rules: Rules, seats: int) -> ActionEncoder:
    """The encoder is shared, so copy it before choosing anything."""
    return ActionEncoder(rules, seats)


@lru_cache
def _words_of(ruleset: str) -> tuple[list[str], list[str]]:
    """What may be pending, and what may be demanded."""
    games = _ONE_LAYOUT if ruleset in _ONE_LAYOUT else (ruleset,)
    return pending_types(games), [value for game in games for value in RULESETS[game].vocabulary.demands]
