import copy
from itertools import permutations, product

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from mookao.engine import Game, InvalidInput
from mookao.engine._actions import ActionEncoder
from mookao.engine.pettingzoo import env
from mookao.rules.engine import advance, judge
from mookao.rules.errors import IllegalMove
from mookao.rules.makao.cards import JACK_DEMANDS, SUITS
from mookao.rules.move import Move
from tests.support.games import lay_out, play
from tests.support.house_rules import HOUSE_RULES

# It warns of every observation that is a dict, unless the environment is one of PettingZoo's own.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
TABLES = [
    ("mookao", 2, {}),
    ("mookao", 5, {"play_on": True}),
    ("makao", 2, {}),
    ("makao", 5, {"preset": "popular"}),
    ("makao", 3, HOUSE_RULES),
]


@pytest.mark.parametrize(("ruleset", "seats", "rules"), TABLES)
def test_it_passes_pettingzoos_own_tests(ruleset, seats, rules):
    api_test(env(ruleset, seats, rules=rules), num_cycles=60)
    seed_test(lambda: env(ruleset, seats, rules=rules), num_cycles=60)


def spelt(speller, position):
    """Every move that the masks lead to. No path may be a dead end."""
    allowed = speller.allowed(position)
    assert allowed
    for action in allowed:
        branch = copy.copy(speller)
        move = branch.take(position, action)
        yield from [move] if move else spelt(branch, position)


def outcome(rules, position, move):
    """What tells one move from another: a call or a moo that does nothing is no difference."""
    after = position.copy()
    advance(rules, after, after.to_move, move)
    return repr(after)


def every_legal_move(rules, position):
    hand, seat = position.hands[position.to_move], position.to_move
    orders = {order for size in range(1, len(hand) + 1) for order in permutations(hand, size)}
    plays = [bytes(forms) for order in orders for forms in product(*map(rules.forms, order))]
    declared = [(demand, False, None) for demand in (None, *JACK_DEMANDS, *SUITS)]
    if "moo" in rules.play_fields:
        declared = [(None, moo, target) for moo in (False, True) for target in (None, 0, 1, 2)]
    moves = [
        Move("play", cards, call, *rest) for cards in plays for call in (False, True) for rest in declared
    ]
    for move in (*moves, Move("draw"), Move("pass"), Move("call"), Move("catch")):
        try:
            judge(rules, position, seat, move)
        except IllegalMove:
            continue
        yield move


def catchable_before_seat_one():
    referee = lay_out("makao", "5H", "4H 9S", "4C 4S QH")
    play(referee, "4H")
    return referee


def facing_a_battle_king():
    referee = lay_out("makao", "5H", "KH 9S 9C", "KD KC KS QH", kings_stack=True, **HOUSE_RULES)
    play(referee, "KH")
    return referee


@pytest.mark.parametrize(
    "make",
    [
        lambda: lay_out("makao", "5H", "JH JOKER JS", "9S"),
        lambda: lay_out("makao", "5H", "AH AS AC 7D", "9S", pairs=False),
        lambda: lay_out("makao", "5H", "7H 7S 9C", "9S", pairs=False),
        catchable_before_seat_one,
        lambda: lay_out("makao", "5H", "9H JOKER JH", "9S", **HOUSE_RULES),
        lambda: lay_out("makao", "5H", "QS KS AS 7D", "9S", pairs=False, **HOUSE_RULES),
        facing_a_battle_king,
        lambda: lay_out(
            "mookao",
            "green-1-star",
            "green-2-star green-0-star blue-1-star red-1-triangle",
            "red-0-star",
            "red-2-star red-3-star",
        ),
    ],
)
def test_the_masks_reach_every_legal_move_and_no_other(make):
    game = make().game
    rules, position = game.rules, game.position
    reached = {
        outcome(rules, position, move) for move in spelt(ActionEncoder(rules, len(game.seats)), position)
    }
    assert reached == {outcome(rules, position, move) for move in every_legal_move(rules, position)}


def test_the_spaces_are_the_documented_ones():
    for ruleset, rules, actions, size in (
        ("mookao", {}, 92, 511),
        ("makao", {}, 121, 661),
        ("makao", HOUSE_RULES, 121, 661),
    ):
        made = env(ruleset, 3, rules=rules)
        assert made.unwrapped.action_names == env(ruleset).unwrapped.action_names
        assert made.action_space("player_0").n == len(made.unwrapped.action_names) == actions
        assert made.observation_space("player_0")["observation"].shape == (size + 6 * 3,)


def test_rewards_are_the_scores_from_minus_one_to_one():
    made, rng, rewards = env("mookao", 3), np.random.default_rng(1), {}
    made.reset(seed=5)
    assert made.unwrapped.game.hand() == Game("mookao", 3, seed="5").hand()
    for agent in made.agent_iter():
        seen, rewards[agent], is_over, _, _ = made.last()
        made.step(None if is_over else rng.choice(np.flatnonzero(seen["action_mask"])))
    assert [rewards[f"player_{seat}"] for seat in range(3)] == [2 * s - 1 for s in made.unwrapped.game.scores]
    assert max(rewards.values()) == 1


def test_others_see_neither_a_hand_nor_a_play_in_the_making():
    made = env("mookao")
    made.reset(seed=1)
    mover = made.agent_selection
    (other,) = set(made.agents) - {mover}
    before, own = made.observe(other), made.observe(mover)
    made.step(np.flatnonzero(own["action_mask"])[0])
    assert (made.observe(mover)["observation"] != own["observation"]).any()
    position = made.unwrapped.game._position
    position.hands[position.to_move] = position.draw_pile[:7]
    assert (made.observe(other)["observation"] == before["observation"]).all()
    assert not before["action_mask"].any()


def test_a_masked_action_is_refused_and_changes_nothing():
    made = env("makao", render_mode="ansi")
    made.reset(seed=1)
    before = made.render()
    with pytest.raises(InvalidInput, match="action mask"):
        made.step(made.unwrapped.action_names.index("pass"))
    assert made.render() == before
