"""Made-up leagues whose true ratings are known."""

from collections import Counter
from itertools import combinations
from math import log

import numpy as np

from mookao.competition.bradley_terry import MEAN_RATING, fit_pairs, fit_ratings
from mookao.lab.league.schedule import seatings


def coverage(table_size, bots, games_each, runs, as_a_ladder=False):
    """The share of intervals that hold the true rating. A game ranks strengths plus Gumbel noise, which
    makes each pair's result Bradley–Terry, and the pairs of one game dependent."""
    luck, covered = np.random.default_rng([table_size, bots, games_each]), 0
    tables = np.array(list(seatings(range(bots), table_size, games_each // table_size, "1")))
    for _ in range(runs):
        strengths = luck.normal(0, 0.6, bots)
        places = (-strengths[tables] - luck.gumbel(size=tables.shape)).argsort().argsort()
        games = zip(tables.tolist(), places.tolist(), strict=True)
        outcomes = Counter(tuple(zip(*game, strict=True)) for game in games)
        ratings = fit_pairs(pairs_of(outcomes), table_size, 0) if as_a_ladder else fit_ratings(outcomes)
        truths = MEAN_RATING + (strengths - (strengths[0] if as_a_ladder else strengths.mean())) * 400 / log(
            10
        )
        covered += sum(low <= truths[bot] <= high for bot, (_, (low, high)) in ratings.items() if low < high)
    return covered / (runs * (bots - as_a_ladder))


def pairs_of(outcomes):
    games, wins = Counter(), Counter()
    for outcome, count in outcomes.items():
        for (a, place), (b, other) in combinations(sorted(outcome), 2):
            games[a, b] += count
            wins[a, b] += count * (0.5 if place == other else place < other)
    return [(*pair, games[pair], wins[pair]) for pair in games]
