"""What a model is offered, and how its answer is read."""

import random

import pytest

from mookao import engine
from mookao_sdk.agent.choices import choices_in, read_move
from mookao_sdk.agent.words import UnclearMove, in_words
from tests.support.house_rules import HOUSE_RULES


def hand_of(cards, top, ruleset="makao", rivals=1, **rules):
    others = {"makao": ["5C", "6C"], "mookao": ["blue-0-star", "blue-0-heart"]}[ruleset]
    setup = {"hands": [cards.split(), *([card] for card in others[:rivals])], "top": top}
    return engine.Game(ruleset, rivals + 1, setup=setup, rules=rules, first_seat=0).hand(0)


def play(*cards, **declared):
    return {"type": "play", "cards": list(cards), **declared}


@pytest.mark.parametrize(
    ("ruleset", "rules"),
    [("mookao", {}), ("makao", {"jokers": 3}), ("makao", {"preset": "popular"}), ("makao", HOUSE_RULES)],
)
def test_every_legal_move_reads_back_from_its_words_and_every_number_is_a_legal_move(ruleset, rules):
    dice = random.Random(1)
    for seed in range(4):
        game = engine.Game(ruleset, 3, seed=seed, rules=rules | {"max_moves": 120})
        while game.result is None:
            hand = game.hand()
            assert [read_move(in_words(move), hand) for move in hand["legal_moves"]] == hand["legal_moves"]
            for number, choice in enumerate(choices_in(hand), 1):
                if choice.words != "play JOKER":
                    assert read_move(str(number), hand) == read_move(f"{number}. {choice}", hand)
                    assert read_move(str(number), hand) in hand["legal_moves"]
            move = dice.choice(hand["legal_moves"])
            game.apply(move | {"call": False} if dice.random() < 0.5 else move)


def test_a_jokers_forms_are_one_line_and_so_are_a_cards_demands():
    anything = hand_of("JOKER 8S 9S", "QH", queen="wild")
    assert len({move["cards"][0] for move in anything["legal_moves"] if "JOKER" in str(move)}) == 52
    assert str(choices_in(anything)[-1]) == 'play JOKER (as any card; name the card, as in "4 as 2H")'
    assert list(map(str, choices_in(hand_of("JOKER JH AH 8S", "7H")))) == [
        "play JH (you may add a demand: 5, 6, 7, 8, 9, 10, K)",
        "play AH (you may add a demand: hearts, spades)",
        "draw",
        'play JOKER (as any heart, any 7; name the card, as in "4 as 2H")',
    ]


@pytest.mark.parametrize(
    ("text", "move"),
    [
        (" #1 ", play("JH")),
        ("play 1", play("JH")),
        ("1 demand sixes", play("JH", demand="6")),
        ("2, demanding spades", play("AH", demand="S")),
        ("4 as 7S", play("JOKER:7S")),
        ("4 as the jack of hearts and demand plain kings", play("JOKER:JH", demand="K")),
        ("I play the seven of spades.", play("7S")),
        ("10 hearts", play("10H")),
        ("Play A♥\ufe0f, ask for a diamond", play("AH", demand="D")),
        ("joker as AS", play("JOKER:AS")),
        ("play JH JOKER:jd AS, Makao!", play("JH", "JOKER:JD", "AS", call=True)),
        ("Draw a card", {"type": "draw"}),
        ("catch seat 1", {"type": "catch", "target": 1}),
        ("Makao!", {"type": "call"}),
    ],
)
def test_makao_is_read_as_it_is_said(text, move):
    assert read_move(text, hand_of("JOKER JH AH 8S", "7H")) == move


def test_a_run_is_listed_and_a_last_card_gets_the_call_that_the_table_demands():
    hand = hand_of("9H 10H JH", "9S", **HOUSE_RULES)
    assert str(choices_in(hand)[2]) == "play 9H 10H JH (you may add a demand: 5, 6, 7, 8, 9, 10)"
    for text in ("3", "play the run 9H 10H JH", "9H 10H JH and call Po makale!"):
        assert read_move(text, hand) == play("9H", "10H", "JH", call=True)


def test_a_special_card_moos_unless_it_is_played_silently_and_a_lone_rival_is_the_target():
    cards, swap = "green-2-star green-1-heart red-1-star", "green-2-star:swap"
    duel, three = (hand_of(cards, "green-0-heart", "mookao", rivals) for rivals in (1, 2))
    assert read_move("green two star", duel) == play(swap, moo=True, target=1, call=True)
    assert read_move("green-2-star without mooing", duel) == play(swap)
    assert read_move("green 2 star", three) == play(swap, moo=True)
    assert read_move(f"{swap}, swap with 2", three) == play(swap, moo=True, target=2, call=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "Give one move"),
        ("0", "no move 0"),
        ("9", "no move 9"),
        ("4", "which card the joker is"),
        ("1 as 7H", "not the joker"),
        ("3 demand 7", "Give one move"),
        ("don't draw", "Can't read 'don'"),
        ("play a spade", "Can't read 'spade'"),
        ("draw and pass", "Give one move"),
        ("play JH or draw", "Can't read 'or'"),
        ("JH demand 5 demand 6", "Give one move"),
        ("draw 3", "how many"),
        ("JH " * 700, "at most 2000"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_unclear_is_refused(text, words):
    with pytest.raises(UnclearMove, match=words):
        read_move(text, hand_of("JOKER JH AH 8S", "7H"))
