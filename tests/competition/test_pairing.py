import json
import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import asdict
from itertools import combinations

import pytest

from mookao.competition.designs import design
from mookao.competition.pairing import next_round
from mookao.competition.rounds import FORMATS, Round, Settings, seat_order, table_sizes
from mookao.competition.tally import Tally, game_tallies

WIN, SECOND, LOSS = game_tallies([1, 2, 3])
WALKOVER, FORFEIT = game_tallies([1, 2], [False, True])


def ids(count):
    return [f"e{number:03}" for number in range(count)]


def play(format, count, size, rounds=None, *, seed="s", advance=1, leaving=None, shuffle=0):
    """A whole tournament, in which lower numbers win. `leaving` maps a round to how many go after it."""
    settings = Settings(format=format, table_size=size, rounds=rounds, seed=seed, advance=advance)
    entrants, history, tallies, last = ids(count), [], {}, {}
    order = random.Random(shuffle)
    while round_ := next_round(settings, order.sample(entrants, len(entrants)), history, tallies, last):
        seated = [entrant for group in round_.groups for entrant in group]
        assert sorted(seated) == (sorted(set(seated) & set(entrants)) if format == "knockout" else entrants)
        assert sorted(map(len, round_.groups), reverse=True) == table_sizes(len(seated), size)
        history.append(round_)
        last = {}
        for table in round_.tables:
            last.update(zip(sorted(table), game_tallies(range(len(table))), strict=True))
        tallies |= {entrant: tallies.get(entrant, Tally()) + tally for entrant, tally in last.items()}
        entrants = entrants[: len(entrants) - (leaving or {}).get(len(history), 0)]
    assert format == "knockout" or len(history) == rounds or len(entrants) < 2
    return history


def meetings(history):
    return Counter(
        pair for past in history for table in past.tables for pair in combinations(sorted(table), 2)
    )


def repeats(history):
    return sum(count - 1 for count in meetings(history).values())


def spread_of_smaller_tables(history):
    turns = Counter(dict.fromkeys(history[-1].entrants, 0))
    for past in history:
        full = max(map(len, past.tables))
        turns.update(e for group in past.groups if len(group) < full for e in group if e in turns)
    return max(turns.values()) - min(turns.values())


@pytest.mark.parametrize(
    ("count", "size", "sizes"),
    [
        (37, 4, [4] * 7 + [3] * 3),
        (5, 4, [3, 2]),
        (2, 6, [2]),
        (7, 6, [4, 3]),
        (4, 3, [2, 2]),
        (5, 2, [2, 2, 1]),
    ],
)
def test_table_sizes(count, size, sizes):
    assert table_sizes(count, size) == sizes


def test_tables_differ_by_one_at_most_and_only_tables_of_two_leave_anyone_out():
    for size in range(2, 33):
        for count in range(2, 100):
            sizes = table_sizes(count, size)
            assert sum(sizes) == count
            assert sizes[0] - 1 <= sizes[-1] <= sizes[0] <= size
            assert sizes.count(1) == (size == 2 and count % 2)


@pytest.mark.parametrize("size", [2, 3, 4, 7])
def test_everyone_has_every_seat_once_in_a_turn_of_the_table(size):
    for first in (0, size):
        games = [seat_order(ids(size), game) for game in range(first, first + size)]
        assert all(sorted(seat) == ids(size) for seat in zip(*games, strict=True))


def test_seats_move_up_and_the_second_turn_runs_the_other_way():
    assert ["".join(seat_order("abc", game)) for game in range(5)] == ["abc", "bca", "cab", "cba", "bac"]


@pytest.mark.parametrize(
    ("count", "size", "rounds"),
    [
        (15, 3, 5),
        (16, 4, 5),
        (25, 5, 6),
        (37, 4, 8),
        (40, 4, 8),
        (38, 4, 8),
        (27, 3, 13),
        (64, 8, 9),
        (52, 2, 51),
    ],
)
def test_balanced_has_no_repeated_meeting_whatever_the_seed(count, size, rounds):
    histories = [play("balanced", count, size, rounds, seed=seed) for seed in "abc"]
    assert [repeats(history) for history in histories] == [0, 0, 0]
    assert all(spread_of_smaller_tables(history) <= 1 for history in histories)
    assert histories[0] != histories[1]


