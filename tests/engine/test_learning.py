import hashlib
import json
import runpy
import shutil
import sys
import warnings

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env

from mookao.engine import Game, InvalidInput
from mookao.engine.learning import action_names, as_bot, gym_env, observe
from mookao.engine.pettingzoo import env
from mookao_sdk import Client
from tests.support.lab import run_json, write_bot
from tests.support.processes import output_of
from tests.support.sdk import EXAMPLES

# Any change in what it is shown changes its action.
POLICY = """
import zlib
import numpy as np
from mookao.engine.learning import as_bot

def policy(seen):
    allowed = np.flatnonzero(seen["action_mask"])
    return allowed[zlib.crc32(seen["observation"].tobytes()) % len(allowed)]

play = as_bot(policy)
"""
COIN = "import random\ndef play(hand):\n    return random.choice(hand['legal_moves'])\n"


def moves_in(record):
    return [(made["seat"], made["move"]) for made in record["moves"]]


def play_episode(table, policy, **reset):
    (seen, _), is_over = table.reset(**reset), False
    while not is_over:
        assert (table.action_masks() == seen["action_mask"]).all()
        seen, reward, is_over, _, _ = table.step(policy(seen))
    return reward


def first_allowed(seen):
    return seen["action_mask"].argmax()


@pytest.mark.parametrize(
    ("ruleset", "others", "rules"),
    [("mookao", ["random", "greedy"], {"play_on": True}), ("makao", ["random"], {"max_moves": 80})],
)
@pytest.mark.second_stage
def test_a_policy_makes_the_same_moves_in_training_in_the_arena_and_online(
    server, tmp_path, ruleset, others, rules
):
    code = runpy.run_path(path := write_bot(tmp_path, POLICY))
    table = gym_env(ruleset, others, rules=rules)
    reward = play_episode(table, code["policy"], options={"deal": "7/1"})
    moves = moves_in(table.record())
    assert len(moves) > 20
    assert reward == 2 * table.game.scores[0] - 1

    flags = ("--ruleset", ruleset, "--rules", json.dumps(rules), "--seed", 7, "--records", tmp_path)
    run_json("arena", path, *others, "--only-game", 1, *flags)
    assert moves_in(json.loads((tmp_path / "game-000001.json").read_text())) == moves

    client = Client.register(server.url, "Gosia")
    game = client.create_game(ruleset, ["me", *(f"bot:{bot}" for bot in others)], rules=rules, seed="7/1")
    client.play(game["id"], code["play"])
    assert moves_in(client.get_record(game["id"])) == moves


@pytest.mark.parametrize(
    ("ruleset", "released"), [("mookao", "f9bcc5ce83a2ca0b"), ("makao", "ea699bc65d01fd18")]
)
def test_a_hand_is_observed_as_pettingzoo_has_always_shown_it(ruleset, released):
    table, digest, taken = env(ruleset, 3, rules={"max_moves": 60}), hashlib.sha256(), []
    table.reset(seed=3)
    game = table.unwrapped.game
    for step, _ in enumerate(table.agent_iter()):
        for seat, agent in enumerate(table.possible_agents):
            seen, again = table.observe(agent), observe(game.hand(seat), taken * (seat == game.to_move))
            assert all((seen[part] == again[part]).all() for part in seen)
            digest.update(seen["observation"].tobytes() + seen["action_mask"].tobytes())
        if game.to_move is None:
            break
        allowed, version = np.flatnonzero(table.last()[0]["action_mask"]), game.hand()["version"]
        table.step(action := allowed[step * 7919 % len(allowed)])
        taken = [*taken, action] * (game.hand()["version"] == version)
    assert digest.hexdigest()[:16] == released
    assert action_names(ruleset) == table.unwrapped.action_names


@pytest.mark.parametrize(("ruleset", "opponents"), [("mookao", ["greedy"]), ("makao", ["random", "greedy"])])
def test_it_passes_gymnasiums_own_checker_with_no_warning(ruleset, opponents):
    with warnings.catch_warnings(action="error"):
        check_env(gym_env(ruleset, opponents=opponents))


