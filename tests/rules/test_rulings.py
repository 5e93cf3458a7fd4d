"""Rules that the worked cases leave out, each from a position written as text."""

import pytest

from mookao.rules.advice import advise
from mookao.rules.errors import IllegalMove
from mookao.rules.mookao.cards import COLOURS, DEFAULT_EFFECTS, SYMBOLS
from mookao.rules.views import show_events, show_result
from tests.support.games import do, hand, lay_out, play, send, start, table


def event_types(referee, since):
    return [event["type"] for event in show_events(referee.game, referee.events[since:], since + 1, (), {})]


def plays(referee):
    return [" ".join(move["cards"]) for move in hand(referee)["legal_moves"] if "cards" in move]


@pytest.mark.parametrize(
    ("ruleset", "top", "held", "rules", "move", "reason"),
    [
        ("makao", "9H", "5H", {}, {"cards": []}, "no_cards"),
        ("makao", "9H", "5H", {}, {"cards": ["red-1-star"]}, "unknown_card"),
        ("makao", "9H", "5H", {}, {"cards": ["6H"]}, "card_not_held"),
        ("makao", "9H", "5H", {}, {"cards": ["5H"], "moo": True}, "field_not_allowed"),
        ("makao", "9H", "5H", {}, {"cards": ["5H"], "target": 0}, "field_not_allowed"),
        ("makao", "9H", "5H", {}, {"type": "draw", "call": True}, "field_not_allowed"),
        ("makao", "9H", "JOKER", {}, {"cards": ["JOKER"]}, "joker_needs_card"),
        ("makao", "9H", "5H 6H", {}, {"cards": ["5H", "6H"]}, "mixed_ranks"),
        ("makao", "9H", "5H 5S", {"pairs": False}, {"cards": ["5H", "5S"]}, "no_pairs"),
        ("makao", "9H", "5H 6S", {}, {"cards": ["5H"], "demand": "5"}, "demand_not_allowed"),
        ("makao", "9H", "JH 6S", {}, {"cards": ["JH"], "demand": "Q"}, "invalid_demand"),
        ("makao", "9H", "AH 6S", {}, {"cards": ["AH"], "demand": "D"}, "suit_not_held"),
        ("makao", "9H", "QS", {"queen": "plain"}, {"cards": ["QS"]}, "does_not_fit"),
        ("makao", "9H", "5H", {}, {"type": "pass"}, "cannot_pass"),
        ("makao", "9H", "5H", {}, {"type": "call"}, "nothing_to_call"),
        (
            "mookao",
            "red-2-star",
            "red-3-star",
            {},
            {"cards": ["red-3-star"], "demand": "5"},
            "field_not_allowed",
        ),
        ("mookao", "red-2-star", "red-3-star", {}, {"cards": ["red-3-star:swap"]}, "unknown_card"),
        (
            "mookao",
            "red-2-star",
            "red-3-star",
            {},
            {"cards": ["red-3-star"], "target": 1},
            "target_not_allowed",
        ),
        ("mookao", "red-2-star", "red-3-star", {}, {"type": "draw"}, "must_play"),
        ("mookao", "red-0-heart", "red-3-star", {}, {"cards": ["red-3-star"]}, "demand_not_met"),
    ],
)
def test_each_refusal_has_its_reason(ruleset, top, held, rules, move, reason):
    referee = lay_out(ruleset, top, held, "10C" if ruleset == "makao" else "blue-0-heart", **rules)
    with pytest.raises(IllegalMove) as refusal:
        send(referee, 0, {"type": "play"} | move)
    assert refusal.value.reason == reason


@pytest.mark.parametrize(
    ("ruleset", "typed", "written"),
    [
        ("makao", " th ", "10H"),
        ("makao", "q♠\ufe0f", "QS"),
        ("makao", "joker: t♦", "JOKER:10D"),
        ("mookao", " GREEN-2-Square", "green-2-square:draw_two"),
        ("mookao", "green-2-square:DRAW_TWO ", "green-2-square:draw_two"),
    ],
)
def test_cards_are_read_as_people_type_them(ruleset, typed, written):
    rules = start(ruleset, 2).game.rules
    assert rules.card_names[rules.read_card(typed)] == written


def test_each_colour_and_symbol_has_seven_special_cards():
    assert [sum(part in name for name in DEFAULT_EFFECTS) for part in COLOURS + SYMBOLS] == [7] * 8


@pytest.mark.parametrize(("seats", "cards"), [(2, 54), (4, 54), (5, 108), (32, 432)])
def test_makao_has_a_deck_for_every_four_players_and_opens_with_a_plain_card(seats, cards):
    for seed in range(20):
        opening = table(start("makao", seats, str(seed)))
        assert opening["draw_pile_size"] + 5 * seats + 1 == cards
        assert opening["top"][:-1] in ("5", "6", "7", "8", "9", "10")


def test_an_option_beside_a_preset_overrides_it():
    rules = hand(start("makao", 2, rules={"preset": "popular", "jokers": 3}))["rules"]
    assert (rules["jokers"], rules["queen"], rules["play_on"], rules["pairs"]) == (3, "wild", True, True)


def test_a_group_of_more_than_four_is_listed_only_whole_but_any_subset_is_legal():
    referee = lay_out("makao", "5H", "5D 5D 5S 5S 5C 9C", "6H", decks=2)
    assert sorted(len(cards.split()) for cards in plays(referee)) == [1, 1, 1, 5, 5, 5]
    play(referee, "5S 5D 5S")
    assert table(referee)["discards"] == ["5H", "5S", "5D"]


