"""Runs the sequential test on made-up deals whose true mean score is known."""

import random
from itertools import accumulate
from math import comb, exp

from mookao.lab.sprt import Sprt

# How often each score of a deal, in even steps from 0 to 1, comes up between equal bots.
SPREADS = {
    "two seats": [0.2, 0.6, 0.2],
    "two seats, like bots": [0.04, 0.92, 0.04],
    "four seats": [comb(12, n) ** 0.5 for n in range(13)],
}


def tilted(spread, mean):
    """The spread, leant over until it has this mean."""
    scores, low, high = [n / (len(spread) - 1) for n in range(len(spread))], -50, 50
    for _ in range(60):
        lean = (low + high) / 2
        weights = [weight * exp(lean * score) for weight, score in zip(spread, scores, strict=True)]
        reached = sum(weight * score for weight, score in zip(weights, scores, strict=True)) / sum(weights)
        low, high = (lean, high) if reached < mean else (low, lean)
    return scores, list(accumulate(weights))


def simulate(spread, mean, margin, alpha, beta, runs):
    """The share of runs that say "better", and the deals that a run takes."""
    rng, (scores, weights) = random.Random(f"{spread} {mean}"), tilted(spread, mean)
    better = deals = 0
    for _ in range(runs):
        test = Sprt(margin, alpha, beta)
        while test.verdict == "undecided":
            test.add(rng.choices(scores, cum_weights=weights)[0])
            deals += 1
        better += test.verdict == "better"
    return better / runs, deals / runs
