"""How long a review takes, and how often its verdicts are wrong."""

import random
import time
from collections import defaultdict
from functools import partial
from itertools import islice

import numpy as np

from mookao.bots.house import bot_move
from mookao.engine import Game, house_move
from mookao.lab.players import house_bot
from mookao.lab.review.chances import TURNS, try_moves, weigh
from mookao.lab.review.decisions import Decision, decisions_in
from mookao.rules.engine import legal_moves
from mookao.rules.replay import check_record, positions
from mookao.rules.sampling import Worlds
from tests.bench.measuring import report, report_ratio
from tests.support.lab import played_match
from tests.support.manual import blocks
from tests.support.reviews import EQUAL_MOVES, between_equal_moves, planted_blunders, positions_with_a_choice


def beside_ismcts(options):
    """Both on one core, for seat 0 of games that `ismcts` played there."""
    records = [played_match("mookao", "ismcts", "greedy", seed=str(n)).record() for n in range(30)]
    playing, reviewing = [], []
    for _ in range(options.runs):
        playing.append(0)
        reviewing.append(0)
        for record in records:
            for referee in positions(record):
                if referee.game.to_move == 0:
                    began = time.process_time()
                    bot_move(referee, house_bot("ismcts"))
                    playing[-1] += time.process_time() - began
            began = time.process_time()
            check_record(record)
            for decision in decisions_in(record, 0):
                weigh(decision)
            reviewing[-1] += time.process_time() - began
    report("ismcts plays a seat of MooKao in", [1000 * each / len(records) for each in playing], "ms")
    report("its review takes", [1000 * each / len(records) for each in reviewing], "ms")
    report_ratio("the review beside ismcts", reviewing, playing)


def the_pages_bot(_):
    """Its time for a move with a choice, and that of `ismcts`, in their games with each other."""
    exec(blocks("docs/better-bot.md", "python")[-1], page := {})
    bots = {"searcher.py": page["play"], "ismcts": partial(house_move, "ismcts")}
    times = defaultdict(list)
    for seed in range(60):
        game = Game("mookao", seed=seed)
        while game.to_move is not None:
            name, view = list(bots)[(game.to_move + seed) % 2], game.hand(events="all")
            began = time.process_time()
            game.apply(bots[name](view))
            times[name] += [time.process_time() - began] * (len(view["legal_moves"]) > 1)
    for name in bots:
        report(f"{name}: a move with a choice", [1000 * np.mean(times[name])], "ms")


def verdicts(_):
    for name in EQUAL_MOVES:
        decision = between_equal_moves(name)
        wrong = sum(weigh(decision, seed=str(seed)).is_mistake for seed in range(400))
        report(f"equal moves, {name}: called a mistake, of 400", [wrong / 4], "%", 1)
    found = defaultdict(list)
    for loss, decision in islice(planted_blunders("mookao", 0.1, 600), 150):
        found[min(3, int(10 * loss))].append(weigh(decision).is_mistake)
    for tens, each in sorted(found.items()):
        what = f"blunders of {10 * tens} points {'or more' if tens == 3 else f'to {10 * tens + 10}'}"
        report(f"{what}: found, of {len(each)}", [100 * np.mean(each)], "%")
    for ruleset, seats, count, worlds in (
        ("mookao", 2, 100, 1000),
        ("mookao", 4, 40, 800),
        ("makao", 2, 50, 600),
    ):
        _beside_whole_games(ruleset, seats, count, worlds)


def _beside_whole_games(ruleset, seats, count, worlds):
    """Two moves of each position are tried in the same worlds, for a review's turns and to the end."""
    rng, squares, estimated = random.Random(1), [], []
    for game in islice(positions_with_a_choice(ruleset, seats), count):
        known = Worlds(game.hand(events="all"), infer=True)
        decision = Decision(1, known, rng.sample(legal_moves(known.rules, known.seen, game.to_move), 2))
        (short, share), (whole, _) = (try_moves(decision, worlds, turns, "") for turns in (TURNS, None))
        errors = np.diff(short - whole)
        squares.append(errors.mean() ** 2 - errors.var(ddof=1) / worlds)  # less what the noise alone gives
        estimated.append(share)
    error = max(0, np.mean(squares)) ** 0.5 / np.mean(np.square(estimated)) ** 0.5
    report(f"{ruleset} at {seats} seats: the estimate's error in a loss, in points", [100 * error], "", 1)
