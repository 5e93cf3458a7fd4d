"""What pairing deals saves, and how often `compare` or a rating is wrong.

python -m tests.bench.lab_statistics
"""

import random
from statistics import pvariance

from mookao.engine import house_move
from mookao.lab.arena.plan import Plan
from mookao.lab.arena.results import Played
from mookao.lab.arena.scores import mean_score
from mookao.lab.arena.workers import play_deals
from tests.support.leagues import coverage
from tests.support.sprt import SPREADS, simulate

ALIKE = "tests.bench.lab_statistics:nearly_greedy"
TABLES = [(ALIKE, "greedy"), ("ismcts:16", "greedy"), ("greedy", "random"), ("greedy", *["random"] * 3)]


def nearly_greedy(hand):
    return house_move("random" if random.random() < 0.05 else "greedy", hand)


def pairing():
    print("The width of an interval over paired deals, against one over as many separate games")
    for bots in TABLES:
        for ruleset, deals in (("mookao", 1500), ("makao", 400)):
            played = list(play_deals(Plan(bots, ruleset, "1", deals), jobs=1))
            by_deal = [mean_score(deal, 0) for deal in played]
            by_game = [mean_score(Played([places], 0), 0) for deal in played for places in deal.places]
            ratio = (pvariance(by_deal) * len(bots) / pvariance(by_game)) ** 0.5
            print(f"  {' '.join(bots)}, {ruleset}, {deals} deals: {ratio:.2f}", flush=True)


def error_rates():
    print("Wrong verdicts in 3,000 runs with the default margin, alpha and beta, and deals for each run")
    for name, spread in SPREADS.items():
        false_better, equal_deals = simulate(spread, 0.5, 0.02, 0.05, 0.05, runs=3000)
        true_better, better_deals = simulate(spread, 0.52, 0.02, 0.05, 0.05, runs=3000)
        print(
            f"  {name}: equal {false_better:.1%} ({equal_deals:.0f}), "
            f"a margin ahead {1 - true_better:.1%} ({better_deals:.0f})",
            flush=True,
        )


def rating_intervals():
    print("How many ratings' intervals hold the truth, of 24,000")
    for bots, games in ((4, 20), (12, 100), (60, 1000)):
        shares = (f"{size} seats {coverage(size, bots, games, 24_000 // bots):.1%}" for size in (2, 4))
        print(f"  {bots} bots, {games} games each: {', '.join(shares)}", flush=True)
        shares = (f"{size} seats {coverage(size, bots, games, 24_000 // bots, True):.1%}" for size in (2, 4))
        print(f"    on a ladder: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    pairing()
    error_rates()
    rating_intervals()
