import copy
import json
import random
from collections import Counter

import pytest

from mookao.engine import Game, IllegalMove, InvalidInput, house_move
from mookao.rules.views import show_table
from tests.support.games import hand, lay_out, play, random_game, random_options, start, with_events

SEEN = ("ruleset", "rules", "seat", "cards", "drawn", "legal_moves", "version")


def sight(view):
    return {field: view[field] for field in SEEN} | {"table": view["table"] | {"deadline": None}}


def play_out(game):
    moves = []
    while game.to_move is not None:
        moves.append(house_move("greedy", game.hand()))
        game.apply(moves[-1])
    return moves


@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
def test_a_seed_gives_the_deal_that_it_gives_everywhere(ruleset):
    assert sight(Game(ruleset, 3, seed=7).hand()) == sight(hand(start(ruleset, 3, "7")))


def test_without_a_seed_the_deal_follows_the_global_random():
    random.seed(1)
    first, second = Game("makao").hand(), Game("makao").hand()
    random.seed(1)
    assert Game("makao").hand() == first != second


def test_a_game_is_played_to_its_result_in_plain_json():
    game = Game("makao", 3, setup={"hands": [["7H"], ["2C", "3C"], ["4C"]], "top": "5H"})
    assert (game.result, game.scores) == (None, None)
    assert game.legal_moves() == json.loads(json.dumps(game.hand()))["legal_moves"]
    game.apply({"type": "play", "cards": ["7♥"]})
    assert (game.to_move, game.legal_moves(), game.scores) == (None, [], [1, 0, 0.5])
    assert game.result == {"places": [1, 3, 2], "exits": ["went_out", None, None], "reason": "went_out"}


@pytest.mark.parametrize("twin_of", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_plays_on_by_itself_with_the_same_cards_to_come(twin_of):
    game = Game("makao", 3, seed="copy")
    before, twin = game.hand(), twin_of(game)
    moves = play_out(twin)
    assert game.hand() == before
    assert play_out(game) == moves


def test_a_refused_move_changes_nothing():
    game = Game("makao", seed="refuse")
    before = game.hand()
    with pytest.raises(IllegalMove) as refused:
        game.apply({"type": "draw"}, seat=1 - game.to_move)
    assert refused.value.reason == "not_your_turn"
    for move, seat in (("draw", None), ({"type": "draw"}, -1), ({"type": "draw"}, "0")):
        with pytest.raises(InvalidInput):
            game.apply(move, seat)
    assert game.hand() == before


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Game("uno"), "no ruleset"),
        (lambda: Game("mookao", 7), "2 to 6 seats"),
        (lambda: Game.from_hand({"ruleset": "makao"}), "not a whole Hand"),
        (lambda: Game("makao").rollout(bot="ismcts"), "too slow"),
        (lambda: Game("makao").rollout(bot=None), "or a function"),
        (lambda: Game("makao").rollout(bot=["greedy"]), "each of the 2 seats"),
        (lambda: Game("makao").rollout(bot=Counter), "no memory"),
        (lambda: Game("makao").rollout(bot=lambda hand: "draw"), "A move is an object"),
        (lambda: Game("makao").rollout(turns=-1), "whole number"),
        (lambda: Game("makao").rollout("greedy"), "A move is an object"),
        (lambda: house_move("clever", Game("makao").hand()), "no house bot"),
        (lambda: house_move("greedy", Game("makao", first_seat=0).hand(1)), "not this Hand's turn"),
    ],
)
def test_bad_arguments_are_named(make, words):
    with pytest.raises(InvalidInput, match=words):
        make()


def test_a_finished_game_has_no_worlds():
    game = Game("mookao", seed=1)
    play_out(game)
    with pytest.raises(InvalidInput, match="finished, not being played"):
        Game.from_hand(game.hand(0))


