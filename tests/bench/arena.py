"""The arena's speed and memory, and the time that ismcts takes over a move.

python tests/bench/arena.py
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from mookao.engine import Game, house_move
from mookao.lab.workers import usable_cores


def arena(*words):
    """Its JSON, and the peak resident megabytes of the command and of its largest worker."""
    command = [sys.executable, "-m", "mookao", "arena", *map(str, words), "--seed", "1", "--json"]
    peaks = Counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                for member in (parent, *parent.children(recursive=True)):
                    peaks[member is parent] = max(peaks[member is parent], member.memory_info().rss / 2**20)
            time.sleep(0.1)
        return json.loads(process.stdout.read()), peaks[True], peaks[False]


def speed(bot):
    print("Two seats against greedy, start-up included")
    for ruleset, games in (("mookao", 10_000), ("makao", 3_000)):
        for jobs in sorted({1, usable_cores()}):
            result, *_ = arena(bot, "greedy", "--ruleset", ruleset, "--games", games * jobs, "--jobs", jobs)
            games_rate, moves_rate = (result[count] / result["seconds"] for count in ("games", "moves"))
            print(f"  {ruleset}, {jobs} jobs: {games_rate:,.0f} games/s, {moves_rate:,.0f} moves/s")


def memory(bot):
    print("Peak resident memory, mookao, all cores")
    for games in (10_000, 100_000):
        _, command, worker = arena(bot, "greedy", "--games", games)
        print(f"  {games:,} games: the command {command:.1f} MB, a worker {worker:.1f} MB")


def thinking():
    print("CPU time of ismcts for a move, against greedy")
    for ruleset, seats, games in (("mookao", 2, 20), ("makao", 2, 6), ("makao", 32, 3)):
        times = []
        for seed in range(games):
            game = Game(ruleset, seats, seed=seed)
            while game.to_move is not None:
                is_mine, hand, began = game.to_move == 0, game.hand(), time.process_time()
                move = house_move("ismcts" if is_mine else "greedy", hand, seed)
                times += [1000 * (time.process_time() - began)] * is_mine
                game.apply(move)
        searched = [ms for ms in times if ms > 2]  # a forced move takes a fiftieth of that
        print(
            f"  {ruleset}, {seats} seats: {sum(searched) / len(searched):.0f} ms with a choice to make, "
            f"{sum(times) / len(times):.0f} ms over all {len(times)} moves, {max(times):.0f} ms at most"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        first_move = Path(folder, "bot.py")
        first_move.write_text("def play(hand):\n    return hand['legal_moves'][0]\n")
        speed(first_move)
        memory(first_move)
    thinking()
