"""Times the pairing of whole tournaments, and counts their repeated meetings.

Run it as `python tests/bench/pairing.py`. It exits with 1 if any round takes over 5 s of CPU.
"""

import random
import sys
import time
from itertools import combinations

from mookao.competition.pairing import next_round
from mookao.competition.rounds import Round, Settings
from mookao.competition.standings import standings
from mookao.competition.tally import NO_GAMES, Tally, game_tallies

LIMIT_SECONDS = 5
# Format, entrants, table size, rounds, and how many leave after each round.
CASES = [
    ("balanced", 37, 4, 8, 0),
    ("balanced", 37, 4, 12, 0),
    ("balanced", 200, 4, 50, 0),
    ("balanced", 1000, 2, 20, 0),
    ("balanced", 1000, 4, 20, 0),
    ("balanced", 1000, 4, 20, 7),
    ("balanced", 1000, 32, 10, 7),
    ("swiss", 1000, 2, 10, 7),
    ("swiss", 1000, 4, 20, 7),
    ("swiss", 1000, 32, 10, 7),
    ("knockout", 1000, 4, None, 0),
    ("balanced", 10_000, 4, 4, 7),
    ("swiss", 10_000, 4, 4, 7),
]


def run(format, count, size, rounds, leaving) -> float:
    settings = Settings(format=format, table_size=size, rounds=rounds, seed="bench")
    rng = random.Random(1)
    entrants = [f"e{number}" for number in range(count)]
    history: list[Round] = []
    tallies: dict[str, Tally] = {}
    last: dict[str, Tally] = {}
    slowest = 0.0
    while True:
        started = time.process_time()
        round_ = next_round(settings, entrants, history, tallies, last)
        slowest = max(slowest, time.process_time() - started)
        if round_ is None:
            break
        history.append(round_)
        last = {}
        for table in round_.tables:
            last.update(zip(table, game_tallies(rng.sample(range(len(table)), len(table))), strict=True))
        tallies |= {entrant: tallies.get(entrant, NO_GAMES) + tally for entrant, tally in last.items()}
        del entrants[:leaving]

    started = time.process_time()
    rows = standings(settings, entrants, tallies, history=history, last_round=last)
    assert all(row.tally.interval for row in rows)
    ranking = time.process_time() - started
    pairs = [pair for past in history for table in past.tables for pair in combinations(sorted(table), 2)]
    print(
        f"{format:9} {count:8} {size:5} {len(history):6} {leaving:7} {slowest:13.2f}s "
        f"{len(pairs) - len(set(pairs)):7} {len(pairs):8} {ranking:8.3f}s",
        flush=True,
    )
    return slowest


if __name__ == "__main__":
    print("format    entrants table rounds leaving  slowest round repeats meetings standings")
    sys.exit(max(run(*case) for case in CASES) > LIMIT_SECONDS)
