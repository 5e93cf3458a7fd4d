import random
from collections import Counter
from fractions import Fraction as F
from math import comb, sqrt

import pytest

from mookao.competition.intervals import mean_interval


def test_no_games_say_nothing_and_a_few_wins_say_little():
    assert mean_interval({}) == (0, 1)
    assert mean_interval({F(1): 3}) == (pytest.approx(0.31, abs=0.005), 1)
    assert mean_interval({F(1): 5})[0] < 0.5
    low, high = mean_interval({F(1, 2): 3})
    assert high - low > 0.5


def test_wins_and_losses_give_wilsons_corrected_interval():
    assert mean_interval({F(1): 81, F(0): 182}) == pytest.approx((0.2535, 0.3682), abs=1e-4)


@pytest.mark.parametrize("games", [1, 3, 4, 10, 32, 100])
def test_at_tables_of_two_the_exact_coverage_is_95_percent(games):
    intervals = [mean_interval({F(1): wins, F(0): games - wins}) for wins in range(games + 1)]
    for p in (percent / 100 for percent in range(1, 100)):
        covering = [wins for wins, (low, high) in enumerate(intervals) if low <= p <= high]
        assert sum(comb(games, w) * p**w * (1 - p) ** (games - w) for w in covering) > 0.949


@pytest.mark.parametrize("games", [3, 8, 32, 200])
@pytest.mark.parametrize(
    "weights", [[1, 1, 1], [1, 1, 1, 1], [1, 2, 4, 12], [1, 0, 0, 3, 20, 2], [1, 18, 1], [1] * 32], ids=str
)
def test_at_larger_tables_the_interval_covers_the_true_mean(weights, games):
    rng = random.Random(games)
    scores = [F(place, len(weights) - 1) for place in range(len(weights))]
    truth = sum(score * weight for score, weight in zip(scores, weights, strict=True)) / sum(weights)
    covered = 0
    for _ in range(400):
        places = Counter(rng.choices(range(len(scores)), weights, k=games))
        low, high = mean_interval({scores[place]: count for place, count in places.items()})
        covered += low <= truth <= high
    assert covered >= 370  # 95% is 380, with a standard error of 4.4


def test_after_many_games_it_is_no_wider_than_it_must_be():
    low, high = mean_interval({F(place, 3): 500 for place in range(4)})
    assert high - low == pytest.approx(2 * 1.96 * sqrt(5 / 36 / 2000), rel=0.02)
