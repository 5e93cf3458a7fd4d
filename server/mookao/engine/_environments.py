"""What the PettingZoo and Gymnasium environments share. Only they need the extra."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mookao.engine._game import Game
from mookao.engine._turn import MOST, Turn
from mookao.json_values import quote
from mookao.rules.errors import InvalidInput
from mookao.rules.ruleset import Rules

try:
    from gymnasium import spaces
except ImportError as error:
    raise ImportError("This needs Gymnasium: pip install gymnasium") from error

RENDER_MODES = ("ansi", "human")


def new_spaces(rules: Rules, seats: int) -> tuple[Any, Any]:
    """Returns the spaces of observations and of actions."""
    seen = Turn.of_hand(Game(rules.name, seats, rules=rules.options, seed=0).hand()).observe()
    observations = spaces.Dict(
        observation=spaces.Box(0, MOST, seen["observation"].shape, np.float32),
        action_mask=spaces.Box(0, 1, seen["action_mask"].shape, np.int8),
    )
    return observations, spaces.Discrete(len(seen["action_mask"]))


def named_deal(options: Mapping[str, Any] | None) -> str | None:
    """A seed as the server and the arena have them, which needn't be a number."""
    deal = (options or {}).get("deal")
    return None if deal is None else str(deal)


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise InvalidInput(f"render_mode must be ansi or human, not {quote(mode)}.")
    return mode


def render(game: Game, mode: str | None) -> str | None:
    if mode is None:
        return None
    table = game.hand(0)["table"]
    lines = [f"top: {table['top']}, pending: {table['pending']}, to move: {table['to_move']}"]
    lines += (f"player_{seat}: {' '.join(game.hand(seat)['cards'])}" for seat in range(len(table["active"])))
    if mode == "ansi":
        return "\n".join(lines)
    print(*lines, sep="\n", end="\n\n")
    return None
