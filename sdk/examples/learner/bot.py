"""Plays what train.py has learnt: `mookao arena FOLDER greedy`, or `mookao-bot FOLDER`."""

from functools import cache
from pathlib import Path

import numpy as np
from policy import best_action

from mookao.engine.learning import as_bot


@cache
def trained_for(ruleset):
    path = Path(__file__).with_name(f"{ruleset}.npz")
    if not path.exists():
        raise FileNotFoundError(f"There is no {path.name} yet. Run train.py --ruleset {ruleset}.")
    return as_bot(best_action(ruleset, dict(np.load(path))))


def play(hand):
    return trained_for(hand["ruleset"])(hand)
