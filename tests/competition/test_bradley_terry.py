from math import isfinite, log10

import pytest

from mookao.competition.bradley_terry import fit_pairs, fit_ratings
from tests.support.leagues import coverage, pairs_of


def beats(winner, loser):
    return (winner, 1), (loser, 2)


@pytest.mark.parametrize("table_size", [2, 4])
def test_an_interval_covers_the_truth_93_to_97_times_in_100(table_size):
    assert 0.93 <= coverage(table_size, bots=12, games_each=100, runs=150) <= 0.97


def test_ratings_are_on_the_elo_scale_and_a_tie_is_half_a_win():
    ratings = fit_ratings({beats(7, 9): 7000, beats(9, 7): 2000, ((7, 1), (9, 1)): 1000})
    assert [ratings[bot].rating for bot in (7, 9)] == pytest.approx(
        [1500 + 200 * log10(3), 1500 - 200 * log10(3)], abs=0.1
    )


def test_one_who_won_or_lost_every_game_has_a_finite_rating_and_blurs_nobody_elses():
    even = {beats(1, 2): 500, beats(2, 1): 500}
    ratings = fit_ratings(even | {beats(*pair): 500 for pair in [(0, 1), (0, 2), (0, 3), (1, 3), (2, 3)]})
    assert all(map(isfinite, (*ratings[0].interval, *ratings[3].interval)))
    assert ratings[0].interval[0] > 2000 > 1000 > ratings[3].interval[1]
    assert ratings[0].interval[1] - ratings[0].interval[0] > 500
    assert ratings[1].interval == pytest.approx(fit_ratings(even)[1].interval, abs=1)


def test_players_who_never_met_even_through_others_are_not_told_apart():
    ratings = fit_ratings({beats(0, 1): 900, beats(1, 0): 100, beats(2, 3): 500, beats(3, 2): 500})
    assert ratings[2].interval[0] < ratings[1].rating < ratings[0].rating < ratings[2].interval[1]


def test_a_ladders_interval_covers_the_truth_as_often():
    assert 0.93 <= coverage(4, bots=12, games_each=100, runs=150, as_a_ladder=True) <= 0.975


def test_a_ladders_ratings_are_the_leagues_with_its_anchor_at_1500_whoever_else_comes():
    outcomes = {beats(1, 2): 300, beats(2, 1): 700, beats(2, 3): 450, beats(3, 2): 550, ((1, 1), (3, 1)): 9}
    league, ladder = fit_ratings(outcomes), fit_pairs(pairs_of(outcomes), 2, anchor=1)
    assert ladder[1] == (1500, (1500, 1500))
    assert [one.rating - 1500 for one in ladder.values()] == pytest.approx(
        [one.rating - league[1].rating for one in league.values()]
    )
    later = fit_pairs(pairs_of(outcomes | {beats(4, 2): 900, beats(2, 4): 100}), 2, anchor=1)
    assert later[2].rating == pytest.approx(ladder[2].rating, abs=1)
    assert fit_pairs(pairs_of(outcomes), 2, anchor=None)[2].rating == pytest.approx(league[2].rating)
