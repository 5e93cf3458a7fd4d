"""Engine steps, each with its list of legal moves, on one core."""

import itertools
import random
from collections import defaultdict

from mookao.rules.deal import deal
from mookao.rules.engine import advance, legal_moves
from mookao.rules.registry import RULESETS, choose_rules
from tests.bench import peers
from tests.bench.measuring import report, report_ratio
from tests.bench.peer_engines import steps_a_second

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
