"""A Hand as numbers, and the actions that answer it. Both environments and `as_bot` go through here.

It is made from what the Hand shows alone, so it can leak nothing. docs/engine.md has the layout.
"""

import operator
from array import array
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mookao.engine._actions import ActionEncoder
from mookao.json_values import quote
from mookao.rules.errors import InvalidInput
from mookao.rules.game import Game
from mookao.rules.move import Move
from mookao.rules.position import Pending, Position
from mookao.rules.registry import RULESETS, pending_types
from mookao.rules.ruleset import Rules
from mookao.rules.worlds import reading_hand, rules_of, seen_by, seen_position

MOST = 1000  # no count is shown as more than this
# These were released with one layout, which has columns for the words of both. Any other has only its own.
_ONE_LAYOUT = ("makao", "mookao")
_PILES = 6  # held, chosen so far, chosen last, just drawn, on top, and discarded
_NOTHING_PENDING = Pending("")
_ZERO = array("f", [0])

Observation = dict[str, NDArray[Any]]


class Turn:
    """What a seat sees, and the play that it is putting together."""

    def __init__(self, rules: Rules, seen: Position, seat: int) -> None:
        """`seen` has the hidden cards face down."""
        self.rules, self._seen = rules, seen
        self._encoder = ActionEncoder(rules, len(seen.hands))
        self._is_to_move = seen.to_move == seat and not seen.end
        self._numbers, self._no_call = self._read(seat)
        self._allowed = self._encoder.allowed(seen) if self._is_to_move else []

    @classmethod
    def of_hand(cls, hand: Mapping[str, Any]) -> Self:
        with reading_hand():
            rules = rules_of(hand)
            return cls(rules, seen_position(rules, hand), hand["seat"])

    @classmethod
    def at(cls, game: Game, seat: int) -> Self:
        assert game.position is not None
        return cls(game.rules, seen_by(game.position, seat), seat)

    def observe(self) -> Observation:
        numbers, size, chosen = self._numbers[:], len(self.rules.card_names), self._encoder.cards
        for card in chosen:
            numbers[size + card] += 1
        if chosen:
            numbers[2 * size + chosen[-1]] = 1
        numbers[self._no_call] = not self._encoder.calls
        mask = bytearray(len(self._encoder.names))
        for action in self._allowed:
            mask[action] = 1
        return {
            "observation": np.frombuffer(numbers, np.float32),
            "action_mask": np.frombuffer(mask, np.int8),
        }

    def take(self, action: Any) -> Move | None:
        """The move, if this action completes one. InvalidInput leaves the turn as it was."""
        number = action_number(action)
        if number not in self._allowed:
            names = self._encoder.names
            allowed = ", ".join(f"{n} ({names[n]})" for n in sorted(self._allowed)) or "nothing now"
            raise InvalidInput(f"Action {number} is not in the action mask, which allows {allowed}.")
        move = self._encoder.take(self._seen, number)
        self._allowed = [] if move else self._encoder.allowed(self._seen)
        return move

    def _read(self, seat: int) -> tuple["array[float]", int]:
        """Returns the numbers, and where `no call` goes. For so few, `array` is quicker than numpy."""
        seen, size = self._seen, len(self.rules.card_names)
        pending, (kinds, demands) = seen.pending or _NOTHING_PENDING, _words_of(self.rules.name)
        numbers = _ZERO * (_PILES * size + len(kinds) + len(demands))
        for card in seen.hands[seat]:
            numbers[card] += 1
        if self._is_to_move and seen.drawn is not None:
            numbers[3 * size + seen.drawn] = 1
        numbers[4 * size + seen.pile[-1]] = 1
        for card in seen.pile[:-1]:
            numbers[5 * size + card] += 1
        if pending.type in kinds:
            numbers[_PILES * size + kinds.index(pending.type)] = 1
        if pending.value in demands:
            numbers[_PILES * size + len(kinds) + demands.index(pending.value)] = 1
        rest = [min(pending.count, MOST), len(seen.draw_pile), seen.drawn is not None, False]
        no_call, to_move = len(numbers) + len(rest) - 1, None if seen.end else seen.to_move
        for other in (*range(seat, len(seen.hands)), *range(seat)):
            rest += (len(seen.hands[other]), seen.exits[other] is None, min(seen.waits[other], MOST))
            rest += (to_move == other, seen.catchable == other, pending.by == other)
        numbers.fromlist([*rest])
        return numbers, no_call


def action_number(action: Any) -> int:
    """An action is an integer of Python's, or a number or array of one from numpy or PyTorch."""
    try:
        number = action.item() if hasattr(action, "item") else action
        return int(number) if isinstance(number, float) and number.is_integer() else operator.index(number)
    except (TypeError, ValueError, RuntimeError):
        raise InvalidInput(f"An action is one whole number, not {quote(action)}.") from None


@lru_cache
def _words_of(ruleset: str) -> tuple[list[str], list[str]]:
    """What may be pending, and what may be demanded."""
    games = _ONE_LAYOUT if ruleset in _ONE_LAYOUT else (ruleset,)
    return pending_types(games), [value for game in games for value in RULESETS[game].vocabulary.demands]
