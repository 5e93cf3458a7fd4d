import json
import shlex
import signal
import subprocess
import sys

import psutil
import pytest

from mookao.rules.replay import check_record
from tests.support.lab import CLEVER, FIRST_MOVE, interruptible, run, run_json, write_bot
from tests.support.processes import eventually, is_gone, program
from tests.support.sdk import EXAMPLES

pytestmark = pytest.mark.second_stage

MOODY = """
    import random

    def play(hand):
        random.shuffle(moves := hand["legal_moves"])
        return moves[hash(hand["table"]["top"]) % len(moves)]
"""
FAILS_LATE = """
    import os, re, sys, time

    def think(hand):
        {}

    def play(hand):
        return think(hand) if hand["game_id"] >= "arena-4" else hand["legal_moves"][0]
"""


def test_the_result_is_the_same_for_any_number_of_jobs(tmp_path):
    words = ("arena", write_bot(tmp_path, MOODY), "random", "greedy", "--games", 59)
    one, three = (run_json(*words, "--seed", "a", "--jobs", jobs) | {"seconds": 0} for jobs in (1, 3))
    assert one == three
    assert (one["games"], one["deals"]) == (60, 20)
    assert [bot["name"] for bot in one["bots"]] == list(words[1:4])
    assert sum(bot["score"] for bot in one["bots"]) == pytest.approx(1.5)
    assert run_json(*words, "--jobs", 1)["bots"] != one["bots"]


def test_a_bot_against_itself_comes_out_even(tmp_path):
    # Its luck differs from game to game, or each deal would split exactly.
    source = "from random import Random\nplay = lambda h: Random(h['turn_token']).choice(h['legal_moves'])"
    bot = write_bot(tmp_path, source)
    for line in run_json("arena", bot, bot, "--games", 400, "--seed", 1)["bots"]:
        low, high = line["interval"]
        assert 0.05 < high - low < 0.1
        assert low < 0.5 < high


def test_each_deal_is_played_in_every_rotation_and_its_records_hold(tmp_path):
    bots, folder = [write_bot(tmp_path), "greedy", "random"], tmp_path / "new" / "records"
    words = ("arena", *bots, "--ruleset", "makao", "--games", 6, "--records", folder)
    result = run_json(*words, "--rules", "preset=popular", "--rules", '{"hand_size": 3}')
    records = [json.loads(path.read_text()) for path in sorted(folder.iterdir())]
    assert sum(check_record(record).moves for record in records) == result["moves"]
    assert {(record["rules"]["queen"], record["rules"]["hand_size"]) for record in records} == {("wild", 3)}
    assert [record["seed"] for record in records] == [f"{result['seed']}/{deal}" for deal in "111222"]
    seatings = [[seat["name"] for seat in record["seats"]] for record in records]
    assert seatings == [bots, bots[2:] + bots[:2], bots[1:] + bots[:1]] * 2
    winners = [
        names[record["result"]["places"].index(1)] for names, record in zip(seatings, records, strict=True)
    ]
    assert [line["wins"] for line in result["bots"]] == [winners.count(bot) for bot in bots]
    assert "already holds records" in run(*words).stderr


def test_prints_go_to_stderr_and_leave_the_json_whole(tmp_path):
    bot = write_bot(tmp_path, "print('loading')\nplay = lambda hand: print('hm') or hand['legal_moves'][0]")
    command = [sys.executable, "-m", "mookao", "arena", bot, "greedy", "--games", "2", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["games"] == 2
    assert set(done.stderr.split()) == {"loading", "hm"}


def test_the_table_shows_a_name_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path, name="[red]\x1b[2J.py")
    shown = run("arena", "[red]\x1b[2J.py", "greedy", "--games", 2, "--seed", 1).stdout
    assert "[red]\\x1b[2J.py" in shown
    assert "95% interval" in shown


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return {}['nope']", "raised KeyError"),
        ("sys.exit()", "raised SystemExit"),
        ("os.abort()", "ended its process (Abort"),
        ("time.sleep(1000)", "still running after 2 seconds"),
    ],
)
def test_a_failure_comes_with_its_position_and_the_bots_own_traceback(tmp_path, line, words):
    bot = write_bot(tmp_path, FAILS_LATE.format(line))
    result = run("arena", "greedy", bot, "--seed", 1, "--jobs", 2, "--turn-seconds", 2, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    for part in ("In game 4, at seat 0", words, "in think", line, "Top: ", "Legal moves: ", "--only-game 4"):
        assert part in result.stderr
    assert "lab/" not in result.stderr.replace(str(tmp_path), "")


def test_the_command_in_a_report_plays_that_game_again(tmp_path):
    source = (
        "import random\nplay = lambda h: {'type': 'pass'} if random.random() < 0.02 else h['legal_moves'][0]"
    )
    bot = write_bot(tmp_path / "my bots", source)
    report = run("arena", "random", bot, "greedy", "--seed", "it's", "--rules", "hand_size=4").stderr
    assert "played {'type': 'pass'}, which is illegal (cannot_pass)" in report
    again = subprocess.run(shlex.split(report.splitlines()[-1]), capture_output=True, text=True)
    assert (again.returncode, again.stderr) == (1, report)


def test_a_game_played_alone_is_the_one_from_the_full_run(tmp_path):
    words = ("arena", write_bot(tmp_path, MOODY), "greedy", "--seed", 1, "--jobs", 1)
    run(*words, "--games", 6, "--records", tmp_path / "all")
    assert "Game 6 ends after" in run(*words, "--only-game", 6, "--records", tmp_path / "one").stdout
    full, alone = (json.loads((tmp_path / name / "game-000006.json").read_text()) for name in ("all", "one"))
    assert [move["move"] for move in full["moves"]] == [move["move"] for move in alone["moves"]]


@pytest.mark.parametrize(
    ("source", "words"),
    [("def play(:", "raised SyntaxError"), ("import nowhere", "No module named 'nowhere'")],
)
def test_a_bot_that_does_not_load_is_reported(tmp_path, source, words):
    result = run("arena", write_bot(tmp_path, source), "greedy", "--jobs", 1)
    assert result.exit_code == 1
    assert words in result.stderr
    assert 'bot.py", line 1' in result.stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("greedy", "takes 2 to 6 seats, not 1"),
        ("greedy gredy --jobs 1", "no bot 'gredy'"),
        ("greedy greedy --rules jokers=0", "no option 'jokers'"),
        ("greedy greedy --rules hand_size=many", "whole number from 1 to 10"),
        ("greedy greedy --rules popular", "neither NAME=VALUE nor a JSON object"),
        ("greedy greedy --games 0", "--games"),
        ("greedy greedy --turn-seconds nan", "not a number"),
        ("greedy greedy --seed \udcff", "printable"),
        ("greedy \udcff.py", "UTF-8"),
    ],
)
def test_bad_input_is_named_and_leaves_no_records(tmp_path, words, said):
    result = run("arena", *words.split(), "--records", tmp_path / "records")
    assert result.exit_code != 0
    assert said in result.stderr
    assert not list(tmp_path.glob("records/*"))


