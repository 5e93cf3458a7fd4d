"""Whole tournaments among house bots."""

from collections import Counter
from itertools import combinations

import pytest

from mookao.rules.record import digest_of
from tests.support.tournaments import Event


@pytest.mark.parametrize("format_", ["balanced", "swiss", "knockout"])
def test_a_tournament_runs_itself_to_an_archive_that_holds(any_server, format_):
    event = Event(any_server, bots=7, format=format_, table_size=3, rounds=2, parallel_games=2)
    assert event.do("start")["progress"]["games_planned"] == (12 if format_ == "knockout" else 18)

    finished, archive = event.wait_for(), event.check()

    assert finished["digest"] == digest_of(archive)
    games = len(archive["games"])
    assert finished["progress"] == {
        "round": 2,
        "rounds_planned": 2,
        "games_finished": games,
        "games_playing": 0,
        "games_planned": games,
    }
    assert sorted(len(table["entrants"]) for table in event.items("rounds")[0]["tables"]) == [2, 2, 3]


@pytest.mark.parametrize(("ruleset", "table_size"), [("mookao", 2), ("mookao", 6), ("makao", 32)])
def test_both_games_are_played_at_their_smallest_and_largest_tables(server, ruleset, table_size):
    event = Event(server, bots=table_size + 1, ruleset=ruleset, table_size=table_size, games_per_table=1)
    event.run()
    assert {game["record"]["ruleset"] for game in event.check()["games"]} == {ruleset}


def test_everyone_takes_each_seat_and_starts_once_and_no_deal_is_repeated(server):
    event = Event(server, bots=4, table_size=4)
    event.run()

    games = event.archive()["games"]

    assert all(len({game["entrants"][seat] for game in games}) == 4 for seat in range(4))
    first_turns = [next(e for e in game["record"]["events"] if e["type"] == "turn") for game in games]
    assert [turn["seat"] for turn in first_turns] == [0] * 4
    assert len({game["record"]["seed"] for game in games}) == 4


def test_an_odd_field_of_duels_sits_out_in_turn_and_meets_nobody_twice(server):
    event = Event(server, bots=5, rounds=5, games_per_table=1)
    event.run()

    rounds = event.items("rounds")

    assert len({paired["sits_out"] for paired in rounds}) == 5
    tables = [sorted(table["entrants"]) for paired in rounds for table in paired["tables"]]
    assert set(Counter(pair for table in tables for pair in combinations(table, 2)).values()) == {1}
    assert [row["games"] for row in event.items("standings")] == [4] * 5


def test_a_knockout_leaves_its_winner_and_ranks_the_finalists_first(server):
    event = Event(server, bots=8, format="knockout", table_size=4, advance=2, games_per_table=2)
    event.run()
    event.check()

    standings, [_, final] = event.items("standings"), event.items("rounds")

    assert [row["status"] for row in standings] == ["active"] + ["eliminated"] * 7
    assert [row["rank"] for row in standings[:4]] == [1, 2, 3, 4]
    assert {row["entrant_id"] for row in standings[:4]} == set(final["tables"][0]["entrants"])


def test_no_more_games_run_at_a_table_than_parallel_games(server):
    event = Event(server, games_per_table=5, parallel_games=2)
    players = event.invite("Ala", "Olek")
    event.do("start")
    first, _ = event.wait_for_games(2)

    event.finish_game(first, players)

    assert len(event.wait_for_games(3)) == 3
    assert event.now()["progress"]["games_playing"] == 2
