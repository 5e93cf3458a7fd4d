"""Fits the WEIGHTS in bots/*_tactics.py: a logistic regression of who won on the traits of greedy's games.

python tests/bench/ismcts_weights.py
"""

import numpy as np

from mookao.bots.greedy import best_move
from mookao.bots.tactics import TACTICS
from mookao.rules.deal import deal
from mookao.rules.engine import advance
from mookao.rules.registry import choose_rules

GAMES = 15_000


def examples(ruleset):
    rules, traits = choose_rules(ruleset, {}, 2), TACTICS[ruleset].traits
    rows, won = [], []
    for number in range(GAMES):
        position, _ = deal(rules, f"weights {number}", 2, 0)
        while not position.end:
            # Neighbouring positions say much the same, so a third of them will do.
            if position.drawn is None and (position.turn_moves + number) % 3 == 0:
                rows.append(np.subtract(traits(rules, position, 0), traits(rules, position, 1)))
            advance(rules, position, position.to_move, best_move(rules, position))
        won += [position.places[0] == 1] * (len(rows) - len(won))
    return np.array(rows), np.array(won)


def fit(rows, won):
    """Newton's method, with a light pull towards zero."""
    weights = np.zeros(rows.shape[1])
    for _ in range(15):
        chance = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (chance * (1 - chance))) @ rows + np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (won - chance) - weights)
    return weights


if __name__ == "__main__":
    for name in TACTICS:
        print(name, tuple(fit(*examples(name)).round(2).tolist()))
