"""A game's own words, from which the API's enums, the terminal and the PettingZoo encoding are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mookao.rules.move import Move


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    """Trained policies depend on the order of everything here, so anything new goes last."""

    example_card: str
    # What a seat may have to answer, each with the words for it.
    pending_types: Mapping[str, str] = field(default_factory=dict)
    # The fields of each pending type, each `int` or the values that it may have. They type the API's Pending.
    pending_fields: Mapping[str, Mapping[str, type[int] | Sequence[str]]] = field(default_factory=dict)
    # The values that may be demanded, each with the words for it.
    demands: Mapping[str, str] = field(default_factory=dict)
    # The ways to declare a play beyond its cards. A target counts seats on from the mover's.
    action_words: Mapping[str, Move] = field(default_factory=dict)
