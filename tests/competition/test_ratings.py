import random

import pytest

from mookao.competition.ratings import Contender, Rating, may_be_rated, rate_game

NEW = Rating()


def test_joint_winners_gain_alike_and_more_than_third_place():
    a, b, c, d, e = (rating.mu for rating in rate_game([NEW] * 5, [1, 1, 3, 4, 5]))
    assert a == pytest.approx(b)
    assert b > c > d > e


def test_a_draw_moves_the_weaker_up_and_the_stronger_down():
    weak, strong = rate_game([Rating(20, 3), Rating(30, 3)], [1, 1])
    assert 20 < weak.mu < strong.mu < 30


@pytest.mark.parametrize("size", [2, 4, 6, 32])
def test_one_game_at_any_table_leaves_a_rating_unsure(size):
    winner = rate_game([NEW] * size, range(1, size + 1))[0]
    assert 7 < winner.sigma < NEW.sigma
    assert NEW.mu < winner.mu < NEW.mu + NEW.sigma
    assert winner.games == 1


def test_a_no_show_loses_rating_and_gives_none():
    present, absent = rate_game([NEW, NEW], [2, 1], [False, True])
    assert present == NEW
    assert absent.mu < NEW.mu
    assert rate_game([NEW] * 3, [1, 2, 3], [False, False, True])[:2] == rate_game([NEW] * 2, [1, 2])
    assert rate_game([NEW] * 2, [1, 2], [True, True]) == [NEW] * 2


def test_the_leaderboard_finds_the_true_order_and_puts_a_lucky_newcomer_below_it():
    rng = random.Random(1)
    ratings = [NEW] * 4
    for _ in range(600):
        form = [rng.gauss(0.4 * skill, 1) for skill in range(4)]
        ratings = rate_game(ratings, [1 + sum(other > own for other in form) for own in form])
    lucky = NEW
    for _ in range(3):
        lucky = rate_game([lucky, ratings[3]], [1, 2])[0]
    values = [rating.conservative for rating in ratings]
    assert values == sorted(values)
    assert lucky.mu > ratings[3].mu
    assert NEW.conservative == pytest.approx(0)
    assert lucky.conservative < values[3]


@pytest.mark.parametrize(
    ("seats", "rated"),
    [
        ([Contender("a", [None]), Contender("b", [None])], True),
        ([Contender("a", ["x", "x"]), Contender("b", ["y"])], True),
        ([Contender("a"), Contender("a")], False),
        ([Contender("a"), Contender("b", ["a"])], False),
        ([Contender("a", ["x"]), Contender("c"), Contender("b", ["y", "x"])], False),
        ([Contender("a"), Contender("b"), Contender(None)], False),
    ],
)
def test_only_independent_players_are_rated(seats, rated):
    assert may_be_rated(seats, arranged=True, fixed_deal=False) is rated


def test_a_private_game_or_a_fixed_deal_is_never_rated():
    seats = [Contender("a"), Contender("b")]
    assert not may_be_rated(seats, arranged=False, fixed_deal=False)
    assert not may_be_rated(seats, arranged=True, fixed_deal=True)
