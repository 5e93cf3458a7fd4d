import pytest

from mookao.rules.engine import legal_moves
from mookao.rules.registry import RULESETS
from mookao.rules.views import show_hand
from tests.support.games import random_game, start


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_read_only_hand_equals_a_plain_one(ruleset):
    referee = start(ruleset, 3, "hands", rules={"max_moves": 200})
    game = referee.game
    while (to_move := game.to_move) is not None:
        for seat in range(3):
            assert show_hand(game, seat, 0, read_only=True) == show_hand(game, seat, 0)
        referee.move(to_move, legal_moves(game.rules, game.position, to_move)[0])
    assert game.moves > 10


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_games_example_card_is_one_of_its_cards(ruleset):
    rules = start(ruleset, 2, "cards").game.rules
    assert rules.read_card(rules.vocabulary.example_card) in rules.deck


def test_no_game_that_the_rules_make_is_taken_for_a_damaged_one():
    assert all(referee.game.is_sound for number in range(60) for referee in random_game(number))
