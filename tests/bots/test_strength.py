from statistics import mean

import pytest

from mookao.bots import greedy
from tests.support.house_rules import HOUSE_RULES, MORE_PLAYS, scores_against_itself
from tests.support.lab import run_json

pytestmark = pytest.mark.second_stage


@pytest.mark.parametrize(("ruleset", "games"), [("mookao", 1500), ("makao", 100)])
def test_greedy_scores_at_least_seventy_per_cent_against_random(ruleset, games):
    result = run_json("arena", "greedy", "random", "--ruleset", ruleset, "--games", games, "--seed", 1)
    assert result["bots"][0]["interval"][0] > 0.7


def test_greedy_beats_a_twin_that_doesnt_use_the_house_rules():
    assert (
        mean(scores_against_itself(greedy.choose, {name: HOUSE_RULES[name] for name in MORE_PLAYS}, 150))
        > 0.6
    )


def test_ismcts_beats_greedy_even_with_a_tenth_of_its_effort():
    result = run_json("arena", "ismcts:70", "greedy", "--ruleset", "makao", "--games", 100, "--seed", 1)
    assert result["bots"][0]["score"] > 0.55