def score_of(*bots):
    return run_json("arena", *bots, "--games", 40, "--seed", 2, "--jobs", 1)["bots"][0]["score"]


def test_one_bots_seeding_leaves_the_others_luck_alone(tmp_path):
    coin = write_bot(tmp_path, "import random\nplay = lambda h: random.choice(h['legal_moves'])", "coin.py")
    seeder = write_bot(
        tmp_path, "import random\nplay = lambda h: random.seed(0) or h['legal_moves'][0]", "s.py"
    )
    words = (coin, "--games", 20, "--seed", 2, "--jobs", 1)
    seeded, plain = (run_json("arena", bot, *words) for bot in (seeder, write_bot(tmp_path)))
    assert (seeded["moves"], seeded["bots"][1]) == (plain["moves"], plain["bots"][1])


def test_the_starters_and_a_bot_with_numpy_and_a_pool_score_as_python_bots_with_their_logic(tmp_path):
    program("node"), program("cc")
    sheds = "play = lambda hand: max(hand['legal_moves'], key=lambda move: len(move.get('cards', ())))"
    shedding = score_of(write_bot(tmp_path, sheds, "sheds.py"), "greedy")
    assert score_of(EXAMPLES / "javascript", "greedy") == shedding
    assert score_of(write_bot(tmp_path, CLEVER, "clever.py"), "greedy") == shedding
    assert score_of(EXAMPLES / "c", "greedy") == score_of(write_bot(tmp_path), "greedy") != shedding


def test_breakpoint_reads_the_keyboard_in_a_game_played_alone(tmp_path):
    bot = write_bot(tmp_path, f"{FIRST_MOVE}\nsecret = 6 * 7\nbreakpoint()\npass\n")
    command = [sys.executable, "-m", "mookao", "arena", bot, "greedy", "--only-game", "3"]
    done = subprocess.run(command, input="p secret\nc\n", capture_output=True, text=True, check=True)
    assert "(Pdb) 42" in done.stderr
    assert "Game 3 ends" in done.stdout


STALLS = """
    import pathlib, subprocess, time

    def play(hand):
        if hand["game_id"] == "arena-7":
            subprocess.Popen(["sleep", "999"], start_new_session=True)
            pathlib.Path(__file__).with_name("busy").touch()
            time.sleep(999)
        return hand["legal_moves"][0]
"""


@pytest.mark.parametrize(("how", "jobs"), [(signal.SIGINT, 1), (signal.SIGKILL, 2)])
def test_nothing_outlives_the_arena_and_ctrl_c_prints_the_results_so_far(tmp_path, how, jobs):
    words = (write_bot(tmp_path, STALLS), "greedy", "--jobs", jobs, "--turn-seconds", 999, "--json")
    with interruptible("arena", *words) as arena:
        eventually((tmp_path / "busy").exists)
        family = psutil.Process(arena.pid).children(recursive=True)
        arena.send_signal(how)
        eventually(lambda: all(map(is_gone, family)), "its processes to go")
        printed, said = arena.communicate()
    assert "Traceback" not in said
    if how == signal.SIGINT:
        assert (arena.returncode, json.loads(printed)["games"]) == (130, 6)
