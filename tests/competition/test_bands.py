import numpy as np
import pytest

from mookao.competition.bands import BandRule, looks
from mookao.competition.rank_ranges import rank_ranges
from tests.support.exams import SEATS, outcomes, scores_of, sit

pytestmark = pytest.mark.second_stage

MARKS = (0.5, 0.55, 0.6)


@pytest.mark.parametrize("games", [200, 1000])
def test_intervals_hold_the_truth_93_to_97_times_in_100_though_some_play_on(games):
    held, wrong, _ = outcomes(np.linspace(0.4, 0.65, 1500), MARKS, games, seed=1)
    assert 0.93 <= held <= 0.97
    assert wrong <= 0.05


@pytest.mark.parametrize(
    ("truth", "marks"), [(0.4999, (0.5,)), (0.5, MARKS), (0.5499, MARKS), (0.501, (0.5, 0.502))]
)
def test_even_a_student_at_a_mark_has_a_wrong_band_that_is_called_clear_at_most_5_times_in_100(truth, marks):
    _, wrong, borderline = outcomes([truth] * 600, marks, 400, seed=2)
    assert wrong <= 0.05
    assert borderline > 0.85


def test_only_a_student_near_a_mark_plays_on():
    luck = np.random.default_rng(3)
    results = [sit(truth, MARKS, 2000, luck) for truth in (0.3, 0.55, 0.8)]
    assert [(verdict.is_borderline, games) for verdict, _, games in results] == [
        (False, 2000),
        (True, 8000),
        (False, 2000),
    ]
    assert [results[0][0].band, results[2][0].band] == [None, 2]


def test_the_looks_double_and_end_at_the_most():
    assert [looks(10, most) for most in (10, 11, 40, 50)] == [[10], [10, 11], [10, 20, 40], [10, 20, 40, 50]]


def test_a_few_like_results_are_not_clear_but_a_mark_of_nothing_is_always_reached():
    def judged(scores, mark):
        verdict = BandRule([mark], [len(scores)], SEATS).judge(np.array(scores, float))
        return verdict.band, verdict.is_borderline

    assert [judged([1] * rounds, 0.9) for rounds in (1, 5, 99)] == [(0, True), (0, True), (0, False)]
    assert judged([0] * 5, 0) == (0, False)
    assert judged([0] * 5, np.zeros(5)) == (0, True)  # a bot that has only happened to score nothing


def test_a_range_of_ranks_holds_the_true_one_and_is_narrow_where_the_gaps_are_wide():
    luck, truths, held = np.random.default_rng(4), np.linspace(0.6, 0.45, 20), []
    for _ in range(50):
        deals = luck.random((1000, SEATS))
        scores = [scores_of(truth, deals, luck)[: luck.choice([500, 1000])] for truth in (0.9, *truths)]
        ranges = rank_ranges(scores, SEATS)
        assert ranges[0] == (1, 1)
        held += [best <= rank <= worst for rank, (best, worst) in enumerate(ranges, 1)]
    assert np.mean(held) >= 0.95


def test_two_students_are_told_apart_by_the_deals_on_which_they_differ():
    worse = np.random.default_rng(5).integers(0, 2, 1000) / 2
    better = worse + (np.arange(1000) < 30) / 2
    assert rank_ranges([worse, better, better], SEATS) == [(3, 3), (1, 2), (1, 2)]
    assert rank_ranges([worse, better[::-1]], SEATS) == [(1, 2), (1, 2)]
