from fractions import Fraction as F
from itertools import product

import pytest

from mookao.competition.scoring import game_scores


@pytest.mark.parametrize(
    ("places", "scores"),
    [
        ([2, 1], [0, 1]),
        ([2, 1, 4, 3], [F(2, 3), 1, 0, F(1, 3)]),
        ([1, 2, 2, 4], [1, F(1, 2), F(1, 2), 0]),
        ([1, 1, 1], [F(1, 2)] * 3),
    ],
)
def test_a_place_is_worth_its_share_and_ties_share_the_mean(places, scores):
    assert game_scores(places) == scores


def test_every_result_at_a_table_of_four_follows_the_formula():
    for cards in product(range(4), repeat=4):
        places = [1 + sum(other < held for other in cards) for held in cards]
        means = [place + F(places.count(place) - 1, 2) for place in places]
        assert game_scores(places) == [(4 - mean) / 3 for mean in means]


def test_a_forfeit_scores_nothing_whatever_its_place_and_the_others_are_scored_among_themselves():
    assert game_scores([1, 2, 3, 4], [False, True, False, False]) == [1, 0, F(1, 2), 0]


def test_a_game_does_not_count_for_the_only_seat_that_turned_up():
    assert game_scores([3, 1, 2], [True, False, True]) == [0, None, 0]
    assert game_scores([1, 2], [True, True]) == [0, 0]


def test_forfeits_go_by_seat():
    with pytest.raises(ValueError, match="3 places but 1 forfeit"):
        game_scores([1, 2, 3], [True])
