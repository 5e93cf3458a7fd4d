import random
from math import log

import pytest

from mookao.lab.arena.results import Played
from mookao.lab.arena.scores import ArenaScores, mean_score
from mookao.lab.sprt import Sprt
from tests.support.sprt import SPREADS, simulate


def tally_of(deals):
    tally = ArenaScores(tuple("abc"[: len(deals[0])]))
    for places in deals:
        tally.add(Played(places, 10))
    return tally


def test_tied_seats_share_their_score_and_each_has_a_win():
    places = [[1, 2, 2], [3, 1, 1], [2, 1, 3]]
    tally = tally_of([places])
    assert [tally.summary(bot)["wins"] for bot in range(3)] == [1, 2, 1]
    scores = [tally.summary(bot)["score"] for bot in range(3)]
    assert scores == pytest.approx([1.5 / 3, 2 / 3, 1 / 3])
    assert scores == [mean_score(Played(places, 0), bot) for bot in range(3)]
    assert (tally.games, tally.moves) == (3, 10)


def test_intervals_count_deals_not_games():
    def width(deals):
        low, high = tally_of(deals).summary(0)["interval"]
        return high - low

    won, lost = [1, 2], [2, 1]
    assert width([[won, won], [lost, lost]] * 200) == pytest.approx(2 * 1.96 * 0.5 / 400**0.5, rel=0.05)
    assert width([[won, lost]] * 400) < 0.02


def test_nineteen_intervals_in_twenty_hold_the_true_score():
    rng, held = random.Random(1), 0
    deals = [[[1, 2], [1, 2]], [[1, 2], [2, 1]], [[2, 1], [2, 1]]]
    for _ in range(400):
        low, high = tally_of(rng.choices(deals, [0.25, 0.6, 0.15], k=150)).summary(0)["interval"]
        held += low <= 0.55 <= high
    assert 0.93 <= held / 400 <= 0.99


def test_with_wins_and_losses_alone_it_is_walds_test():
    test = Sprt(0.1, 0.05, 0.1)
    for score in [1] * 7 + [0] * 3:
        test.add(score)
    assert test.llr == pytest.approx(7 * log(0.6 / 0.5) + 3 * log(0.4 / 0.5), abs=1e-6)
    assert test.bounds == pytest.approx((log(0.1 / 0.95), log(0.9 / 0.05)))


@pytest.mark.parametrize(("score", "verdict"), [(0, "not_better"), (0.5, "not_better"), (1, "better")])
def test_scores_that_never_vary_take_dozens_of_deals_but_do_decide(score, verdict):
    test = Sprt(0.02, 0.05, 0.05)
    verdicts = [test.add(score) for _ in range(80)]
    assert (verdicts[60], verdicts[-1]) == ("undecided", verdict)


@pytest.mark.parametrize("spread", SPREADS)
def test_the_error_rates_are_the_ones_asked_for(spread):
    # 300 runs put a true rate of 10% within 6 to 14 nearly always. Coarse steps make the test err less.
    margin = 0.02 if "like" in spread else 0.06  # like bots differ little, and are told apart sooner
    false_better, _ = simulate(SPREADS[spread], 0.5, margin, 0.1, 0.2, runs=300)
    true_better, _ = simulate(SPREADS[spread], 0.5 + margin, margin, 0.1, 0.2, runs=300)
    assert 0.04 <= false_better <= 0.14
    assert 0.10 <= 1 - true_better <= 0.25
