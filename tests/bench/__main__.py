"""./run bench [NAME…]: the benchmarks, beside their peers. docs/performance.md explains each."""

import argparse
import os
import platform
import subprocess
import sys
from pathlib import Path

from tests.bench import (
    bystander,
    connections,
    engine,
    grading,
    growth,
    history,
    ladder,
    league,
    requests_alone,
    review,
    tables,
    tournament,
    waiters,
)


def script(name):
    return lambda _: subprocess.run([sys.executable, "-m", f"tests.bench.{name}"], check=True)


BENCHMARKS = {
    "turns": tables.beside_boardgame_io,
    "scaling": tables.more_processes,
    "single": requests_alone.beside_an_empty_route,
    "latency": requests_alone.latency_at_half_load,
    "engine": engine.beside_peers,
    "rollout": engine.rollouts,
    "authors": engine.beside_the_last_release,
    "review": review.beside_ismcts,
    "mistakes": review.verdicts,
    "searcher": review.the_pages_bot,
    "house-rules": engine.house_rules,
    "growth": growth.cost_as_things_grow,
    "memory": growth.memory_for_a_game,
    "history": history.as_history_grows,
    "keeping": history.cost_of_keeping,
    "waiters": waiters.idle_and_waking,
    "bystander": bystander.beside_heavy_users,
    "connections": connections.in_crowds,
    "crowds": bystander.beside_live_connections,
    "shortcuts": script("shortcuts"),
    "pairing": script("pairing"),
    "tournament": tournament.as_games_pile_up,
    "arena": script("arena"),
    "processes": league.beside_one_process,
    "league": league.sixty_bots,
    "exam": grading.sixty_students,
    "verdicts": grading.verdicts,
    "ladder": ladder.sixty_submissions,
    "standings": ladder.as_games_pile_up,
    "lab": script("lab_statistics"),
}


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next(
        (line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine()
    )


def main():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {', '.join(BENCHMARKS)}")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=6, help="of each timed run")
    parser.add_argument("--games", type=int, default=1_000_000, help="in the large history")
    databases = ["SQLite", "PostgreSQL"]
    parser.add_argument("--databases", nargs="+", choices=databases, default=databases)
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}")
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()} in {sys.base_prefix}")
    print(f"Each figure is a median, then the least and the most of {options.runs} runs.")
    for name in options.names or BENCHMARKS:
        print(f"\n== {name}")
        BENCHMARKS[name](options)


if __name__ == "__main__":
    main()