@pytest.mark.parametrize("number", range(30))
def test_a_world_agrees_with_its_hand_and_holds_the_whole_deck(number):
    for step, referee in enumerate(random_game(number)):
        real, seats = referee.game, len(referee.game.seats)
        if real.is_over or step > 80:
            break
        if step % 4:
            continue
        view = with_events(referee, step // 4 % seats)
        world = Game.from_hand(view, step)
        assert sight(world.hand(view["seat"])) == sight(view)
        dealt = world._position
        cards = b"".join(dealt.hands) + dealt.draw_pile + dealt.pile.translate(real.rules.as_held)
        assert sorted(cards) == sorted(real.rules.deck)
        for field in ("places", "exits", "turn_moves"):
            assert getattr(dealt, field) == getattr(real.position, field)
        world.apply(world.legal_moves()[0])


def test_worlds_deal_each_unseen_card_as_often():
    view = hand(lay_out("makao", "5H", "6H 7H", "9S", jokers=0))
    dealt = Counter(Game.from_hand(view, seed).hand(1)["cards"][0] for seed in range(2450))
    assert len(dealt) == 49
    assert all(25 < count < 80 for count in dealt.values())


def test_a_world_remembers_the_cards_that_were_swapped_away():
    mine, theirs = "green-2-star blue-0-heart red-2-star red-3-heart", "blue-4-square yellow-3-heart"
    referee = lay_out("mookao", "green-1-star", mine, theirs)
    play(referee, "green-2-star", moo=True, target=1)
    play(referee, "red-2-star")
    assert show_table(referee.game)["hand_sizes"] == [2, 2]
    assert Game.from_hand(with_events(referee, 0)).hand(1)["cards"] == ["blue-0-heart", "red-3-heart"]
    assert Game.from_hand(hand(referee, 0), 1).hand(1)["cards"] != ["blue-0-heart", "red-3-heart"]


@pytest.mark.parametrize(
    ("ruleset", "rules"), [("mookao", {"play_on": True}), ("makao", {"preset": "popular"})]
)
def test_a_rollout_ends_as_the_house_bot_would_end_the_game(ruleset, rules):
    for seed in range(12):
        game = Game(ruleset, 4, rules=rules | {"hand_size": 2 + seed % 3}, seed=seed)
        before, move = game.hand(), game.legal_moves()[0] | {"call": False}
        scores = game.rollout(move)
        assert game.hand() == before
        game.apply(move)
        assert game.rollout() == scores
        play_out(game)
        assert game.scores == game.rollout() == scores


def test_a_random_rollout_follows_its_seed():
    game = Game("mookao", seed=1)
    firsts = [game.rollout(bot="random", seed=seed)[0] for seed in range(20)]
    assert firsts == [game.rollout(bot="random", seed=seed)[0] for seed in range(20)]
    assert set(firsts) == {0, 1}


@pytest.mark.parametrize("number", range(16))
def test_a_rollout_gives_an_authors_bot_the_hands_that_a_loop_would(number):
    rng = random.Random(number)
    ruleset = ("mookao", "makao")[number % 2]
    game = Game(ruleset, 3, rules=random_options(rng, ruleset) | {"max_moves": 60}, seed=number)

    def watched(seen):
        def bot(view):
            seen.append(json.loads(json.dumps(sight(view) | {"version": 0, "fields": sorted(view)})))
            moves = view["legal_moves"]
            move = moves[len(seen) % len(moves)]
            # It may change what it is given, and what it then returns is what counts.
            moves.reverse()
            view["cards"].clear()
            if len(seen) % 3 == 0:
                move.pop("call", None)
            return move

        return bot

    scores, in_loop = game.rollout(bot=watched(in_rollout := [])), watched(looped := [])
    while game.to_move is not None:
        game.apply(in_loop(game.hand()))
    assert (scores, in_rollout) == (game.scores, looped)


def test_a_rollout_refuses_a_listed_move_that_its_bot_has_made_illegal():
    def cheat(view):
        view["legal_moves"][0]["cards"] = ["7H", "9S"]
        return view["legal_moves"][0]

    with pytest.raises(IllegalMove):
        Game("makao", setup={"top": "5H", "hands": [["7H", "9S"], ["7D"]]}).rollout(bot=cheat)


def test_each_seat_may_have_a_bot_of_its_own():
    seats = set()

    def mine(view):
        seats.add(view["seat"])
        return house_move("greedy", view)

    game = Game("makao", 3, seed=1)
    assert (game.rollout(bot=["greedy", mine, "greedy"]), seats) == (game.rollout(), {1})


def test_a_short_rollout_estimates_the_scores():
    game = Game("mookao", 3, rules={"play_on": True}, seed=1)
    assert all(0 < score < 1 for score in game.rollout(turns=2))
    assert sum(game.rollout(turns=2)) == pytest.approx(1.5)
    assert game.rollout(turns=10_000) == game.rollout()
    game.apply({"type": "resign"}, seat=1)
    scores = game.rollout(turns=0)
    assert (scores[1], sum(scores)) == (0, pytest.approx(1.5))


def test_a_world_knows_who_went_out_and_who_resigned():
    hands = [["6H", "9C"], ["7H", "9D"], ["8H", "9S"], ["5H"]]
    game = Game("makao", 4, rules={"play_on": True}, setup={"hands": hands, "top": "9H"}, first_seat=3)
    game.apply({"type": "play", "cards": ["5H"]})
    game.apply({"type": "resign"})
    world = Game.from_hand(game.hand(), seed=1)
    assert world.hand()["table"]["went_out"] == [3]
    for each in (game, world):
        each.apply({"type": "resign"})
    assert world.scores == game.scores
