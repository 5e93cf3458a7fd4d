"""A class-sized exam's speed and memory, and how far its verdicts can be trusted."""

import json
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np

from mookao.competition.intervals import Z_95
from mookao.lab.grading.choices import agreements
from tests.bench.league import SHEDS, measured
from tests.bench.measuring import report
from tests.support.exams import outcomes
from tests.support.lab import write_bot
from tests.support.sdk import EXAMPLES

ERRS = """
    import random
    from mookao.engine import house_move

    def play(hand):
        if random.random() < {chance}:
            return random.choice(hand["legal_moves"])
        return house_move("greedy", hand)
"""
# Ideas that students have by themselves: each sheds the most cards, and breaks a tie in its own way.
TIES = {
    "first": "0",
    "last": "hand['legal_moves'].index(move)",
    "keeps_its_suit": "sum(card[-1:] == top(move)[-1:] for card in hand['cards'])",
    "keeps_its_rank": "sum(card[:1] == top(move)[:1] for card in hand['cards'])",
    "by_name": "top(move)",
}
IDEA = """
    top = lambda move: move.get("cards", [""])[-1]
    play = lambda hand: max(hand["legal_moves"], key=lambda move: (len(move.get("cards", ())), {tie}))
"""


def sixty_students(_):
    with tempfile.TemporaryDirectory() as folder:
        bots = [
            write_bot(Path(folder, "class"), SHEDS.format(chance=n / 60), f"bot{n}.py") for n in range(60)
        ]

        def arena():
            done, seconds, _ = measured("arena", bots[30], "greedy", "--games", 40_000)
            return done["games"] / seconds

        before = arena()
        grades, seconds, peak = measured("grade", Path(folder, "class"), "--out", Path(folder, "exam"))
        rate = sum(student["games"] for student in grades["students"]) / seconds
        arenas = [before, arena()]
        size = sum(file.stat().st_size for file in Path(folder, "exam").rglob("*"))
    report("60 bots, 10,000 MooKao games each, in the sandbox", [seconds], "s")
    report("  games a second, with its practice and its pages", [rate])
    report("  those of the arena for one of them, before and after", arenas)
    report("  ratio", [rate / arena for arena in arenas], "×", 2)
    report("  peak resident memory, summed over all its processes", [peak], "MB")
    report("  its folder", [size / 2**20], "MB")


def verdicts(_):
    for games in (200, 1000, 10_000):
        held, wrong, unclear = 100 * outcomes(np.linspace(0.45, 0.64, 10_000), (0.5, 0.55, 0.6), games, 1)
        at_a_mark = 100 * outcomes([0.5499] * 4000, (0.5, 0.55, 0.6), games, 2)[1]
        print(
            f"{games:,} games: intervals hold {held:.1f}%, borderline {unclear:.1f}%, "
            f"wrong and not borderline {wrong:.2f}%, or at a mark {at_a_mark:.2f}%"
        )
    for ruleset in ("mookao", "makao"):
        with tempfile.TemporaryDirectory() as folder:
            _real_bots(Path(folder), ruleset)


def _real_bots(folder, ruleset):
    ideas = {name: IDEA.format(tie=tie) for name, tie in TIES.items()}
    ideas |= {"counter": (EXAMPLES / "card_counter.py").read_text(), "wrapper": ERRS.format(chance=0)}
    for name, source in {**ideas, "errs": ERRS.format(chance=0.05)}.items():
        write_bot(folder / "class", source, f"{name}.py")
    grades, *_ = measured(
        "grade", folder / "class", "--ruleset", ruleset, "--games", 4000, "--out", folder / "out"
    )
    files = {one["name"]: folder / f"out/games/{one['sha256'][:32]}.json" for one in grades["students"]}
    sittings = {name: json.loads(file.read_bytes()) for name, file in files.items()}
    for pair in (("wrapper", "errs"), ("first", "last"), ("wrapper", "first")):
        a, b = (np.array(sittings[name]["points"]) / 2 for name in pair)
        shared, apart = (
            Z_95 * 100 * (variance / 10_000) ** 0.5 for variance in ((a - b).var(), a.var() + b.var())
        )
        print(
            f"{ruleset}, {' and '.join(pair)}: at 10,000 games, ±{shared:.2f} points on shared deals and "
            f"±{apart:.2f} on separate ones: {shared / apart:.2f}×"
        )
    shares = [alike / faced for *_, alike, faced in agreements([sittings[name]["choices"] for name in ideas])]
    report(
        f"{ruleset}: agreement of {len(ideas)} ideas, pair by pair", [100 * share for share in shares], "%"
    )
    print("  the most alike:", max(zip(shares, combinations(ideas, 2), strict=True))[1])
    print("  pointed out:", [(*pair["bots"], round(pair["agreement"], 3)) for pair in grades["similar"]])
