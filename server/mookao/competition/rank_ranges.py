"""The ranks that a student could have, judging each pair by the deals that both have played."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from mookao.competition.bands import ERROR_RATE, Scores, standard_error


def rank_ranges(scores: Sequence[Scores], games_a_round: int) -> list[tuple[int, int]]:
    """Returns each student's best and worst rank. At least 95 in 100 such ranges hold the true one."""
    count = len(scores)
    z = -NormalDist().inv_cdf(ERROR_RATE / (2 * max(count - 1, 1)))  # shared among a student's comparisons
    is_ahead = np.zeros((count, count), bool)
    for rounds in sorted(set(map(len, scores))):  # a pair is last judged on all the rounds that it shares
        some = [index for index, own in enumerate(scores) if len(own) >= rounds]
        table = np.array([scores[index][:rounds] for index in some])
        means = table.mean(axis=1)
        products = (centred := table - means[:, None]) @ centred.T
        squares = np.maximum(products.diagonal()[:, None] + products.diagonal() - 2 * products, 0)
        margins = z * standard_error(squares, rounds, games_a_round)
        is_ahead[np.ix_(some, some)] = means[:, None] - means > margins
    return [(1 + int(is_ahead[:, one].sum()), count - int(is_ahead[one].sum())) for one in range(count)]
