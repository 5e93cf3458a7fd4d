"""A stand-in straight on the rules: its moves, its record, and how its game counts."""

import json
import random
from pathlib import Path

import pytest

from mookao.bots.house import bot_to_move, play_bot_move
from mookao.rules.counting import counted_result
from mookao.rules.engine import legal_moves
from mookao.rules.errors import IllegalMove
from mookao.rules.move import DRAW, PASS, RESIGN, Move
from mookao.rules.record import digest_of, make_record
from mookao.rules.replay import BrokenRecord, check_record
from mookao.rules.views import show_result
from tests.support.games import do, play, start

SAVED = Path(__file__).parents[1] / "formats" / "record-3-stand-in.json"


def table_of(*hands, draw_pile="", **settings):
    setup = {"top": "9H", "hands": [hand.split() for hand in hands], "draw_pile": draw_pile.split()}
    return start("makao", len(hands), setup=setup, stand_in="greedy", **settings)


def run_out(referee):
    referee.now = referee.game.deadline
    referee.time_out()


def stand_in_plays(referee, card):
    if not referee.game.seats[referee.game.to_move].standing_in:
        run_out(referee)
    rules = referee.game.rules
    referee.house_move(rules.read_move({"type": "play", "cards": [card], "call": True}))


def record_of(referee):
    return make_record(referee.game, referee.moves, referee.events, {})


def test_a_time_out_makes_no_move_and_never_resigns_the_seat():
    referee = table_of("5H 6H", "7H 8H", max_timeouts=1)
    game, turn = referee.game, referee.game.turn
    for _ in range(5):
        run_out(referee)
        assert (game.moves, game.turn, game.to_move, bot_to_move(game).name) == (0, turn, 0, "greedy")
        referee.end_stand_in(0)
        assert bot_to_move(game) is None


def test_only_a_legal_move_of_the_holders_ends_the_standing_in():
    referee = table_of("5H 6H", "7H 8H 10H")
    run_out(referee)
    referee.house_move(Move("play", referee.game.position.hands[0][:1]))
    seat = referee.game.seats[0]
    with pytest.raises(IllegalMove):
        referee.move(0, PASS)
    assert (seat.standing_in, seat.has_moved, seat.faults, seat.last_move_seq) == (True, False, 0, 1)
    do(referee, "call", 0)
    assert (seat.standing_in, seat.stand_in_moves, seat.stand_in_moved_last) == (False, 1, True)


def test_a_drawn_card_waits_for_whoever_has_the_seat():
    referee = table_of("5C 6C", "7H 8H", draw_pile="5H")
    run_out(referee)
    referee.house_move(DRAW)
    referee.end_stand_in(0)
    assert referee.game.deadline == referee.now + 120_000
    run_out(referee)
    play_bot_move(referee, bot_to_move(referee.game))
    assert [(made.move.type, made.auto) for made in referee.moves] == [
        ("draw", "stand_in"),
        ("play", "stand_in"),
    ]


@pytest.mark.parametrize(("turn_ms", "cut"), [(120_000, 12_000), (20_000, 5000), (2000, 2000)])
def test_coming_back_only_to_stall_cuts_the_clock_until_the_holder_moves(turn_ms, cut):
    referee = table_of(
        "5H 6H 7H 8H 10H 5C", "5H 6H 7H 8H 10H 5D", max_timeouts=2, turn_ms=turn_ms, rules={"decks": 2}
    )
    lengths = []
    for own, card in [(False, "5H"), (False, "6H"), (False, "7H"), (True, "8H")]:
        (play if own else stand_in_plays)(referee, card)
        if not own:
            referee.end_stand_in(0)
        play(referee, card)
        lengths.append(referee.game.deadline - referee.now)
    assert lengths == [turn_ms, cut, cut, turn_ms]


def test_a_stand_in_waits_while_the_clock_is_stopped():
    referee = table_of("5H 6H", "7H 8H")
    run_out(referee)
    referee.stop_clock()
    assert bot_to_move(referee.game) is None
    referee.resume_clock()
    assert bot_to_move(referee.game).name == "greedy"


@pytest.mark.parametrize(
    ("movers", "counted"),
    [
        ("HHHHH", ([1, 2], [False, False], [False, False])),
        ("SSSHH", ([1, 2], [False, False], [False, False])),
        ("SSSSH", ([2, 1], [False, False], [True, False])),
        ("HHHHS", ([2, 1], [False, False], [True, False])),
        ("SSSSS", ([2, 1], [True, False], [True, False])),
    ],
)
def test_a_winner_counts_as_last_after_four_of_its_stand_ins_moves_or_the_last(movers, counted):
    referee = table_of("5H 6H 7H 8H 10H", "5H 6H 7H 8H 10H", rules={"decks": 2})
    for mover, card in zip(movers, ("5H", "6H", "7H", "8H", "10H"), strict=True):
        (stand_in_plays if mover == "S" else play)(referee, card)
        if not referee.game.is_over:
            play(referee, card)
    assert counted_result(referee.game) == counted
    assert show_result(referee.game) == {
        "places": [1, 2],
        "exits": ["went_out", None],
        "reason": "went_out",
        "counted_places": counted[0],
        "put_last": counted[2],
        "stand_in_moves": [movers.count("S"), 0],
    }


