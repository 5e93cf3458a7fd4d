from collections import Counter
from functools import partial

import pytest

from mookao.bots import chance, greedy, ismcts
from mookao.bots.house import HOUSE_BOTS
from mookao.rules.dice import Dice
from mookao.rules.engine import judge
from mookao.rules.move import check_shape
from tests.support.games import hand, lay_out, play, random_game, start

THINKERS = pytest.mark.parametrize(
    "choose", [greedy.choose, partial(ismcts.choose, iterations=200)], ids=["greedy", "ismcts"]
)


def choice(choose, referee):
    return choose(hand(referee), Dice("seed", "test"))


def test_only_ismcts_is_slow():
    assert {name: bot.slow for name, bot in HOUSE_BOTS.items()} == {
        "random": False,
        "greedy": False,
        "ismcts": True,
    }


def test_random_picks_each_listed_move_as_often():
    seen, dice = hand(lay_out("makao", "5H", "6H 7H 8H", "9S")), Dice("seed", "test")
    picked = Counter(str(chance.choose(seen, dice)) for _ in range(4000))
    assert len(picked) == 4
    assert all(900 < count < 1100 for count in picked.values())


@pytest.mark.parametrize("number", range(40))
def test_every_bot_moves_legally_under_any_options(number):
    for step, referee in enumerate(random_game(number)):
        game = referee.game
        if game.is_over or step > 60:
            break
        for choose in [greedy.choose] + [partial(ismcts.choose, iterations=24)] * (step % 6 == 0):
            move = game.rules.read_move(check_shape(choice(choose, referee)))
            judge(game.rules, game.position, game.to_move, move)


@THINKERS
def test_a_bot_catches_before_it_plays(choose):
    referee = lay_out("makao", "5H", "6H 9S", "7H 8C")
    play(referee, "6H")
    assert choice(choose, referee) == {"type": "catch", "target": 0}


@THINKERS
def test_a_bot_makes_a_call_that_it_still_owes(choose):
    referee = lay_out("makao", "5H", "4H 4S 9S 9C", "7H 8C")
    referee.game.position.catchable = 0
    assert choice(choose, referee) == {"type": "call"}


@THINKERS
def test_a_bot_calls_with_its_last_card_but_one(choose):
    referee = lay_out("mookao", "red-2-star", "red-2-heart blue-0-square", "green-1-square green-1-heart")
    assert choice(choose, referee) == {"type": "play", "cards": ["red-2-heart"], "call": True}


@THINKERS
def test_a_bot_goes_out_when_it_can_and_cheers(choose):
    move = choice(choose, lay_out("makao", "5H", "7S 7H 7C", "9S"))
    assert (sorted(move["cards"]), move["call"]) == (["7C", "7H", "7S"], True)


@THINKERS
def test_a_bot_defends(choose):
    referee = lay_out("makao", "5H", "KH 9S 8C", "QH 7C 6D")
    play(referee, "KH")
    assert choice(choose, referee)["cards"] == ["QH"]


@THINKERS
def test_a_bot_swaps_a_big_hand_for_the_smallest(choose):
    mine = "green-2-star blue-0-heart blue-4-square yellow-3-heart red-4-triangle red-3-heart yellow-0-heart"
    others = ("red-0-star red-1-star red-2-star red-3-star blue-3-star", "blue-0-star blue-4-star")
    move = choice(choose, lay_out("mookao", "green-1-star", mine, *others))
    assert (move["moo"], move["target"]) == (True, 2)


@THINKERS
def test_a_bot_does_not_swap_a_small_hand_away(choose):
    theirs = "red-0-star red-1-star red-2-heart blue-3-star yellow-2-square blue-0-square"
    assert "moo" not in choice(choose, lay_out("mookao", "green-1-star", "green-2-star blue-0-heart", theirs))


def test_greedy_sheds_the_most_cards_and_keeps_its_joker():
    move = choice(greedy.choose, lay_out("makao", "5H", "JOKER 9H 7H 7S 10C", "9S"))
    assert move["cards"] == ["7H", "7S"]


def test_greedy_demands_what_it_holds():
    assert choice(greedy.choose, lay_out("makao", "5H", "AH 7C 8C 9S", "9D"))["demand"] == "C"
    assert choice(greedy.choose, lay_out("makao", "5H", "JH 7C 8C 8S", "9D"))["demand"] == "8"


def test_ismcts_goes_out_by_a_play_that_is_not_listed():
    move = choice(ismcts.choose, lay_out("makao", "5H", "9S JOKER 9C", "7D"))
    assert move == {"type": "play", "cards": ["JOKER:9H", "9S", "9C"], "call": True}


@pytest.mark.parametrize(
    ("cards", "way_out"),
    [
        ("7H 9H JOKER", ["7H", "JOKER:8H", "9H"]),
        ("6S 7S JOKER", ["JOKER:5S", "6S", "7S"]),
        ("2S JOKER JOKER 4S", ["JOKER:5S", "4S", "JOKER:3S", "2S"]),
    ],
)
def test_ismcts_goes_out_by_a_run_with_a_joker_and_calls(cards, way_out):
    move = choice(ismcts.choose, lay_out("makao", "5H", cards, "7D", runs=True, must_call_out=True))
    assert move == {"type": "play", "cards": way_out, "call": True}


def test_greedy_plays_a_run_unless_it_only_breaks_up_sets():
    assert len(choice(greedy.choose, lay_out("makao", "5H", "7H 8H 9H JC", "9S", runs=True))["cards"]) == 3
    sets = lay_out("makao", "5H", "7H 8H 9H 7S 8S 9C", "9S", runs=True)
    assert len({card[0] for card in choice(greedy.choose, sets)["cards"]}) == 1


def test_greedy_keeps_a_queen_who_is_both_wild_and_a_shield():
    assert choice(greedy.choose, lay_out("makao", "5H", "QH 7H 9C", "9S", queen="wild_cancel"))["cards"] == [
        "7H"
    ]


def test_ismcts_sees_a_win_two_turns_ahead_that_greedy_misses():
    # The 4 costs the other seat its turn, and then both 8s go down on it.
    referee = lay_out("makao", "5H", "4H 8H 8S", "9D 10C", jokers=0)
    assert choice(greedy.choose, referee)["cards"][0] == "8H"
    assert choice(ismcts.choose, referee)["cards"] == ["4H"]


@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
def test_ismcts_repeats_itself_whatever_the_hidden_cards_are(ruleset):
    for seed in "abcd":
        referee = start(ruleset, 3, seed)
        choose, position = partial(ismcts.choose, iterations=60), referee.game.position
        before, other = choice(choose, referee), position.neighbour(position.to_move)
        size = len(position.hands[other])
        mixed = position.draw_pile + position.hands[other]
        position.hands[other], position.draw_pile = mixed[:size], mixed[size:]
        assert choice(choose, referee) == before
