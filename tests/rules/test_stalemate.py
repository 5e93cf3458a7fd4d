"""A game ends when there is nothing to draw and no card has moved for two rounds."""

import json
from pathlib import Path

import pytest

from mookao.cli.lab.narration import event_lines
from mookao.engine import Game, house_move
from mookao.rules.record import make_record
from mookao.rules.replay import check_record
from mookao.rules.views import show_result
from mookao_sdk.agent.telling import tell_result
from tests.support.games import do, lay_out, play, table

FORMATS = Path(__file__).parents[1] / "formats"


def dry(*hands, top="5H", **rules):
    return lay_out("makao", top, *hands, rest="removed", **rules)


def draws_to_the_end(referee):
    made = 0
    while not referee.game.is_over:
        do(referee, "draw")
        made += 1
    return made


@pytest.mark.parametrize(
    ("ruleset", "top", "hands"),
    [
        ("makao", "5H", ["9C 9S", "8C", "7S 7C"]),
        (
            "mookao",
            "red-0-star",
            ["blue-1-heart blue-2-heart", "blue-3-square", "green-1-heart green-2-heart"],
        ),
    ],
)
def test_two_idle_moves_of_every_seat_end_it_and_the_fewest_cards_win(ruleset, top, hands):
    referee = lay_out(ruleset, top, *hands, rest="removed")
    assert draws_to_the_end(referee) == 6
    assert show_result(referee.game) == {"places": [2, 1, 2], "exits": [None] * 3, "reason": "stalemate"}
    record = make_record(referee.game, referee.moves, referee.events, {})
    assert (record["format_version"], check_record(record).position) == (3, referee.game.position)


def test_without_the_option_it_goes_on_to_the_limit_of_moves():
    referee = dry("9C", "8C", stalemate=False, max_moves=30)
    assert (draws_to_the_end(referee), referee.game.position.end) == (30, "move_limit")


def test_drawing_the_last_card_is_not_idle_but_the_pass_after_it_is():
    referee = dry("9C", "8C", draw_pile="7S")
    do(referee, "draw")
    assert "idle_moves" not in table(referee)
    do(referee, "pass")
    assert (table(referee)["idle_moves"], draws_to_the_end(referee)) == ([1, 0], 3)


def test_a_play_starts_the_count_again_even_if_the_pile_is_dry_at_once():
    hands = "blue-1-heart", "red-3-square blue-3-heart blue-2-square"
    referee = lay_out("mookao", "red-0-star", *hands, rest="removed", voluntary_draw=True)
    for _ in range(3):
        do(referee, "draw")
    play(referee, "red-3-square", moo=True)
    assert (table(referee)["draw_pile_size"], table(referee)["discards"]) == (0, [])
    assert draws_to_the_end(referee) == 4


def test_a_resignation_brings_cards_back():
    referee = dry("9C", "8C", "7C")
    for _ in range(5):
        do(referee, "draw")
    do(referee, "resign")
    assert "idle_moves" not in table(referee)
    do(referee, "draw")
    assert (table(referee)["hand_sizes"], referee.game.is_over) == ([2, 1, 0], False)


def test_lost_turns_do_not_count():
    referee = dry("4H 4S 4C 9C", "8C")
    play(referee, "4H 4S 4C")
    do(referee, "catch", 1)  # the penalty takes all the discards
    do(referee, "pass")
    assert "idle_moves" not in table(referee)
    for _ in range(3):
        do(referee, "draw")
    assert (table(referee)["idle_moves"], table(referee)["to_move"]) == ([2, 0], 1)
    assert draws_to_the_end(referee) == 3


def test_a_seat_that_is_out_keeps_its_place_and_is_not_waited_for():
    referee = dry("6H", "8C 8S", "9C 9S 10C 10S", play_on=True)
    play(referee, "6H")
    do(referee, "draw"), do(referee, "pass")
    assert (draws_to_the_end(referee), show_result(referee.game)["places"]) == (3, [1, 2, 3])


def test_time_outs_count_and_the_record_of_them_holds():
    referee = dry("9C", "8C", draw_pile="7S")
    for _ in range(4):
        referee.time_out()
    record = make_record(referee.game, referee.moves, referee.events, {})
    assert check_record(record).position.end == "stalemate"


def test_a_world_from_a_hand_ends_when_the_game_does():
    setup = {"hands": [["9C"], ["8C", "8S"]], "top": "5H", "rest": "removed"}
    game = Game("makao", setup=setup)
    for left in (4, 3, 2, 1):
        world = Game.from_hand(json.loads(json.dumps(game.hand())))
        if left == 1:
            assert world.rollout({"type": "draw"}) == [1, 0]
        for _ in range(left):
            world.apply({"type": "draw"})
        assert world.result["reason"] == "stalemate"
        game.apply({"type": "draw"})


@pytest.mark.parametrize("name", ["record-1.json", "record-2.json"])
def test_an_earlier_record_and_a_hand_from_that_time_are_without_the_rule(name):
    hand = Game.from_record(FORMATS / name, moves=0).hand()
    assert hand["rules"].pop("stalemate") is False
    assert Game.from_hand(hand).hand()["rules"]["stalemate"] is False


def test_a_bot_that_only_draws_cannot_drag_a_game_out():
    reasons = set()
    for seed in range(20):
        game, idle = Game("makao", seed=seed), 0
        while game.to_move is not None:
            hand = game.hand()
            move = house_move("greedy", hand, seed) if hand["seat"] else hand["legal_moves"][-1]
            is_dry = not (hand["table"]["draw_pile_size"] or hand["table"]["discards"])
            idle = idle + 1 if is_dry and move["type"] != "play" else 0
            game.apply(move)
        assert idle == 4 * (game.result["reason"] == "stalemate")
        reasons.add(game.result["reason"])
    assert reasons == {"stalemate", "went_out"}


def test_the_terminal_and_an_agent_are_told_why_it_ended():
    record = json.loads((FORMATS / "record-3.json").read_bytes())
    [line] = event_lines(check_record(record).rules, record["events"][-1:], ["Ala", "Jan"])
    assert line.plain == "The game ends in a stalemate: 1. Ala, 2. Jan"
    assert "It is a stalemate" in tell_result(record, None)