def test_seats_that_are_put_last_share_that_place_and_the_others_keep_their_order():
    referee = table_of("5H 6H", "7H 5C", "8H 6C 7C", "10H 8C 9C", "5D")
    referee.move(4, RESIGN)
    stand_in_plays(referee, "5H")
    stand_in_plays(referee, "7H")
    play(referee, "8H")
    play(referee, "10H")
    stand_in_plays(referee, "6H")
    assert referee.game.position.places == [1, 2, 3, 3, 5]
    assert counted_result(referee.game).places == [5, 5, 1, 1, 3]


@pytest.mark.parametrize(("has_moved", "places"), [(True, [1, 2]), (False, [2, 1])])
def test_resigning_just_after_a_stand_ins_move_wins_nothing(has_moved, places):
    referee = table_of("5H 6H 7H", "8H 10H 5C")
    if has_moved:
        play(referee, "5H")
        play(referee, "8H")
    stand_in_plays(referee, "6H")
    referee.move(1, RESIGN)
    # Against a seat that forfeits, the other has a walkover, which is worth no rating.
    assert counted_result(referee.game)[:2] == (places, [not has_moved, False])


def test_resigning_does_not_wash_out_a_stand_ins_moves():
    referee = table_of("5H 6H", "7H 8H", "10H 5C")
    referee.move(2, RESIGN)
    stand_in_plays(referee, "5H")
    referee.move(0, RESIGN)
    assert (referee.game.position.places, counted_result(referee.game).places) == ([2, 1, 3], [3, 1, 2])


def random_game(number):
    rng = random.Random(number)
    ruleset, seats = ("mookao", "makao")[number % 2], rng.randint(2, 4)
    rules = {"max_moves": 60, "play_on": rng.random() < 0.5}
    referee = start(ruleset, seats, f"away {number}", rules=rules, stand_in="greedy", max_timeouts=2)
    game = referee.game
    while not game.is_over:
        referee.now += rng.randint(0, 2000)
        luck, anybody = rng.random(), rng.choice(game.position.active_seats())
        if luck < 0.01:
            referee.move(anybody, RESIGN)
        elif luck < 0.05 or (game.clock_stopped_at and luck < 0.5):
            (referee.resume_clock if game.clock_stopped_at else referee.stop_clock)()
        elif luck < 0.3 and game.seats[anybody].standing_in:
            referee.end_stand_in(anybody)
        elif luck < 0.9 and (bot := bot_to_move(game)):
            play_bot_move(referee, bot)
        elif luck < 0.5 and not game.clock_stopped_at:
            referee.now = max(referee.now, game.deadline)
            referee.time_out()
        else:
            referee.move(game.to_move, rng.choice(legal_moves(game.rules, game.position, game.to_move)))
    return referee


@pytest.mark.parametrize("number", range(12))
def test_a_record_holds_and_counts_as_its_game_does(number):
    referee = random_game(number)
    record = json.loads(json.dumps(record_of(referee)))
    assert (record["format_version"], record["stand_in"]) == (3, "greedy")
    places, _, put_last = counted_result(check_record(record))
    assert (places, put_last) == counted_result(referee.game)[::2]
    for seat, is_last in enumerate(put_last):
        own = [
            m for m in record["moves"] if m["seat"] == seat and m["move"]["type"] in ("play", "draw", "pass")
        ]
        by_stand_in = [made["auto"] == "stand_in" for made in own]
        assert record["result"]["stand_in_moves"][seat] == sum(by_stand_in)
        if record["result"]["reason"] != "resigned":
            assert is_last == (sum(by_stand_in) > 3 or by_stand_in[-1:] == [True])
        assert places[seat] == len(places) if is_last else places[seat] <= record["result"]["places"][seat]


def first(items, **fields):
    return next(item for item in items if fields.items() <= item.items())


def start_early(record):
    for kind in ("timed_out", "stand_in_started"):
        first(record["events"], type=kind)["at"] = record["created_at"]


FORGERIES = {
    "No stand-in was playing for seat": lambda r: first(r["moves"], auto=None).update(auto="stand_in"),
    r"events\[\d+\]": lambda r: r["moves"][-1].update(auto=None),
    "never resigns": lambda r: first(r["moves"], auto="stand_in").update(move={"type": "resign"}),
    "but the game has a stand-in": lambda r: first(r["moves"], auto="stand_in").update(auto="timeout"),
    "no player's clock had run out": start_early,
    "ends a stand-in that had not started": lambda r: first(r["events"], type="stand_in_ended").update(
        seat=9
    ),
    "is refused: No stand-in": lambda r: r.pop("stand_in"),
    r"result\.put_last": lambda r: r["result"].update(put_last=[False, False]),
    "format_version is": lambda r: r.update(format_version=2),
}


@pytest.mark.parametrize("refusal", FORGERIES)
def test_a_forged_record_is_refused_even_with_a_digest_to_match(refusal):
    record = json.loads(SAVED.read_bytes())
    FORGERIES[refusal](record)
    with pytest.raises(BrokenRecord, match=refusal):
        check_record(record | {"digest": digest_of(record)})


def test_a_stand_ins_move_under_a_stopped_clock_is_refused():
    referee = table_of("5H", "7H 8H")
    run_out(referee)
    referee.stop_clock()
    stand_in_plays(referee, "5H")
    with pytest.raises(BrokenRecord, match="while the clock runs"):
        check_record(record_of(referee))


def test_replay_tells_of_the_stand_in(run):
    told = run("replay", SAVED, "--all")
    for line in ("is away, and a stand-in plays", "Ala (0) is back", "Ala (0) counts as last"):
        assert line in told
    assert ", stand-in" in told.partition("is back")[0]
    assert ", stand-in" not in told.partition("runs out of time")[0]
    assert "Note: Seat 0 counts as last" in run("verify", SAVED)
