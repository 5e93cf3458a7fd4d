"""Who sits with whom in a league."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence


def seatings(bots: Sequence[int], table_size: int, rounds: int, seed: str) -> Iterator[tuple[int, ...]]:
    """In each round every bot has every seat once, and over the rounds all pairs meet about as often.

    The bots stand in a circle. A round picks a table's distances round it, and starts that table at each bot.
    """
    luck = random.Random(seed)
    circle = luck.sample(bots, len(bots))
    used: Counter[int] = Counter()
    for number in range(rounds):
        # Neighbours first, so that even one round links every bot with all the others.
        table = _next_table(len(circle), table_size, used, luck) if number else list(range(table_size))
        used.update((b - a) % len(circle) for seat, a in enumerate(table) for b in table[seat + 1 :])
        for start in range(len(circle)):
            yield tuple(circle[(start + step) % len(circle)] for step in table)


def _next_table(bots: int, table_size: int, used: Counter[int], luck: random.Random) -> list[int]:
    """`used` counts the distances from an earlier seat to a later one."""
    table = [0]

    def wear(step: int) -> tuple[int, int]:
        forwards = [used[(step - seated) % bots] for seated in table]
        backwards = [used[(seated - step) % bots] for seated in table]
        return sum((a + b) ** 2 for a, b in zip(forwards, backwards, strict=True)), sum(forwards)

    while len(table) < table_size:
        free = [step for step in luck.sample(range(bots), bots) if step not in table]
        table.append(min(free, key=wear))
    return table
