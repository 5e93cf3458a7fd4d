"""What a bot is charged for: its thinking and its sleep, but not its loading or its waits for a core."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from mookao.lab.processes.interpreter import this_python
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.running import Limits, running_bots
from mookao.lab.processes.timed_bot import Clock
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.launch import python_bot
from mookao_sdk.bots.start_time import StartTime
from tests.support.lab import run, run_json, write_bot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells how long a thread waits.")

OBEYS = """
    import os, subprocess, sys, threading, time

    def think(seconds):
        began = time.thread_time()
        while time.thread_time() - began < seconds:
            pass

    def in_a_thread(seconds):
        (thread := threading.Thread(target=think, args=[seconds])).start()
        thread.join()

    def in_a_child(seconds):
        os.waitpid(os.fork() or os._exit(think(seconds) or 0), 0)

    def play(hand):
        exec(hand["do"])
        return {"left": hand.get("seconds_left")}
"""


@pytest.fixture
def new_bot(tmp_path):
    def new(turn_seconds, game_seconds=None, load_seconds=120):
        limits = Limits(this_python(), load_seconds, 512, is_sandboxed=False)
        running = stack.enter_context(running_bots(stack.enter_context(reaping()), limits))
        launch = python_bot(write_bot(tmp_path, OBEYS), True)
        return running.process(launch, print, Clock(turn_seconds, game_seconds))

    with ExitStack() as stack:
        yield new


def tell(bot, line):
    return bot.play({"game_id": "g", "seat": 0, "status": "playing", "table": {}, "do": line})["left"]


@pytest.fixture
def to_a_busy_core():
    """Gives the line with which a bot moves to a core that five other programs want."""
    line = f"os.sched_setaffinity(0, [{max(os.sched_getaffinity(0))}])"
    hogs = [subprocess.Popen([sys.executable, "-c", f"import os\n{line}\nwhile 1: pass"]) for _ in range(5)]
    yield line
    for hog in hogs:
        hog.kill()
        hog.wait()


@pytest.mark.second_stage
@pytest.mark.parametrize(
    "thinking", ["think(0.4)", "in_a_thread(0.4)", "in_a_child(0.4)", "for _ in range(8): in_a_thread(0.05)"]
)
def test_a_bot_is_not_charged_for_waiting_for_a_core_wherever_it_thinks(new_bot, to_a_busy_core, thinking):
    tell(bot := new_bot(1), to_a_busy_core)
    began = time.monotonic()
    tell(bot, thinking)
    assert time.monotonic() - began > 1  # or this would show nothing


@pytest.mark.second_stage
@pytest.mark.parametrize(
    "line",
    [
        "time.sleep(8)",
        "for _ in range(800): time.sleep(0.01)",
        "think(2)",
        "threading.Thread(target=think, args=[99]).start(); time.sleep(99)",
    ],
)
def test_a_bot_that_sleeps_or_thinks_too_long_is_timed_out_on_a_busy_core_too(new_bot, to_a_busy_core, line):
    tell(bot := new_bot(0.3), to_a_busy_core)
    with pytest.raises(BotFailed, match=r"still running after 0\.3 seconds"):
        tell(bot, line)


@pytest.mark.second_stage
def test_many_short_waits_for_a_core_come_off_no_games_time(new_bot, to_a_busy_core):
    tell(bot := new_bot(10, game_seconds=10), to_a_busy_core)
    began = time.monotonic()
    for _ in range(40):
        tell(bot, "think(0.01)")
    assert 0.25 < 10 - tell(bot, "pass") < (time.monotonic() - began) / 2


@pytest.mark.second_stage
def test_only_the_first_move_of_each_process_has_the_time_for_loading(new_bot):
    tell(bot := new_bot(0.2), "pass")
    with pytest.raises(BotFailed, match=r"still running after 0\.2 seconds"):
        tell(bot, "time.sleep(20)")
    tell(bot, "time.sleep(3.5)")  # though its last start was quick


@pytest.mark.second_stage
def test_a_bot_that_hangs_on_its_first_move_gets_all_the_time_for_loading_once(new_bot, monkeypatch):
    bot = new_bot(0.1, load_seconds=5)
    other = bot.another()
    monkeypatch.setattr("mookao_sdk.bots.start_time._TIMES_SLOWEST", 0)
    for copy, seconds in ((bot, 5), (other, 2.1)):
        with pytest.raises(BotFailed, match=f"still running after {seconds} seconds"):
            tell(copy, "time.sleep(99)")


def test_a_bot_that_has_played_gets_less_time_to_start_and_one_that_has_hung_less_again():
    starts = [StartTime(120), StartTime(120, 8, has_played=True), StartTime(120, 8, True, has_hung=True)]
    assert [start.allowed(1) for start in starts] == [120, 63, 43]
    assert [StartTime(120, 30, True).allowed(seconds) for seconds in (1, 600)] == [120, 600]


def test_a_games_time_runs_down_then_out_and_is_whole_again_in_the_next_game(new_bot):
    bot = new_bot(60, game_seconds=1)
    assert [tell(bot, "think(0.1)") for _ in range(2)] == [1, 1]  # the first may load
    assert 0 < tell(bot, "pass") < 0.95
    for line in ("time.sleep(20)", "pass"):
        with pytest.raises(BotFailed, match="used up its 1 s for the whole game"):
            tell(bot, line)
    bot.sit_down(1)
    assert tell(bot, "pass") == 1


@pytest.mark.second_stage
def test_the_labs_commands_keep_game_seconds(tmp_path):
    source = """
        import time

        def play(hand):
            assert hand["seconds_left"] <= 0.3
            time.sleep(0.2)
            return hand["legal_moves"][-1]
    """
    bot = write_bot(tmp_path, source, "slow.py")
    flags = ["--game-seconds", 0.3, "--jobs", 1, "--seed", 1]
    for words in (["arena", bot, "greedy"], ["compare", bot, "greedy"]):
        said = run(*words, *flags).stderr
        assert ("used up its 0.3 s" in said, "--game-seconds 0.3" in said) == (True, True)
    bots = run_json("league", tmp_path, "--with", "greedy", "--games", 2, "--no-sandbox", *flags)["bots"]
    assert [bot["name"] for bot in bots if bot["faults"]] == ["slow"]
