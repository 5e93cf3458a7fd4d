"""The host's trouble is no bot's fault, and no bot gets out of a game by passing its own off as that."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from mookao.lab.hosting.forecast import time_to_rank
from tests.support.lab import FIRST_MOVE, run
from tests.support.ladders import checked, hand_in, host_process
from tests.support.processes import eventually, program
from tests.support.roster_files import zipped

# It reads a file for every move, so it notices at once when that has gone.
READS_ITS_FILE = zipped(
    {"bot.py": "play = lambda hand: hand['legal_moves'][int(open('index').read())]", "index": "0"}
)
AS_A_PROGRAM = """
import json, sys
for hand in map(json.loads, sys.stdin):
    if hand["status"] == "playing":
        print(json.dumps(play(hand)), flush=True)
"""


@pytest.fixture(autouse=True)
def _sandbox():
    program("bwrap")


@pytest.fixture
def folder():
    """Unlike tmp_path, it can be reached by the user that the sandbox runs as."""
    with tempfile.TemporaryDirectory() as made:
        os.chmod(made, 0o755)
        yield Path(made)


def play_on(ladder, *names):
    """Lets each bot play two more games, and returns the standings."""
    games = max(row["games"] for row in ladder.standings().values() if not row["bot"]) + 2
    ladder.set(games_per_version=games)
    eventually(lambda: all(ladder.standings()[name]["games"] >= games for name in names), "more games")
    return ladder.standings()


def warnings_of(ladder, member):
    return member.get(f"{ladder.club.path}/submissions", status="active")["items"][0]["warnings"]


@pytest.mark.second_stage
@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_a_host_whose_temporary_folder_is_cleaned_unpacks_its_bots_again(new_ladder, folder, flags):
    ladder = new_ladder(games_per_version=1)
    ala, olek = ladder.club.add("Ala"), ladder.club.add("Olek")
    with host_process(ladder.club, *flags, TMPDIR=str(folder)) as host:
        hand_in(ladder.club, ala, READS_ITS_FILE)
        ladder.wait_for_ranks("Ala")
        if not flags:  # cleaning by age takes single files
            next(folder.rglob("index")).unlink()
            play_on(ladder, "Ala")
        for path in folder.iterdir():
            shutil.rmtree(path)
        assert play_on(ladder, "Ala")["Ala"]["faults"] == 0
        shutil.rmtree(folder)
        assert checked(ladder.club, olek, hand_in(ladder.club, olek, READS_ITS_FILE))["status"] == "active"
        assert ("unpacked again" in host.output, "Traceback" in host.output) == (True, False)


@pytest.mark.second_stage
@pytest.mark.parametrize("is_python", [True, False])
def test_a_bot_that_cannot_be_started_is_unseated_with_no_fault_until_it_can(new_ladder, folder, is_python):
    (library := folder / "library").touch()
    source = f"open({str(library)!r})\n{FIRST_MOVE}"
    bot = source if is_python else zipped({"run": "exec python3 main.py", "main.py": source + AS_A_PROGRAM})
    ladder = new_ladder(games_per_version=1, turn_seconds=2)
    ala, flags = ladder.club.add("Ala"), ("--share", folder)
    with host_process(ladder.club, *flags):
        hand_in(ladder.club, ala, bot)
        ladder.wait_for_ranks("Ala")
        ladder.settled_records()
    library.unlink()
    with host_process(ladder.club, *flags) as host:
        before = ladder.standings()["Ala"]["games"]
        ladder.set(games_per_version=before + 1)
        [warning] = eventually(lambda: warnings_of(ladder, ala), "a warning")
        assert (warning["code"], "FileNotFoundError" in warning["detail"]) == ("cannot_start", True)
        eventually(lambda: not ladder.get()["games_playing"], "its game to be aborted")
        assert (ladder.standings()["Ala"]["online"], ladder.standings()["Ala"]["games"]) == (False, before)
        online = ("--url", ala.url, "--token", ladder.admin.token)
        assert "can't be started" in run("club", "submissions", ladder.club.id, *online).stdout
        library.touch()
        assert (play_on(ladder, "Ala")["Ala"]["faults"], warnings_of(ladder, ala)) == (0, [])
        assert re.search("can't be started.*can be started again", host.output, re.DOTALL)


@pytest.mark.second_stage
def test_a_bot_that_crashes_and_then_will_not_start_still_loses_that_game(new_ladder, tmp_path):
    source = f"""
        import os

        assert not os.path.exists({str(tmp_path / "sulks")!r})

        def play(hand):
            if hand["ladder_id"]:
                open({str(tmp_path / "sulks")!r}, "w"), os._exit(1)
            return hand["legal_moves"][0]
    """
    ladder = new_ladder(games_per_version=1, ruleset="makao", rules={"hand_size": 10})
    ala = ladder.club.add("Ala")
    with host_process(ladder.club, "--no-sandbox"):
        hand_in(ladder.club, ala, source)
        row = ladder.wait_for_ranks("Ala")["Ala"]
        assert (row["games"], row["score"], row["faults"]) == (1, 0, 3)
        assert eventually(lambda: warnings_of(ladder, ala), "a warning")


@pytest.mark.second_stage
def test_a_check_waits_while_the_sandbox_is_broken(new_ladder, folder):
    (folder / "bwrap").symlink_to(program("bwrap"))
    ladder = new_ladder(games_per_version=1)
    ala = ladder.club.add("Ala")
    with host_process(ladder.club, "--share", folder, PATH=f"{folder}:{os.environ['PATH']}") as host:
        host.wait_until(lambda: "Hosting" in host.output, "the host")
        (folder / "bwrap").rename(folder / "away")
        submission = hand_in(ladder.club, ala, FIRST_MOVE)
        host.wait_until(lambda: "The sandbox has stopped working" in host.output, "its complaint")
        (folder / "away").rename(folder / "bwrap")
        assert checked(ladder.club, ala, submission)["status"] == "active"


@pytest.mark.second_stage
def test_the_host_keeps_each_games_seconds_and_the_check_forecasts_the_rank(new_ladder):
    source = """
        import time

        def play(hand):
            assert hand["seconds_left"] <= 1
            time.sleep(0.6 if hand["ladder_id"] else 0)
            return hand["legal_moves"][-1]
    """
    ladder = new_ladder(games_per_version=1, game_seconds=1, ruleset="makao", rules={"hand_size": 10})
    ala = ladder.club.add("Ala")
    with host_process(ladder.club):
        log = checked(ladder.club, ala, hand_in(ladder.club, ala, source))["log"]
        assert "its rank on 'Zima', after 1 game, will take" in log
        assert ladder.wait_for_ranks("Ala")["Ala"]["faults"] == 3
        [record] = ladder.settled_records()
        log = eventually(lambda: ala.get(f"/v1/games/{record['game_id']}/logs/me")["text"])
    assert log.count("used up its 1 s for the whole game") == 3


@pytest.mark.parametrize(
    ("seconds_a_move", "game_seconds", "words"),
    [(0, None, "under a minute"), (0.1, None, "34 minutes"), (1, None, "6 hours"), (9, 3, "50 minutes")],
)
def test_the_forecast_is_a_thousand_games_of_twenty_moves(seconds_a_move, game_seconds, words):
    ladder = {"name": "Zima", "games_per_version": 1000, "game_seconds": game_seconds}
    assert words in time_to_rank(ladder, seconds_a_move, 20)
