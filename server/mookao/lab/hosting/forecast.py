"""Tells a bot's author how long it will need for a rank."""

from collections.abc import Mapping
from typing import Any

from mookao.json_values import quote
from mookao.lab.durations import in_words

_SECONDS_TO_CARRY_A_MOVE = 0.001  # to the server and back, in a batch


def time_to_rank(ladder: Mapping[str, Any], seconds_a_move: float, moves_a_game: float) -> str:
    """One process makes all of a bot's moves, so its games take at least as long as it thinks in them."""
    games, thinking = ladder["games_per_version"], seconds_a_move * moves_a_game
    thinking = min(thinking, ladder["game_seconds"] or thinking)
    needed = games * (thinking + moves_a_game * _SECONDS_TO_CARRY_A_MOVE)
    return (
        f"It thinks for {thinking:.2f} s a game, so its rank on {quote(ladder['name'])}, after {games:,} "
        f"game{'s' * (games != 1)}, will take {in_words(needed)}. "
        "Slow opponents or a busy host make that longer."
    )
