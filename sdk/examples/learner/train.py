"""Trains the network in policy.py by PPO, saves it beside bot.py, and plays it in the arena."""

import argparse
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the cores are busy with games

import numpy as np
from policy import Features, layers

from mookao.engine.learning import gym_env

HERE = Path(__file__).resolve().parent
GAMES = {"mookao": 48_000, "makao": 20_000}  # two or three minutes each, on two cores
GAMES_IN_A_ROUND = 400
SHARES = 2  # of a round, each played in a process of its own
SHORT_GAMES = {"max_moves": 100}  # or a beginner who only draws would take all day
HIDDEN = 48
EPOCHS = 3
BATCH = 1024
RATE = 0.008
LOOK_AHEAD = 0.3  # 1 judges an action by the game's result alone, and 0 by the next estimate alone
CLIP = 0.2
CURIOSITY = 0.01  # a bonus for not being too sure of itself


def new_weights(ruleset, rng):
    _, table, each = Features(ruleset)(gym_env(ruleset).reset(seed=0)[0])
    shapes = {
        "table": (table.size, HIDDEN),
        "action": (each.shape[1], HIDDEN),
        "bias": (HIDDEN,),
        "score": (HIDDEN,),
        "value_table": (table.size, HIDDEN),
        "value_bias": (HIDDEN,),
        "value": (HIDDEN,),
    }
    return {
        name: rng.normal(0, 0.2 if len(s) == 2 else 0.02, s).astype(np.float32) for name, s in shapes.items()
    }


def estimate(weights, table):
    """The hidden layer, and the reward that is expected from here."""
    hidden = np.maximum(0, table @ weights["value_table"] + weights["value_bias"])
    return hidden, hidden @ weights["value"]