@pytest.mark.parametrize("tables", [1, 2, 4, 6, 8, 9, 15, 16, 25, 27])
def test_a_design_seats_everyone_and_repeats_nothing(tables):
    for size in (2, 3, 4):
        rounds = [Round(tables) for tables in design(tables, size, 12)]
        assert all(sorted(sum(past.tables, ())) == list(range(tables * size)) for past in rounds)
        assert set(meetings(rounds).values()) == {1}


def test_repeats_that_cannot_be_avoided_are_spread_evenly_and_come_last():
    history = play("balanced", 9, 3, 8)
    assert set(meetings(history).values()) == {2}
    assert repeats(history[:4]) == 0
    assert len(meetings(play("balanced", 8, 4, 3))) >= 24


@pytest.mark.parametrize(("count", "size", "rounds"), [(5, 4, 5), (7, 3, 4), (10, 4, 5), (13, 6, 3)])
def test_smaller_tables_are_shared_out_even_at_the_cost_of_repeats(count, size, rounds):
    assert spread_of_smaller_tables(play("balanced", count, size, rounds)) <= 1


def test_large_tables_are_mixed_well_while_the_smaller_ones_are_shared_out():
    history = play("balanced", 50, 16, 4)
    assert repeats(history) <= 360  # seating at random gives about 420
    assert spread_of_smaller_tables(history) <= 1


@pytest.mark.parametrize("format", ["balanced", "swiss"])
@pytest.mark.parametrize(("count", "leaving"), [(3, {}), (7, {}), (8, {2: 1}), (9, {3: 2})])
def test_nobody_sits_out_again_before_everyone_has(format, count, leaving):
    history = play(format, count, 2, 12, leaving=leaving)
    for number, past in enumerate(history):
        before = Counter(earlier.sits_out for earlier in history[:number])
        assert past.sits_out is None or before[past.sits_out] == min(before[e] for e in past.entrants)


@pytest.mark.parametrize(
    ("count", "size", "rounds", "leaving"), [(16, 4, 5, {2: 1}), (40, 4, 8, {3: 1}), (37, 4, 8, {1: 2, 4: 1})]
)
def test_balanced_copes_with_withdrawals(count, size, rounds, leaving):
    history = play("balanced", count, size, rounds, leaving=leaving)
    assert repeats(history) <= (3 if count == 37 else 0)
    assert spread_of_smaller_tables(history) <= 1


def test_balanced_goes_on_from_rounds_that_it_did_not_pair():
    settings = Settings(format="balanced", table_size=3, rounds=4, seed="s")
    history = [Round(["abc", "def", "ghi"]), Round(["adg", "beh", "cfi"])]
    while round_ := next_round(settings, "abcdefghi", history, {}, {}):
        history.append(round_)
    assert (len(history), repeats(history)) == (4, 0)


@pytest.mark.parametrize("format", FORMATS)
def test_every_small_field_is_paired_to_the_end_as_it_dwindles(format):
    for size in (2, 3, 4, 6, 32):
        for count in range(2, 9):
            assert play(format, count, size, 3, leaving={1: 1, 2: 2})


@pytest.mark.parametrize("format", FORMATS)
def test_the_order_of_entry_changes_nothing(format):
    assert play(format, 22, 3, 4, shuffle=1) == play(format, 22, 3, 4, shuffle=2)


def test_a_new_process_pairs_a_round_as_the_old_one_did():
    history = play("balanced", 22, 3, 6, leaving={2: 2})
    script = """if True:
        import dataclasses, json, sys
        from mookao.competition.pairing import next_round
        from mookao.competition.rounds import Round, Settings
        entrants, history = json.load(sys.stdin)
        settings = Settings(format="balanced", table_size=3, rounds=6, seed="s")
        paired = next_round(settings, entrants, [Round(**past) for past in history], {}, {})
        print(json.dumps(dataclasses.asdict(paired)))
    """
    stored = json.dumps([ids(20), [asdict(past) for past in history[:4]]])
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    answer = subprocess.check_output([sys.executable, "-c", script], input=stored, text=True, env=environment)
    assert Round(**json.loads(answer)) == history[4]


