import random
from collections import Counter
from itertools import islice

import pytest

from mookao.lab.pages.language import Language
from mookao.lab.review.chances import EFFORT, weigh
from mookao.lab.review.decisions import decisions_in
from mookao.lab.review.kinds import kind_of
from mookao.lab.review.report import SeatInGame, report, seat_in
from mookao.rules.move import check_shape
from tests.support.games import do, hand, lay_out, play, random_game, send
from tests.support.reviews import EQUAL_MOVES, between_equal_moves, planted_blunders, record_of

pytestmark = pytest.mark.second_stage


def reviewed(referee, seat=0, effort=EFFORT):
    seats = [seat_in("game.json", record_of(referee), seat)]
    return report(seats, (weigh(decision, effort) for decision in seats[0].decisions))


@pytest.mark.parametrize(
    ("game", "made", "kind", "best"),
    [
        (("makao", "5H", "7H 7S", "9H"), {"cards": "7H", "call": True}, "missed_way_out", ["7H", "7S"]),
        (
            ("makao", "5H", "7H JOKER", "9H"),
            {"cards": "7H", "call": True},
            "missed_way_out",
            ["JOKER:7H", "7H"],
        ),
        (("makao", "5H", "7H 8H", "9C 6D 5S"), {"cards": "7H"}, "no_call", None),
        (
            (
                "mookao",
                "green-1-heart",
                "green-2-star blue-0-square",
                " ".join(f"red-{n}-triangle" for n in range(5)),
            ),
            {"cards": "green-2-star", "moo": True, "target": 1},
            "swapped",
            ["green-2-star:swap"],
        ),
    ],
)
def test_a_planted_blunder_is_found_and_named(game, made, kind, best):
    referee = lay_out(*game)
    play(referee, **made)
    [decision] = reviewed(referee)["decisions"]
    assert (decision["mistake"], decision["kind"], decision["number"]) == (True, kind, 1)
    assert decision["best"]["cards"] == best if best else decision["best"]["call"]
    low, high = decision["loss_interval"]
    assert 0 < low < decision["loss"] < high
    chances = {str(tried["move"]): tried["chance"] for tried in decision["moves"]}
    assert decision["loss"] == pytest.approx(max(chances.values()) - chances[str(decision["played"])])


def test_blunders_that_are_planted_in_whole_games_are_found():
    found = [weigh(decision).is_mistake for _, decision in islice(planted_blunders("mookao", 0.3, 120), 6)]
    assert all(found)


@pytest.mark.parametrize("name", EQUAL_MOVES)
def test_between_equal_moves_a_mistake_is_seldom_called_and_no_habit_adds_up(name, effort):
    decision, runs = between_equal_moves(name), 200 * effort
    weighed = [weigh(decision, 100, str(seed)) for seed in range(runs)]
    assert sum(each.is_mistake for each in weighed) <= 0.05 * runs
    assert sum(each.loss for each in weighed) > 0.01 * runs  # the luckiest of equal moves does look better
    about = {"file": "game.json", "game_id": "g", "seat": 0, "player": "Gosia"}
    assert all(
        habit["may_be_luck"] for habit in report([SeatInGame(about, [decision])] * runs, weighed)["habits"]
    )


@pytest.mark.parametrize(
    ("ruleset", "top", "mine", "shown", "hidden"),
    [
        ("makao", "5H", "7H 8H 8S 2C", "7S", ("9C 9D KH", "JOKER AS 3D")),
        (
            "mookao",
            "red-1-star",
            "red-2-star red-2-square red-0-square blue-2-heart",
            "red-4-triangle",
            ("blue-0-star green-4-heart", "yellow-0-square yellow-1-triangle"),
        ),
    ],
)
def test_cards_that_the_seat_could_not_see_change_nothing(ruleset, top, mine, shown, hidden):
    def after(held, draw_pile):
        referee = lay_out(ruleset, top, mine, f"{shown} {held}", draw_pile=draw_pile)
        play(referee, mine.split()[0])
        play(referee, shown)
        send(referee, 0, hand(referee)["legal_moves"][-1])
        return referee

    one, other = after(*hidden), after(*reversed(hidden))
    one.game.settings.seed = "another"
    if ruleset == "makao":  # its last move is a draw, which shows a card only after the decision
        assert hand(one, 0)["cards"] != hand(other, 0)["cards"]
    assert len(reviewed(one, effort=100)["decisions"]) == 2
    assert reviewed(one, effort=100) == reviewed(other, effort=100)
    assert reviewed(one, 1, effort=100) != reviewed(other, 1, effort=100)


def test_a_call_that_follows_its_play_at_once_is_not_forgotten():
    referee = lay_out("makao", "5H", "7H 8C", "9C 6D 5S")
    play(referee, "7H")
    do(referee, "call", seat=0)
    [decision] = reviewed(referee)["decisions"]
    assert (decision["played"].get("call"), decision["mistake"]) == (True, False)


def test_a_move_that_was_made_for_the_seat_is_not_its_decision():
    referee = lay_out("makao", "5H", "7H 7S", "9C 6D 5S")
    referee.time_out()
    assert reviewed(referee)["decisions"] == []


def test_resigning_loses_all_the_chance_that_there_was():
    referee = lay_out("makao", "5H", "7H 7S", "9C", "6D")
    do(referee, "resign")
    [decision] = reviewed(referee)["decisions"]
    assert (decision["kind"], decision["chance"], decision["loss"]) == ("resigned", 0, 1)


def test_any_game_has_decisions_that_can_be_weighed_and_every_difference_has_words():
    kinds, rng = Counter(), random.Random(1)
    for number in range(40):
        *_, referee = random_game(number)
        record = record_of(referee)
        decisions = list(decisions_in(record, 0))
        for decision in decisions:
            rules, seen, made = (
                decision.worlds.rules,
                decision.worlds.seen,
                record["moves"][decision.number - 1],
            )
            assert decision.moves[0].cards == rules.read_move(check_shape(made["move"])).cards
            kinds.update(kind_of(rules, seen, decision.moves[0], other) for other in decision.moves[1:])
        if small := [each for each in decisions if len(each.moves) < 5]:
            assert all(0 <= chance <= 1 for chance in weigh(rng.choice(small), 100).chances)
    assert len(kinds) > 12
    assert set(kinds) <= set(Language("en").words["kinds"])


def test_the_cards_that_a_seat_gave_away_are_shown_as_known():
    referee = lay_out(
        "mookao", "green-1-star", "green-2-star blue-0-heart red-2-star", "red-3-star red-4-star"
    )
    play(referee, "green-2-star", moo=True, target=1)
    play(referee, "red-2-star", call=True)
    play(referee, "red-3-star", call=True)
    known = {each["number"]: each["known_cards"] for each in reviewed(referee, effort=100)["decisions"]}
    assert known == {1: [[], []], 3: [[], ["blue-0-heart"]]}
