import json
import random
from fractions import Fraction
from fractions import Fraction as F

import pytest

from mookao.competition.rounds import Round, Settings
from mookao.competition.scoring import game_scores
from mookao.competition.standings import standings
from mookao.competition.tally import Tally, game_tallies

BALANCED = Settings(format="balanced", table_size=3, rounds=3, seed="s")
KNOCKOUT = Settings(format="knockout", table_size=2, seed="s")
WIN, SECOND, LOSS = game_tallies([1, 2, 3])
WALKOVER, FORFEIT = game_tallies([1, 2], [False, True])


def ranks(*args, **options):
    return [(row.rank, row.entrant_id) for row in standings(*args, **options)]


def test_a_tally_is_the_same_in_any_order_and_voiding_leaves_no_trace():
    rng = random.Random(1)
    games = []
    for _ in range(300):
        size = rng.randint(2, 6)
        games.append(([rng.randint(1, size) for _ in range(size)], [rng.random() < 0.2 for _ in range(size)]))
    mine = [game_tallies(*game)[0] for game in games]
    kept = sum(mine[:200], Tally())
    changes = mine + [-voided for voided in mine[200:]]
    rng.shuffle(changes)
    stored = Tally(json.loads(json.dumps(sum(changes, Tally()).counts)))
    scores = [score for game in games[:200] if (score := game_scores(*game)[0]) is not None]
    assert stored == kept
    assert (stored.games, stored.score, stored.interval) == (
        len(scores),
        sum(scores) / len(scores),
        kept.interval,
    )
    assert len(stored.counts) < 2 * 30  # for each possible score, one of its own and one of the ranking's
    assert kept - kept == Tally()


def test_a_forfeit_counts_as_a_game_and_a_walkover_does_not():
    assert (WALKOVER.games, WALKOVER.wins, WALKOVER.score, WALKOVER.interval) == (0, 0, None, (0, 1))
    tally = WIN + FORFEIT + WALKOVER
    assert (tally.games, tally.wins, tally.forfeits, tally.walkovers, tally.score) == (2, 1, 1, 1, F(1, 2))


def test_a_win_is_the_best_place_among_those_who_played():
    assert [t.wins for t in game_tallies([1, 2, 2, 4], [True, False, False, False])] == [0, 1, 1, 0]
    assert [t.wins for t in game_tallies([1, 2], [True, True])] == [0, 0]


def test_score_then_wins_then_fewer_forfeits_and_those_still_level_share_a_rank():
    tallies = {
        "f": WIN,
        "e": WIN + LOSS,
        "d": LOSS + WIN,
        "c": WIN + FORFEIT,
        "b": SECOND + SECOND,
        "g": LOSS,
    }
    expected = [(1, "f"), (2, "d"), (2, "e"), (4, "c"), (5, "b"), (6, "g"), (7, "a")]
    assert ranks(BALANCED, "abcdefg", tallies) == ranks(BALANCED, "gfedcba", tallies) == expected


def test_those_who_left_come_last_with_no_rank():
    tallies = {"a": WIN, "b": LOSS, "c": WIN}
    assert ranks(BALANCED, "abc", tallies, unranked="a") == [(1, "c"), (2, "b"), (None, "a")]


def test_in_a_knockout_how_far_one_got_comes_before_the_score():
    history = [Round(["ab", "cd"], "e"), Round(["ae"], "c"), Round(["ac"])]
    tallies = {"a": WIN + WIN + LOSS, "b": WIN, "c": SECOND, "d": LOSS, "e": LOSS}
    over = ranks(KNOCKOUT, "abcde", tallies, history=history, last_round={"a": LOSS, "c": WIN})
    assert over == [(1, "c"), (2, "a"), (3, "e"), (4, "b"), (5, "d")]
    assert ranks(KNOCKOUT, "abcde", tallies, history=history)[:2] == [(1, "a"), (2, "c")]


def test_a_drawn_final_still_has_one_winner_and_the_seed_picks_it():
    level = {"a": WIN + LOSS, "b": WIN + LOSS}
    results = {
        tuple(
            ranks(
                Settings(format="knockout", table_size=2, seed=seed),
                "ab",
                level,
                history=[Round(["ab"])],
                last_round=level,
            )
        )
        for seed in "0123456789"
    }
    assert results == {((1, "a"), (2, "b")), ((1, "b"), (2, "a"))}


def test_the_only_one_left_wins_a_knockout_without_a_final():
    tallies = {"a": WALKOVER, "b": FORFEIT, "c": FORFEIT, "d": FORFEIT}
    history = [Round(["ab", "cd"])]
    assert ranks(KNOCKOUT, "abcd", tallies, history=history, last_round=tallies)[:2] == [(1, "a"), (2, "b")]


def times(count, tally):
    return sum([tally] * count, Tally())


def test_a_latecomer_with_few_games_is_ranked_by_the_low_end_of_its_interval():
    tallies = {
        "good": times(6, WIN) + times(6, LOSS),
        "poor": times(12, LOSS),
        "lucky": WIN,
        "proven": times(6, WIN),
        "most": times(6, WIN) + LOSS,
    }
    rows = standings(BALANCED, [*tallies, "none"], tallies, latecomers=["lucky", "proven", "most", "none"])
    assert [(row.entrant_id, row.few_games) for row in rows] == [
        ("most", False),
        ("proven", True),
        ("good", False),
        ("lucky", True),
        ("poor", False),
        ("none", True),
    ]
    assert ranks(BALANCED, ["good", "lucky"], tallies)[0] == (1, "lucky")  # as in format 1


def test_one_late_win_is_worth_less_than_an_even_score():
    tallies = {"even": WIN + LOSS, "late": WIN}
    assert ranks(BALANCED, tallies, tallies, latecomers=["late"]) == [(1, "even"), (2, "late")]


@pytest.mark.parametrize(
    ("places", "forfeits", "put_last", "scores"),
    [
        ([1, 4, 4, 2], [0, 0, 0, 0], [0, 1, 1, 0], [1, 0, 0, Fraction(2, 3)]),
        ([2, 2], [0, 0], [1, 1], [0, 0]),
        ([2, 2], [0, 1], [1, 1], [0, 0]),
    ],
)
def test_a_seat_that_is_last_because_of_its_stand_in_gets_no_share_win_or_walkover(
    places, forfeits, put_last, scores
):
    tallies = game_tallies(places, forfeits, put_last=put_last)
    assert [tally.merit[:2] for tally in tallies] == [(score, int(score == 1)) for score in scores]
    assert [tally.forfeits for tally in tallies] == forfeits
