"""Nobody gains a rating from a stand-in's play."""

import random

from mookao.competition.ratings import Rating, rate_game


def test_a_seat_that_is_put_last_never_rises_and_does_no_better_than_by_resigning():
    rng = random.Random(1)
    for _ in range(300):
        seats = rng.randint(2, 5)
        before = [Rating(rng.uniform(-10, 60), rng.uniform(0.5, 25 / 3), 3) for _ in range(seats)]
        kept = rng.randint(0, seats - 1)
        places = [*range(1, kept + 1), *[seats] * (seats - kept)]
        put_last = [number >= kept for number in range(seats)]
        after = rate_game(before, places, [False] * seats, put_last)
        resigned = rate_game(before, [*places[:-1], seats + 1])
        assert after[-1].conservative <= resigned[-1].conservative + 1e-9
        for old, new in zip(before[kept:], after[kept:], strict=True):
            assert (new.mu <= old.mu, new.conservative <= old.conservative, new.games) == (True, True, 4)
