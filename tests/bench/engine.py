"""Engine steps, each with its list of legal moves, on one core."""

import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial

from mookao.bots import greedy, ismcts
from mookao.engine import Game, house_move
from mookao.rules.deal import deal
from mookao.rules.engine import advance, legal_moves
from mookao.rules.registry import RULESETS, choose_rules
from tests.bench import peers
from tests.bench.measuring import report, report_ratio, unpack_release
from tests.bench.peer_engines import steps_a_second
from tests.support.house_rules import HOUSE_RULES, MORE_PLAYS, scores_against_itself
from tests.support.sdk import ROOT

LAST_RELEASE = "c7898d0"
_seeds = itertools.count()


def random_games(ruleset):
    rules, rng = choose_rules(ruleset, {}, 4), random.Random(1)

    def play():
        steps, (position, _) = 0, deal(rules, str(next(_seeds)), 4, 0)
        while not position.end:
            advance(
                rules, position, position.to_move, rng.choice(legal_moves(rules, position, position.to_move))
            )
            steps += 1
        return steps

    return play


def beside_peers(options):
    rates, seconds = defaultdict(list), options.seconds / 3
    for _ in range(options.runs):
        for name in RULESETS:
            rates[name].append(steps_a_second(random_games(name), seconds))
        for name in ("rlcard", "open_spiel"):
            rates[name].append(peers.engine_steps(name, seconds))
    for name, values in rates.items():
        report(f"{name}: steps a second", values)
    for ours, theirs in itertools.product(RULESETS, ("rlcard", "open_spiel")):
        report_ratio(f"{ours} beside {theirs}", rates[ours], rates[theirs])


def rollouts(options):
    """From the deal of two-seat games. Both ways make the same moves, which the first counts."""
    for name in RULESETS:
        worlds, rates = [Game(name, seed=seed) for seed in range(300)], defaultdict(list)
        for _ in range(options.runs):
            steps, began = 0, time.process_time()
            for game in map(Game.copy, worlds):
                while game.to_move is not None:
                    game.apply(house_move("greedy", game.hand()))
                    steps += 1
            between = time.process_time()
            for world in worlds:
                world.rollout()
            rates["loop"].append(steps / (between - began))
            rates["rollout"].append(steps / (time.process_time() - between))
        report(f"{name}: steps a second of a loop round house_move", rates["loop"])
        report(f"{name}: of rollout", rates["rollout"])
        report_ratio(f"{name}: rollout beside the loop", rates["rollout"], rates["loop"])


def beside_the_last_release(options):
    def rates(root):
        env = os.environ | {"PYTHONPATH": os.pathsep.join([f"{root}/server", f"{root}/sdk"])}
        command = [sys.executable, "-P", ROOT / "tests/bench/authors.py", str(options.seconds / 3)]
        return json.loads(subprocess.check_output(command, env=env))

    with tempfile.TemporaryDirectory() as folder:
        unpack_release(LAST_RELEASE, folder)
        runs = [(rates(ROOT), rates(folder)) for _ in range(options.runs)]
    for what in runs[0][0]:
        now, then = ([run[side][what] for run in runs] for side in (0, 1))
        report(what, now)
        report(f"  at {LAST_RELEASE}", then)
        report_ratio("  ratio", now, then)


def house_rules(_):
    """What a house bot scores against a twin that plays as if the table had the default rules."""
    each = {name: {name: HOUSE_RULES[name]} for name in MORE_PLAYS}
    together = {"all four": {name: HOUSE_RULES[name] for name in MORE_PLAYS}}
    for bot, choose, tables, deals in (
        ("greedy", greedy.choose, each | together, 2000),
        ("ismcts:70", partial(ismcts.choose, iterations=70), together, 200),
    ):
        for name, rules in tables.items():
            scores = list(scores_against_itself(choose, rules, deals))
            margin = 1.96 * statistics.stdev(scores) / deals**0.5
            report(f"{bot}, {name}: score, ± {100 * margin:.1f}", [100 * statistics.mean(scores)], "%", 1)