def test_a_file_is_an_opponent_with_the_arenas_luck_until_the_environment_is_closed(tmp_path):
    coin, mine = write_bot(tmp_path, COIN, "coin.py"), write_bot(tmp_path, POLICY)
    run_json("arena", coin, mine, "--only-game", 1, "--seed", 7, "--records", tmp_path)
    table = gym_env("mookao", [coin], seat=1)
    table.reset()  # a game that is left in the middle
    play_episode(table, runpy.run_path(mine)["policy"], options={"deal": "7/1"})
    assert moves_in(table.record()) == moves_in(json.loads((tmp_path / "game-000001.json").read_text()))
    [process] = [child for child in psutil.Process().children() if coin in child.cmdline()]
    table.close()
    assert not process.is_running()


def test_a_class_of_ones_own_is_an_opponent_and_hears_of_every_end():
    ends = []

    class Rival:
        events = "all"
        play = staticmethod(as_bot(first_allowed))

        def finished(self, hand):
            ends.append(hand["events"][-1]["type"])

    table = gym_env("mookao", [Rival])
    table.reset(seed=1)
    assert table.game.hand(0)["table"]["hand_sizes"][0] > 5
    play_episode(table, first_allowed, seed=2)
    assert ends == ["aborted", "finished"]


def test_a_masked_action_loses_the_game_and_says_why():
    table = gym_env("makao")
    table.reset(seed=1)
    _, reward, is_over, _, info = table.step(table.action_names.index("catch"))
    assert (reward, is_over) == (-1, True)
    assert "108 is not in the action mask" in info["illegal_action"]
    with pytest.raises(gymnasium.error.ResetNeeded):
        table.step(0)


def test_a_game_that_ends_before_the_learners_turn_is_dealt_again():
    table = gym_env("makao", rules={"hand_size": 1})
    deals = [table.reset(seed=seed)[1]["deal"] for seed in range(30)]
    lost = [seed for seed, deal in enumerate(deals) if deal != str(seed)]
    assert 0 < len(lost) < 15
    with pytest.raises(InvalidInput, match="over before"):
        table.reset(options={"deal": lost[0]})


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: gym_env("uno"), "no ruleset"),
        (lambda: action_names("uno"), "no ruleset"),
        (lambda: gym_env("makao", "greedy"), "is a list"),
        (lambda: gym_env("makao", []), "2 to 32 seats"),
        (lambda: gym_env("makao", ["gredy"]), "no bot 'gredy'"),
        (lambda: gym_env("makao", seat=2), "seats are 0 to 1"),
        (
            lambda: play_episode(gym_env("makao", [lambda hand: "draw"]), first_allowed),
            "opponent .* not a move",
        ),
        (lambda: observe({"cards": []}), "not a whole Hand"),
        (lambda: as_bot(lambda seen: 108)(Game("makao").hand()), r"108 is not in .* allows .*105 \(draw\)"),
        (lambda: as_bot(lambda seen: (np.array(3), None))(Game("makao").hand()), "one whole number"),
        (lambda: as_bot(first_allowed)(Game("makao", first_seat=0).hand(1)), "not this Hand's turn"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(InvalidInput, match=words):
        make()


def test_a_policy_plays_without_the_extra():
    program = f"""
import sys
sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
{POLICY}
from mookao.engine import Game, learning
print(play(Game("makao").hand())["type"] in ("play", "draw"))
try:
    learning.gym_env("makao")
except ImportError as error:
    print(error)
"""
    assert output_of(sys.executable, "-c", program).split("\n")[:2] == [
        "True",
        "This needs Gymnasium: pip install gymnasium",
    ]


@pytest.mark.second_stage
@pytest.mark.timeout(900)
@pytest.mark.parametrize(("ruleset", "games", "test_games"), [("mookao", 1600, 300), ("makao", 3200, 30)])
def test_the_example_learns_to_beat_random(tmp_path, ruleset, games, test_games):
    folder = shutil.copytree(EXAMPLES / "learner", tmp_path / "my bot")
    flags = ("--ruleset", ruleset, "--games", games, "--test-games", test_games)
    printed = output_of(sys.executable, folder / "train.py", *flags)
    against_random, _ = (line.split() for line in printed.splitlines() if line.startswith("./my bot"))
    assert float(against_random[-3]) > 50