def test_swiss_seats_like_scores_together():
    settings = Settings(format="swiss", table_size=3, rounds=2, seed="s")
    first = Round(["abc", "def", "ghi"])
    tallies = dict(zip("abcdefghi", [WIN, SECOND, LOSS] * 3, strict=True))
    tables = next_round(settings, "abcdefghi", [first], tallies, {}).tables
    assert ["".join(sorted(table)) for table in tables] == ["adg", "beh", "cfi"]


def test_swiss_takes_the_nearest_score_that_is_no_repeat():
    settings = Settings(format="swiss", table_size=2, rounds=2, seed="s")
    tallies = {entrant: Tally({"score:1": 5 - i, "score:0": i}) for i, entrant in enumerate("abcdef")}
    tables = next_round(settings, "abcdef", [Round(["ab", "ce", "df"])], tallies, {}).tables
    assert ["".join(sorted(table)) for table in tables] == ["ac", "bd", "ef"]


@pytest.mark.parametrize(
    ("count", "size", "rounds"), [(8, 2, 4), (16, 2, 7), (37, 4, 5), (30, 3, 6), (200, 4, 5)]
)
def test_swiss_avoids_repeats(count, size, rounds):
    assert repeats(play("swiss", count, size, rounds)) == 0


def test_a_knockout_always_comes_down_to_one_table_with_the_best_at_it():
    for size in (2, 3, 4, 6):
        for advance in {1, size // 2, size - 1}:
            for count in (2, 3, 5, 7, 16):
                history = play("knockout", count, size, advance=advance)
                fields = [len(past.entrants) for past in history]
                assert fields == sorted(set(fields), reverse=True)
                assert len(history[-1].groups) == 1
                assert "e000" in history[-1].entrants


def after(round_, last, *, entrants=None, tallies=None, **options):
    settings = Settings(format="knockout", seed="s", **options)
    paired = next_round(settings, entrants or round_.entrants, [round_], tallies or last, last)
    return paired and "".join(sorted(paired.entrants))


def test_the_best_of_each_table_go_on_and_a_leaver_makes_room_for_the_next():
    round_, last = Round(["abc", "de"]), {"a": LOSS, "b": WIN, "c": SECOND, "d": WIN, "e": LOSS}
    assert after(round_, last, table_size=3) == "bd"
    assert after(round_, last, table_size=3, advance=2) == "bcd"
    assert after(round_, last, table_size=3, entrants="acde") == "cd"


def test_whoever_sits_out_goes_on_and_whoever_forfeited_every_game_does_not():
    last = {"a": FORFEIT, "b": FORFEIT, "c": FORFEIT + WALKOVER, "d": FORFEIT + FORFEIT}
    assert after(Round(["ab", "cd"], "e"), last, table_size=2) == "ce"
    assert after(Round(["ab", "cd"]), last, table_size=2) is None


def test_a_tie_at_a_table_goes_to_the_better_tournament():
    last = dict.fromkeys("abcd", WIN + LOSS)
    assert after(Round(["ab", "cd"]), last, table_size=2, tallies=last | {"b": WIN, "c": WIN}) == "bc"
    assert after(Round(["ab", "cd"]), last, table_size=2, tallies=last | {"a": WIN, "d": WIN}) == "ad"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rounds": None}, "needs `rounds`"),
        ({"advance": 4}, "1 to 3"),
        ({"table_size": 1}, "at least 2"),
        ({"format": "x"}, "one of"),
    ],
)
def test_settings_that_cannot_be_played_are_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        Settings(**{"format": "swiss", "table_size": 4, "rounds": 3, "seed": "s"} | change)


@pytest.mark.parametrize("format", ["balanced", "swiss"])
@pytest.mark.parametrize(("count", "size"), [(4, 2), (6, 2), (8, 4), (15, 3)])
def test_a_latecomer_is_paired_with_no_repeat_and_is_not_the_one_to_sit_out(format, count, size):
    for seed in "abcde":
        settings = Settings(format=format, table_size=size, rounds=2, seed=seed)
        first = next_round(settings, ids(count), [], {}, {})
        tallies = dict.fromkeys(ids(count), WIN)
        second = next_round(settings, [*ids(count), "late"], [first], tallies, {})
        assert (second.entrants, second.sits_out == "late") == ({*ids(count), "late"}, False)
        assert repeats([first, second]) == (2 if size == 4 else 0)
