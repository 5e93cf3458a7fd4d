"""House rules: what each option may be, and how a request becomes a full set of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from msgspec import UNSET

from mookao.json_values import Json, quote
from mookao.rules.errors import InvalidInput


@dataclass(frozen=True)
class Option:
    name: str
    type: Literal["boolean", "integer", "choice", "card_map"]
    default: Any
    description: str
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[str, ...] | None = None
    # An option that the first release lacked must say under which value games were played until it came.
    # That is its value in any stored game, tournament, ladder, record or Hand that doesn't name it.
    before: Any = UNSET
    later_choices: tuple[str, ...] = ()  # those of `choices` that the first release lacked

    def is_later(self, value: object) -> bool:
        """Whether the first release could not have played a game with this value."""
        return value in self.later_choices or (self.before is not UNSET and value != self.before)

    def check(self, value: object) -> None:
        if self.type == "boolean":
            good, wanted = isinstance(value, bool), "true or false"
        elif self.type == "integer":
            good = type(value) is int and (self.minimum or 0) <= value <= (self.maximum or 0)
            wanted = f"a whole number from {self.minimum} to {self.maximum}"
        elif self.type == "choice":
            good, wanted = value in (self.choices or ()), f"one of {', '.join(self.choices or ())}"
        else:
            good, wanted = isinstance(value, dict), "an object with cards as its keys"
        if not good:
            raise InvalidInput(f"The option {self.name} must be {wanted}, not {quote(value)}.")


def common_options(hand_size: int) -> tuple[Option, ...]:
    return (
        Option("hand_size", "integer", hand_size, "Cards dealt to each seat.", 1, 10),
        Option("play_on", "boolean", False, "Play on for places after the first seat goes out."),
        Option("max_moves", "integer", 5000, "Turn moves after which the game ends.", 1, 20000),
        Option(
            "stalemate", "boolean", True, "The game ends when no card moves for two rounds.", before=False
        ),
    )


def resolve(options: Sequence[Option], presets: Mapping[str, Json], asked: Mapping[str, Any]) -> Json:
    """Every option's value: its default, then the preset's, then the one asked for. Null asks for nothing."""
    known = {option.name: option for option in options}
    for name, value in asked.items():
        if name not in known:
            raise InvalidInput(f"This game has no option {quote(name)}. It has: {', '.join(known)}.")
        if value is not None:
            known[name].check(value)
    chosen = {name: value for name, value in asked.items() if value is not None}
    defaults = {name: option.default for name, option in known.items()}
    return defaults | presets.get(chosen.get("preset", ""), {}) | chosen
