from mookao.rules.dice import Dice
from mookao.rules.sets import listed_orders, listed_sets


def with_words(*words):
    dice = Dice("", "")
    dice._words = iter(words)
    return dice


def test_a_word_that_would_be_unfair_is_thrown_away_and_no_other():
    unfair, last_fair = 2**32 - 1, 2**32 - 2  # for 3
    assert with_words(unfair, unfair, 4).below(3) == 1
    assert with_words(last_fair).below(3) == 2
    assert with_words(unfair, 0, unfair).shuffled(b"abc") == b"cba"
    assert with_words(last_fair, 0).shuffled(b"abc") == b"bac"


def test_the_quick_list_of_sets_is_the_plain_one():
    for size in range(2, 21):
        group = Dice("sets", str(size)).shuffled(bytes(range(80)))[:size]
        assert listed_sets(group) == [order for order in listed_orders(group, group) if len(order) > 1]
