"""Made-up leagues whose true ratings are known."""

from collections import Counter
from math import log

import numpy as np

from mookao.competition.bradley_terry import MEAN_RATING, fit_ratings
from mookao.lab.league.schedule import seatings


def coverage(table_size, bots, games_each, runs):
    """The share of intervals that hold the true rating. A game ranks strengths plus Gumbel noise, which
    makes each pair's result Bradley–Terry, and the pairs of one game dependent."""
    luck, covered = np.random.default_rng([table_size, bots, games_each]), 0
    tables = np.array(list(seatings(range(bots), table_size, games_each // table_size, "1")))
    for _ in range(runs):
        strengths = luck.normal(0, 0.6, bots)
        places = (-strengths[tables] - luck.gumbel(size=tables.shape)).argsort().argsort()
        games = zip(tables.tolist(), places.tolist(), strict=True)
        ratings = fit_ratings(Counter(tuple(zip(*game, strict=True)) for game in games))
        truths = MEAN_RATING + (strengths - strengths.mean()) * 400 / log(10)
        covered += sum(low <= truths[bot] <= high for bot, (_, (low, high)) in ratings.items())
    return covered / (runs * bots)
