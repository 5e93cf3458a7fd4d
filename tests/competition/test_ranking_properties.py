"""What a ranking promises, on seeded random events with absences, voids and late entry."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import permutations, product

import pytest

from mookao.competition.rounds import Settings, fill_tables
from mookao.competition.standings import standings
from mookao.competition.tally import Tally, table_tallies, undealt_tallies

SETTINGS = Settings(format="balanced", table_size=4, rounds=3, seed="s")
SEEDS = range(400)


@dataclass(frozen=True)
class Played:
    came: tuple[str, ...]  # best first
    forfeited: tuple[str, ...]
    had_left: tuple[str, ...]

    @property
    def tallies(self):
        seated = self.came + self.forfeited
        if not self.was_dealt:
            return undealt_tallies(seated + self.had_left, seated, 1)
        # The engine may place one who never moved anywhere, such as above one who resigned.
        places = [*range(2, len(self.came) + 2), *[1] * len(self.forfeited)]
        forfeits = [entrant in self.forfeited for entrant in seated]
        return table_tallies(seated + self.had_left, seated, places, forfeits)

    @property
    def was_dealt(self):
        return len(self.came + self.forfeited) > 1

    def with_last(self, entrant):
        """As if that one had come after all, and lost."""
        others = (tuple(e for e in away if e != entrant) for away in (self.forfeited, self.had_left))
        return Played((*self.came, entrant), *others)


class RandomEvent:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.entrants = [f"e{number}" for number in range(rng.randint(2, 7))]
        self.late, self.games = self.entrants[2 : rng.randint(2, 4)], []
        chance_away = {entrant: rng.choice((0, 0, 0.3, 1)) for entrant in self.entrants}
        size, rounds, games_per_table = rng.randint(2, 4), rng.randint(1, 3), rng.randint(1, 3)
        for number in range(rounds):
            field = [e for e in self.entrants if e not in self.late or number == rounds - 1]
            tables = [table for table in fill_tables(rng.sample(field, len(field)), size) if len(table) > 1]
            for table in tables * games_per_table:
                ways = {e: rng.choice((1, 1, 2)) if rng.random() < chance_away[e] else 0 for e in table}
                order = rng.sample(table, len(table))
                self.games.append(Played(*(tuple(e for e in order if ways[e] == way) for way in range(3))))

    @property
    def no_shows(self):
        """Those who forfeited every game that they were dealt."""
        dealt = [game for game in self.games if game.was_dealt]
        return {e for game in dealt for e in game.forfeited} - {e for game in dealt for e in game.came}

    def absences(self):
        """Each who stayed away from a game, the ranks if it had come and lost, and whom to compare."""
        for index, game in enumerate(self.games):
            # Nobody can tell whether one who was alone at its table was there, except by its other games.
            unknown = set() if game.was_dealt else {*game.forfeited, *self.no_shows}
            for absent in sorted({*game.forfeited, *game.had_left} - unknown):
                changed = [*self.games[:index], game.with_last(absent), *self.games[index + 1 :]]
                yield absent, self.ranks(changed), set(self.entrants) - unknown - {absent}

    def ranks(self, games=None, voided=(), entrants=None):
        tallies = defaultdict(Tally)
        for sign, some in ((1, self.games if games is None else games), (-1, voided)):
            for game in some:
                for entrant, tally in game.tallies.items():
                    tallies[entrant] += tally if sign > 0 else -tally
        rows = standings(SETTINGS, entrants or self.entrants, tallies, latecomers=self.late)
        return {row.entrant_id: row.rank for row in rows}


@pytest.fixture(scope="module")
def events():
    return list(map(RandomEvent, SEEDS))


def test_staying_away_does_no_better_than_coming_last_and_changes_nothing_among_the_others(events):
    compared = 0
    for event in events:
        ranks = event.ranks()
        for absent, had_it_come, others in event.absences():
            compared += len(others)
            for other in others:
                assert ranks[absent] >= ranks[other] or had_it_come[absent] < had_it_come[other]
            for one, other in permutations(others, 2):
                assert (ranks[one] < ranks[other]) == (had_it_come[one] < had_it_come[other])
    assert compared > 5000


def test_whoever_forfeited_every_game_is_below_all_who_forfeited_none(events):
    compared = 0
    for event in events:
        ranks, forfeited = (
            event.ranks(),
            {e for game in event.games if game.was_dealt for e in game.forfeited},
        )
        for absent, other in product(event.no_shows, set(event.entrants) - forfeited):
            compared += 1
            assert ranks[absent] > ranks[other]
    assert compared > 200


def test_a_void_game_is_as_if_never_played_and_no_order_matters(events):
    for event in events:
        games = event.rng.sample(event.games, len(event.games))
        kept = event.rng.randint(0, len(games))
        assert event.ranks(voided=games[kept:]) == event.ranks(games[:kept], entrants=event.entrants[::-1])


def test_an_archive_before_format_3_keeps_its_ranking():
    tallies = Played(("came",), ("absent",), ()).tallies
    for absent_are_last, winner in ((True, "came"), (False, "absent")):
        settings = replace(SETTINGS, absent_are_last=absent_are_last)
        assert standings(settings, tallies.keys(), tallies)[0].entrant_id == winner
