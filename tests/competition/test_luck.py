"""A tournament says when its winner may be luck, and only then."""

import random
from collections import Counter, defaultdict
from math import comb

import pytest

from mookao.competition.luck import close_calls, with_luck
from mookao.competition.pairing import next_field, next_round
from mookao.competition.rounds import Round, Settings, fill_tables
from mookao.competition.standings import standings
from mookao.competition.tally import Tally, game_tallies


def played_at(table, strengths, games, luck):
    """Each entrant's chance of coming before another is its share of their two strengths."""
    orders = Counter(
        tuple(sorted(table, key=lambda entrant: luck.expovariate(strengths[entrant]))) for _ in range(games)
    )
    by_place, counts = game_tallies(range(1, len(table) + 1)), defaultdict(Counter)
    for order, times in orders.items():
        for entrant, tally in zip(order, by_place, strict=True):
            counts[entrant].update({key: count * times for key, count in tally.counts.items()})
    return {entrant: Tally(its) for entrant, its in counts.items()}


def winners_of(format_, table_size, strengths, games, seed):
    """Plays an event, and returns `may_be_luck` by winner. Only a Swiss one needs the slow, real pairing."""
    luck, settings = random.Random(seed), Settings(format=format_, table_size=table_size, rounds=3, seed="s")
    history, tallies, last_round, close = [], defaultdict(Tally), {}, set()
    while len(field := next_field(settings, strengths, history, tallies, last_round)) > 1:
        close |= close_calls(strengths, history[-1], field, last_round) if history else set()
        if format_ == "swiss":
            history.append(next_round(settings, strengths, history, tallies, last_round))
        else:
            history.append(Round(fill_tables(luck.sample(sorted(field), len(field)), table_size)))
        last_round = {}
        for table in history[-1].tables:
            last_round |= played_at(table, strengths, games, luck)
        for entrant, tally in last_round.items():
            tallies[entrant] += tally
    history = history if format_ == "knockout" else []
    rows = standings(settings, strengths, tallies, history=history, last_round=last_round)
    rows = with_luck(rows, history, last_round, close)
    assert not any(row.may_be_luck for row in rows if row.rank > 1)
    return {row.entrant_id: row.may_be_luck for row in rows if row.rank == 1}


FIELDS = pytest.mark.parametrize(("entrants", "table_size"), [(2, 2), (4, 4), (8, 2), (8, 4)])
FORMATS = pytest.mark.parametrize("format_", ["balanced", "swiss", "knockout"])


@pytest.mark.second_stage
@FORMATS
@FIELDS
@pytest.mark.parametrize("games", [4, 100])
def test_among_equals_it_nearly_always_says_so(format_, entrants, table_size, games):
    events, equals = 1000 if entrants == 2 else 100, dict.fromkeys("abcdefgh"[:entrants], 1)
    said = sum(all(winners_of(format_, table_size, equals, games, seed).values()) for seed in range(events))
    assert said >= (0.94 if entrants == 2 else 0.99) * events


@pytest.mark.second_stage
@FORMATS
@FIELDS
def test_it_never_says_so_of_one_who_wins_two_games_in_three_over_many(format_, entrants, table_size):
    strengths = dict.fromkeys("abcdefgh"[:entrants], 1) | {"a": 2}
    found = [winners_of(format_, table_size, strengths, 400, seed) for seed in range(30)]
    assert found == [{"a": False}] * 30


def record(wins, losses, **more):
    return Tally({"score:1": wins, "wins": wins, "score:0": losses, **more})


def lucky(tallies, history=(), last_round=None, close=(), **more):
    settings = Settings(format="knockout" if history else "balanced", table_size=2, rounds=1, seed="s")
    rows = standings(settings, tallies, tallies, history=history, last_round=last_round, **more)
    return {row.entrant_id for row in with_luck(rows, history, last_round or {}, close) if row.may_be_luck}


@pytest.mark.parametrize(
    ("wins", "losses", "expected"),
    [(5, 0, {"a"}), (6, 0, set()), (60, 40, {"a"}), (61, 39, set()), (500, 500, {"a", "b"})],
)
def test_a_match_is_clear_once_the_two_intervals_are_apart(wins, losses, expected):
    assert lucky({"a": record(wins, losses), "b": record(losses, wins)}) == expected


@pytest.mark.parametrize("games", [6, 17, 100, 356])
def test_two_equals_are_told_apart_in_at_most_5_matches_in_100(games):
    clear = (n for n in range(games + 1) if not lucky({"a": record(n, games - n), "b": record(games - n, n)}))
    assert 0 < sum(comb(games, wins) for wins in clear) / 2**games <= 0.05


def test_every_rival_counts_and_not_only_the_second():
    tallies = {"a": record(700, 300), "b": record(500, 500), "c": record(1, 2)}
    assert lucky(tallies) == {"a"}
    assert lucky(tallies, unranked=["c"]) == set()
    assert lucky(tallies | {"c": record(0, 2, forfeits=2), "d": Tally()}) == set()


def test_a_knockout_is_judged_by_its_tables_and_not_by_the_draw():
    history = [Round([["a", "c"], ["b", "d"]]), Round([["a", "b"]])]

    def after(semi_a, semi_b, final):
        def match(winner, loser, wins):
            return {winner: record(wins, 200 - wins), loser: record(200 - wins, wins)}

        semis, last = match("a", "c", semi_a) | match("b", "d", semi_b), match("a", "b", final)
        tallies = {entrant: tally + last.get(entrant, Tally()) for entrant, tally in semis.items()}
        return lucky(tallies, history, last, close_calls("abcd", history[0], "ab", semis))

    assert after(200, 120, 101) == {"a"}  # Its score over all games is far ahead, by an easy draw.
    assert after(120, 200, 130) == set()  # Its score over all games is behind, by a hard one.
    assert after(101, 200, 200) == {"a"}
    assert after(200, 101, 200) == set()
