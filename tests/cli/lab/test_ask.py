import json

import pytest

from mookao.engine._opponents import InProcess
from mookao.rules.record import make_record
from tests.lab.test_as_on_the_server import of_the_game, spy
from tests.support.games import lay_out, play, start
from tests.support.lab import played_match, run, run_json, write_bot

# It has luck from its loading and from each game, and remembers.
MOODY = """
    import random

    BIAS = random.random()

    class Bot:
        events = "new"
        told = 0

        def play(self, hand):
            self.told += len(hand["events"])
            moves = hand["legal_moves"]
            return moves[int(self.told + 99 * BIAS + 99 * random.random()) % len(moves)]

        def finished(self, hand):
            print("saved")
"""


def save(tmp_path, record):
    (tmp_path / "game.json").write_text(json.dumps(record))
    return tmp_path / "game.json"


def saved(tmp_path, referee):
    referee.abort()
    return save(tmp_path, make_record(referee.game, referee.moves, referee.events, {}))


def test_the_bot_that_played_a_seat_finds_no_difference(tmp_path, capfd):
    bots = [write_bot(tmp_path, MOODY), "random", "ismcts:20", "greedy"]
    flags = ("--ruleset", "makao", "--rules", "max_moves=60", "--seed", "a/b", "--records", tmp_path)
    run_json("arena", *bots, "--only-game", 1, *flags)
    assert "saved" in capfd.readouterr().err
    record = json.loads((path := tmp_path / "game-000001.json").read_text())
    for seat, bot in enumerate(bots):
        turns = sum(made["seat"] == seat for made in record["moves"])
        told = run_json("replay", path, "--seat", seat, "--ask", bot)
        assert (told["turns"], told["differences"]) == (turns, [])
    assert "saved" not in capfd.readouterr().err
    assert run_json("replay", path, "--seat", 1, "--ask", "greedy")["differences"]
    assert run("replay", path, "--seat", 3, "--ask", "greedy").stdout.startswith(
        "No difference: greedy agrees"
    )


def test_the_bot_is_given_the_hands_that_the_seat_was_given(tmp_path):
    source = f"""
        import json

        def play(hand):
            print(json.dumps(hand), file=open({str(tmp_path / "hands")!r}, "a"), flush=True)
            return hand["legal_moves"][0]

        play.events = "new"
    """
    given = []
    path = save(tmp_path, played_match("mookao", "greedy", InProcess(spy("new", given)), "random").record())
    run_json("replay", path, "--seat", 1, "--ask", write_bot(tmp_path, source))
    assert [of_the_game(json.loads(line)) for line in (tmp_path / "hands").open()] == given[:-1]


def test_a_difference_is_shown_with_what_the_seat_saw(tmp_path):
    referee = lay_out("makao", "5H", "7H 7S 9C", "KD QC")
    play(referee, "7H")
    path = saved(tmp_path, referee)
    assert run("replay", path, "--seat", 0, "--ask", "greedy").stdout.splitlines() == [
        "Move 1 of 1",
        "  Top: 5H   Draw pile: 48",
        "> Seat 0: 3 cards  7H 7S 9C",
        "  Seat 1: 2 cards",
        "Seat 0 chose: 7H",
        "greedy would choose: 7H 7S",
        "",
        "greedy would have played otherwise in 1 of the 1 turn of Seat 0.",
    ]
    whole = run("replay", path, "--seat", 0, "--ask", "greedy", "--all").stdout
    assert whole.count("greedy would choose") == 1
    assert "Seat 0 plays 7H\ngreedy would choose: 7H 7S\n" in whole
    assert "KD" not in whole


@pytest.mark.parametrize(
    ("cards", "call", "differences"),
    [("7H 7C 7S 7D", True, 0), ("7H 7S 7C 7D", False, 1), ("7H 7D 7C 7S", True, 1)],
)
def test_only_what_changes_the_game_is_a_difference(tmp_path, cards, call, differences):
    referee = lay_out("makao", "5H", "7H 7S 7C 7D 9C", "KD QC")
    play(referee, "7H 7S 7C 7D", call=True)
    bot = write_bot(tmp_path, f"play = lambda hand: dict(type='play', cards={cards.split()}, call={call})")
    shown = run("replay", saved(tmp_path, referee), "--seat", 0, "--ask", bot).stdout
    assert shown.count("would choose") == differences
    assert ("with no call" in shown) == (not call)


def test_a_time_out_is_shown_and_is_no_difference(tmp_path):
    referee = start("makao", 2, "seed")
    seat = referee.game.to_move
    referee.time_out()
    shown = run("replay", saved(tmp_path, referee), "--seat", seat, "--ask", "greedy").stdout
    assert shown.count("ran out of time, and was given: draw") == shown.count("would choose") == 1
    assert "No difference" in shown


def test_a_bot_that_fails_gets_its_traceback_and_three_tries(tmp_path):
    bot = write_bot(tmp_path, "def play(hand):\n    return 1 / 0\n")
    path = save(tmp_path, played_match("mookao", "greedy", "greedy").record())
    result = run("replay", path, "--seat", 0, "--ask", bot)
    assert (result.exit_code, result.stdout.count("return 1 / 0")) == (1, 3)
    assert "not asked again" in result.stdout

    failing = played_match("mookao", InProcess(lambda hand: None), "greedy", on_fault=lambda *_: None)
    result = run("replay", save(tmp_path, failing.record()), "--seat", 0, "--ask", bot)
    assert (result.exit_code, result.stdout.count("failed, and was given")) == (0, 3)
    assert "No difference" in result.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--ask", "greedy"], "needs --seat N. The seats are: greedy (0), random (1)."),
        (["--seat", 0, "--ask", "nobody.py"], "no file 'nobody.py'"),
        (["--json"], "need --ask"),
        (["--seat", 0, "--ask", "greedy", "--json", "--all"], "takes no --all"),
    ],
)
def test_a_mistake_is_named(tmp_path, words, cause):
    result = run("replay", save(tmp_path, played_match("mookao", "greedy", "random").record()), *words)
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert cause in result.stderr
