from collections import Counter
from itertools import combinations

import pytest

from mookao.lab.league.schedule import seatings


@pytest.mark.parametrize(("bots", "size"), [(2, 2), (7, 2), (12, 2), (4, 4), (13, 4), (30, 6)])
def test_every_bot_has_each_seat_as_often_and_meets_the_others_evenly(bots, size):
    tables = list(seatings(range(100, 100 + bots), size, 120, "seed"))
    assert all(len(set(table)) == size for table in tables)
    seats = Counter(seated for table in tables for seated in enumerate(table))
    assert list(seats.values()) == [120] * bots * size
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert len(met) == bots * (bots - 1) // 2
    assert max(met.values()) - min(met.values()) <= max(2, min(met.values()) // 20)