def play_games(ruleset, opponent, weights, seed):
    """Returns the wins, and each choice that was made with how well it turned out."""
    env, features, rng = (
        gym_env(ruleset, [opponent], rules=SHORT_GAMES),
        Features(ruleset),
        np.random.default_rng(seed),
    )
    wins, choices = 0, []
    for _ in range(GAMES_IN_A_ROUND // SHARES):
        (seen, _), is_over, made = env.reset(seed=int(rng.integers(2**62))), False, []
        while not is_over:
            allowed, pick = np.flatnonzero(seen["action_mask"]), 0
            if len(allowed) > 1:
                _, table, each = features(seen)
                scores = layers(weights, table, each)[1]
                pick = (scores + rng.gumbel(size=len(scores))).argmax()  # a sample of their softmax
                made.append((table, each, pick, scores[pick] - np.logaddexp.reduce(scores)))
            seen, reward, is_over, _, _ = env.step(allowed[pick])
        wins += reward > 0
        mine, theirs = env.game.hand(0)["table"]["hand_sizes"]
        target = reward + np.log((1 + theirs) / (1 + mine))  # so that one who always loses can still improve
        for choice in reversed(made):
            expected = estimate(weights, choice[0])[1]
            choices.append((*choice, target, target - expected))
            target = LOOK_AHEAD * target + (1 - LOOK_AHEAD) * expected
    env.close()
    return wins, choices


def gradients(weights, choices):
    """Towards the choices that turned out better than expected, and towards better estimates."""
    tables, actions, picks, old, targets, gains = zip(*choices, strict=True)
    counts = np.array([len(each) for each in actions])
    starts, table, each = counts.cumsum() - counts, np.array(tables), np.concatenate(actions)
    tables, picked, gains = table.repeat(counts, 0), starts + picks, np.float32(gains / np.std(gains))
    hidden, scores = layers(weights, tables, each)
    logs = scores - np.logaddexp.reduceat(scores, starts).repeat(counts)
    ratios = np.exp(logs[picked] - old)
    pull = gains * ratios * (np.sign(gains) * (ratios - 1) < CLIP)  # PPO: no further once it has moved enough
    chances = np.exp(logs)
    surprise = np.add.reduceat(chances * logs, starts).repeat(counts) - logs
    on_scores = chances * (CURIOSITY * surprise - pull.repeat(counts))
    on_scores[picked] += pull
    on_hidden = np.outer(on_scores, weights["score"]) * (hidden > 0)
    value_hidden, expected = estimate(weights, table)
    errors = np.float32(targets) - expected
    on_value_hidden = np.outer(errors, weights["value"]) * (value_hidden > 0)
    return {
        "table": tables.T @ on_hidden,
        "action": each.T @ on_hidden,
        "bias": on_hidden.sum(0),
        "score": on_scores @ hidden,
        "value_table": table.T @ on_value_hidden,
        "value_bias": on_value_hidden.sum(0),
        "value": errors @ value_hidden,
    }


class Adam:
    def __init__(self):
        self.means, self.squares, self.steps = {}, {}, 0

    def step(self, weights, gradients, rate):
        self.steps += 1
        for name, gradient in gradients.items():
            mean = self.means[name] = 0.9 * self.means.get(name, 0) + 0.1 * gradient
            square = self.squares[name] = 0.99 * self.squares.get(name, 0) + 0.01 * gradient**2
            size = np.sqrt(square / (1 - 0.99**self.steps)) + 1e-8
            weights[name] += rate * mean / (1 - 0.9**self.steps) / size


def train(ruleset, opponent, games, seed):
    rng, adam, rounds = np.random.default_rng(seed), Adam(), -(-games // GAMES_IN_A_ROUND)
    weights = new_weights(ruleset, rng)
    with multiprocessing.Pool(SHARES) as pool:
        for number in range(rounds):
            shares = [(ruleset, opponent, weights, (seed, number, share)) for share in range(SHARES)]
            wins, played = zip(*pool.starmap(play_games, shares), strict=True)
            choices = [choice for share in played for choice in share]
            for _ in range(EPOCHS):
                for batch in np.array_split(rng.permutation(len(choices)), 1 + len(choices) // BATCH):
                    step = gradients(weights, [choices[index] for index in batch])
                    adam.step(weights, step, RATE * (1 - number / rounds))
            if number % 5 == 4:
                won = sum(wins) / GAMES_IN_A_ROUND
                print(
                    f"After {(number + 1) * GAMES_IN_A_ROUND:,} games, it wins {won:.0%} against {opponent}.",
                    flush=True,
                )
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--ruleset", choices=["mookao", "makao"], default="mookao", help="the game (default: mookao)"
    )
    parser.add_argument(
        "--against", default="greedy", help="any bot that the arena can name (default: greedy)"
    )
    parser.add_argument("--games", type=int, help="to learn from (default: a few minutes' worth)")
    parser.add_argument("--test-games", type=int, default=2000, help="against each house bot, afterwards")
    parser.add_argument("--seed", type=int, default=1, help="of all its luck")
    args = parser.parse_args()
    if (args.games is not None and args.games < GAMES_IN_A_ROUND) or args.test_games < 1 or args.seed < 0:
        parser.error(f"--games is {GAMES_IN_A_ROUND} or more, --test-games 1 or more, and --seed 0 or more")
    try:
        gym_env(args.ruleset, [args.against]).close()
    except (ImportError, ValueError) as error:
        sys.exit(str(error))
    path = HERE / f"{args.ruleset}.npz"
    np.savez(path, **train(args.ruleset, args.against, args.games or GAMES[args.ruleset], args.seed))
    print(f"Saved {path}\n", flush=True)
    for opponent in ("random", "greedy"):
        arena = [
            sys.executable,
            "-m",
            "mookao",
            "arena",
            f"./{HERE.name}",
            opponent,
            "--ruleset",
            args.ruleset,
        ]
        subprocess.run(
            [*arena, "--games", str(args.test_games), "--seed", "exam"], cwd=HERE.parent, check=True
        )


if __name__ == "__main__":
    main()