def test_a_joker_may_stand_inside_a_set_and_is_a_joker_again_after_a_reshuffle():
    referee = lay_out("makao", "9H", "KH JOKER 6C 7C", "5D 6D", rest="removed")
    play(referee, "JOKER:KH KH")
    do(referee, "draw")
    assert sorted(hand(referee, 1)["cards"]) == ["5D", "6D", "9H", "JOKER"]


def test_with_no_pairs_a_second_card_is_offered_only_if_a_third_can_follow():
    referee = lay_out("makao", "9H", "5H 5S 5C 6H 6S", "7H", pairs=False)
    rules, position = referee.game.rules, referee.game.position
    after = {
        card: advise(rules, position, 0, {"type": "play", "cards": [card]})["next_cards"]
        for card in ("5H", "6H")
    }
    assert after == {"5H": ["5S", "5C"], "6H": []}


def test_a_waiting_seat_adds_new_waits_to_what_it_owes():
    referee = lay_out("makao", "9H", "4H 4C 4S 4D 5D 6D", "7S")
    play(referee, "4H 4C")
    do(referee, "pass")
    play(referee, "4S 4D")
    assert (table(referee)["waits"], table(referee)["to_move"], table(referee)["pending"]) == (
        [0, 2],
        0,
        None,
    )


def test_the_king_of_spades_reaches_a_waiting_seat_and_play_runs_forward_from_it():
    referee = lay_out("makao", "9H", "KS 5C 6C", "4H 4S 7C 8C", "9D", draw_pile="10D")
    do(referee, "draw")
    do(referee, "pass")
    play(referee, "4H 4S")
    do(referee, "pass")
    play(referee, "KS")
    assert (table(referee)["hand_sizes"], table(referee)["to_move"]) == ([3, 2, 6], 0)


def test_a_demand_ends_when_play_passes_over_the_seat_that_made_it():
    referee = lay_out("makao", "9H", "JH", "8S 5C 6C", "8D 5D 6D", play_on=True)
    play(referee, "JH", demand="8")
    play(referee, "8S")
    assert table(referee)["pending"] == {"type": "rank", "value": "8", "by": 0}
    play(referee, "8D")
    assert table(referee)["pending"] is None


def test_a_queen_cancels_a_demand_only_while_the_jack_is_on_top():
    referee = lay_out("makao", "9H", "JH 5C 6C", "8H QH 6D", "QH 5D 7D", decks=2)
    play(referee, "JH", demand="8")
    assert plays(referee) == ["8H", "QH"]
    play(referee, "8H")
    assert plays(referee) == []


def test_the_first_card_saves_and_the_whole_sum_goes_on():
    referee = lay_out("makao", "9H", "3H 5C 6C", "5D 2H", draw_pile="3S", first_card_saves=True)
    play(referee, "3H")
    do(referee, "draw")
    assert plays(referee) == ["3S"]
    play(referee, "3S")
    assert table(referee)["pending"] == {"type": "draw", "count": 6}


def test_after_a_swap_the_mover_owes_the_call_for_the_hand_received():
    referee = lay_out("mookao", "red-2-star", "green-2-star blue-0-heart blue-1-heart", "red-0-star")
    assert hand(referee)["legal_moves"][0] == {
        "type": "play",
        "cards": ["green-2-star:swap"],
        "moo": True,
        "target": 1,
        "call": True,
    }
    play(referee, "green-2-star", moo=True, target=1)
    assert table(referee)["catchable"] == 0


def test_a_resigned_hand_goes_under_the_draw_pile():
    referee = lay_out("makao", "9H", "5C", "6D 7D", "8S", draw_pile="10S", rest="removed")
    do(referee, "resign", 1)
    assert referee.game.rules.write_cards(referee.game.position.draw_pile) == ["10S", "6D", "7D"]
    assert (table(referee)["to_move"], referee.game.turn) == (0, 1)


def test_the_last_allowed_move_is_applied_in_full():
    referee = lay_out(
        "mookao", "red-2-star", "green-2-square red-0-star red-1-star", "blue-0-heart", max_moves=1
    )
    play(referee, "green-2-square", moo=True)
    assert show_result(referee.game) == {"places": [1, 2], "exits": [None, None], "reason": "move_limit"}


def test_one_time_out_ends_a_whole_makao_turn():
    referee = lay_out("makao", "9H", "5H 6H", "5D", draw_pile="7H")
    since = referee.game.version
    referee.time_out()
    assert event_types(referee, since) == ["timed_out", "drew", "turn", "passed", "turn"]
    assert [(made.move.type, made.auto) for made in referee.moves] == [
        ("draw", "timeout"),
        ("pass", "timeout"),
    ]


def test_a_mookao_time_out_plays_the_first_card_that_fits_alone_and_silent():
    referee = lay_out("mookao", "red-2-star", "blue-0-heart green-2-square red-0-star", "blue-1-heart")
    referee.time_out()
    assert (table(referee)["top"], table(referee)["hand_sizes"]) == ("green-2-square:draw_two", [2, 1])


def test_only_time_outs_in_a_row_resign_a_seat():
    referee = lay_out("makao", "9H", "5H 6H 7H", "5D", max_timeouts=2)
    for acts in (False, True, False, False):
        play(referee, "5H") if acts else referee.time_out()
        if not referee.game.is_over:
            do(referee, "draw")
            do(referee, "pass")
    assert show_result(referee.game) == {"places": [2, 1], "exits": ["timed_out", None], "reason": "resigned"}
    assert len(referee.moves) == 12
