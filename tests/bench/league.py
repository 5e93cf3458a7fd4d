"""What a process for each bot costs the arena, and a class-sized league's time and memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from mookao.lab.workers import usable_cores
from tests.bench.measuring import report, report_ratio, unpack_release
from tests.support.lab import write_bot
from tests.support.sdk import ROOT

ONE_PROCESS = "f4a7867"  # a release whose bots all ran in their worker's interpreter
SHEDS = """
    import random

    def play(hand):
        if random.random() < {chance}:
            return random.choice(hand["legal_moves"])
        return max(hand["legal_moves"], key=lambda move: len(move.get("cards", ())))
"""


def beside_one_process(options):
    with tempfile.TemporaryDirectory() as folder:
        unpack_release(ONE_PROCESS, folder)
        bot = write_bot(Path(folder))

        def rate(server, jobs):
            words = ["arena", bot, bot, "--games", 6000 * jobs, "--jobs", jobs, "--seed", 1, "--json"]
            command = [sys.executable, "-m", "mookao", *map(str, words)]
            done = json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(server)}))
            return done["games"] / done["seconds"]

        for jobs in sorted({1, usable_cores()}):
            runs = [
                (rate(ROOT / "server", jobs), rate(Path(folder, "server"), jobs)) for _ in range(options.runs)
            ]
            now, then = zip(*runs, strict=True)
            report(f"Two first-move bots, {jobs} jobs", now, "games/s")
            report("  both in one process", then, "games/s")
            report_ratio("  ratio", now, then)


def sixty_bots(options):
    with tempfile.TemporaryDirectory() as folder:
        for number in range(60):
            write_bot(Path(folder), SHEDS.format(chance=number / 60), f"bot{number}.py")
        seconds, resident = zip(*(_league(folder) for _ in range(options.runs)), strict=True)
    report("60 bots, 1,000 MooKao games each, in the sandbox", seconds, "s")
    report("  peak resident memory, summed over all its processes", resident, "MB")


def _league(folder):
    result, *figures = measured("league", folder, "--games", 1000)
    assert [(bot["games"], bot["faults"]) for bot in result["bots"]] == [(1000, 0)] * 60
    return figures


def measured(*words):
    """Runs a command of the lab. Returns its JSON, its seconds, and the peak MB of all its processes."""
    began, peak = time.monotonic(), 0
    command = [sys.executable, "-m", "mookao", *map(str, words), "--json"]
    with tempfile.TemporaryFile() as output, subprocess.Popen(command, stdout=output) as league:
        while league.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(league.pid)
                family = (parent, *parent.children(recursive=True))
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                league.wait(3)
        seconds = time.monotonic() - began
        output.seek(0)
        return json.load(output), seconds, peak / 2**20
