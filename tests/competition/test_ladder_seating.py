import random
from collections import Counter

import pytest

from mookao.competition.ladder_seating import Candidate, LadderSeating, Progress


def entrants(count, first=1, **more):
    return [Candidate(number, Progress(), **more) for number in range(first, first + count)]


def house():
    return Candidate(0, Progress(), is_house=True)


def tables(candidates, table_size=2, wanted=100, host_room=0, now=0, most=10_000):
    seating, found = LadderSeating(candidates, table_size, wanted, host_room, now, random.Random(1)), []
    while len(found) < most and (table := seating.next_table()):
        seating.begin(table)
        found.append([one.entrant for one in table])
    return found


@pytest.mark.parametrize("table_size", [2, 3, 4])
def test_seats_rotate_and_opponents_are_spread_until_all_have_their_games(table_size):
    field = entrants(9)
    tables([house(), *field], table_size, wanted=120)
    for one in field:
        seats = [one.progress.seats[seat] for seat in range(table_size)]
        met = [one.progress.met[other.entrant] for other in field if other is not one]
        assert 120 <= one.games <= 125
        assert max(seats) - min(seats) <= 3
        assert max(met) - min(met) <= 4
        assert one.progress.met[0] > max(met)


def test_a_new_version_is_at_every_table_until_it_has_its_games_and_then_all_is_quiet():
    old, [new] = entrants(5), entrants(1, first=6)
    for one in old:
        one.progress.games = 100
    found = tables([house(), *old, new])
    assert Counter(6 in table for table in found) == {True: 100}
    assert tables([house(), *old, new]) == []


def test_nobody_gets_more_games_at_once_than_it_has_room_for_and_nor_does_the_host():
    found = tables([house(), *entrants(3, room=1), *entrants(4, 4, room=9, is_hosted=True)], host_room=5)
    seated = Counter(number for table in found for number in table)
    assert [seated[number] for number in (1, 2, 3)] == [1, 1, 1]
    assert sum(max(table) >= 4 for table in found) == 5


def test_a_house_bot_fills_the_seats_that_nobody_else_can_and_with_none_a_table_waits():
    assert [sorted(table) for table in tables([house(), *entrants(2, room=1)], 4)] == [[0, 0, 1, 2]]
    assert tables(entrants(3), 4) == []
    assert tables([house(), Candidate(1, Progress(), is_house=True)]) == []


def test_an_entrant_waits_for_one_that_it_has_hardly_met_but_no_longer_than_its_last_game_took():
    def next_tables(now):
        free = Candidate(1, Progress(9, {0: 9}, last_ended_at=1000, last_took_ms=500), room=1)
        return tables([house(), free, Candidate(2, Progress(), playing=1, room=0)], now=now)

    assert next_tables(1499) == []
    assert [sorted(table) for table in next_tables(1500)] == [[0, 1]]
