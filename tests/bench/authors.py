"""What a bot's author waits for. It uses public names alone, so a release's code can run it too."""

import inspect
import json
import random
import sys
import time

from mookao.engine import Game
from mookao.engine.learning import gym_env


def gym_steps(ruleset, seconds):
    """A learner that takes any allowed action, against `greedy`. Deals are included."""
    env, rng, steps = gym_env(ruleset), random.Random(1), 0
    (seen, _), began = env.reset(seed=1), time.process_time()
    while (spent := time.process_time() - began) < seconds:
        allowed = seen["action_mask"].nonzero()[0]
        seen, _, is_over, _, _ = env.step(allowed[rng.randrange(len(allowed))])
        if is_over:
            seen, _ = env.reset()
        steps += 1
    return steps / spent


def first_move(hand):
    return hand["legal_moves"][0]


def policy_games(ruleset):
    """By `rollout` where that takes a policy, and otherwise by a loop on a copy."""
    worlds = [Game(ruleset, seed=seed) for seed in range(600 if ruleset == "mookao" else 200)]
    takes_a_policy, began = "turns" in inspect.signature(Game.rollout).parameters, time.process_time()
    for world in worlds:
        if takes_a_policy:
            world.rollout(bot=first_move)
            continue
        game = world.copy()
        while game.to_move is not None:
            game.apply(first_move(game.hand()))
    return len(worlds) / (time.process_time() - began)


if __name__ == "__main__":
    rates = {}
    for name in ("mookao", "makao"):
        rates[f"{name}: Gymnasium steps a second"] = gym_steps(name, float(sys.argv[1]))
        rates[f"{name}: games a second of an author's policy"] = policy_games(name)
    print(json.dumps(rates))
