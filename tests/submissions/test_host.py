"""`mookao host`, with real bots in the sandbox."""

import re
import time
import venv

import pytest

from mookao.rules.replay import check_record
from tests.support.clubs import Club
from tests.support.flaky_proxy import FlakyProxy
from tests.support.lab import FIRST_MOVE, run
from tests.support.ladders import Host, Ladder, checked, first_move, hand_in, host_process
from tests.support.processes import TIMEOUT, eventually, program
from tests.support.roster_files import zipped

pytestmark = pytest.mark.second_stage

# It behaves in the check, whose games belong to no ladder.
ON_THE_LADDER = """
    import os, time

    def play(hand):
        print("Moo in", hand["game_id"])
        if hand["ladder_id"]:
            {}
        return hand["legal_moves"][0]
"""
REMEMBERS = """
    import os

    class Bot:
        events = "new"

        def __init__(self):
            self.seen = set()

        def play(self, hand):
            self.seen |= {event["seq"] for event in hand["events"]}
            assert self.seen == set(range(1, hand["version"] + 1)), self.seen
            assert "hosting" not in hand and hand["seconds_left"] > 0
            if hand["ladder_id"] and len(self.seen) > 9 and os.path.exists(GATE):
                print("Crashing", hand["turn_token"], os.environ.get("MOOKAO_TOKEN"))
                os.remove(GATE)
                os._exit(3)
            return hand["legal_moves"][0]

        def finished(self, hand):
            print("Place", hand["result"]["places"][hand["seat"]])
"""


@pytest.fixture(autouse=True)
def _sandbox():
    program("bwrap")


def logs_of(ladder, member):
    def read():
        games = member.get("/v1/history", ladder_id=ladder.id, player_id="me")["items"]
        found = {game["id"]: member.get(f"/v1/games/{game['id']}/logs/me")["text"] for game in games}
        return all(found.values()) and found

    return eventually(read, "the logs")


def test_each_fault_costs_only_its_bot_and_is_in_that_games_log(new_ladder):
    ladder = new_ladder(games_per_version=1, turn_seconds=0.5, rules={"max_moves": 8})
    ladder.set(status="paused")
    faults = {
        "while True: pass": r"still running after [\d.]+ seconds.*line 7, in play\n +while True",
        "1 / 0": r'\[Move \d\]\nMoo in \S+\nThe bot raised ZeroDivisionError.*"/bot/bot.py", line 7',
        "os._exit(3)": r"ended its process \(exit code 3\)",
        "return {'type': 'play', 'cards': ['AS']}": r"which is illegal \(unknown_card\)",
        "return {'type': 'draw', 'demand': 'x' * 5000}": "Its 'demand' can't be 'xxx",
        "print('x' * 10**6)": r"x\n\[[\d,]+ bytes left out\]\nx",
    }
    members = {line: ladder.club.add(line) for line in faults}
    with host_process(ladder.club, "--jobs", 1, "--load-seconds", 2) as host:
        for line, member in members.items():
            hand_in(ladder.club, member, ON_THE_LADDER.format(line))
        eventually(lambda: sum(row["online"] for row in ladder.standings().values()) == len(faults) + 1)
        ladder.set(status="running")
        rows = ladder.wait_for_ranks(*faults)
        for line, member in members.items():
            found = logs_of(ladder, member)
            assert all(
                set(re.findall(r"Moo in (g\w{23})", text)) <= {game_id} for game_id, text in found.items()
            )
            assert any(re.search(faults[line], text, re.DOTALL) for text in found.values()), found
            assert (rows[line]["faults"] > 0, rows[line]["timeouts"]) == ("print" not in line, 0)
        ladder.check_against(records := ladder.settled_records())
        assert all(map(check_record, records))
        assert "Traceback" not in host.output
        host.popen.terminate()
        assert host.popen.wait(TIMEOUT) == 0
    assert not ladder.admin.get(ladder.club.path)["host_online"]


def test_a_bot_gets_its_games_events_again_after_a_crash_or_a_new_host_and_sees_no_token(
    new_ladder, tmp_path
):
    ladder, gate = (
        new_ladder(games_per_version=1, ruleset="makao", rules={"max_moves": 30, "hand_size": 10}),
        tmp_path / "gate",
    )
    ala, earlier = ladder.club.add("Ala"), Host(ladder.club)
    submission = earlier.accept(ala, REMEMBERS.replace("GATE", repr(str(gate))), ladder)
    for _ in range(2):
        hand = earlier.next_turn(submission)
        earlier.turns(moves=[first_move(hand)])
    token = earlier.next_turn(submission)["turn_token"]
    gate.touch()
    with host_process(ladder.club, "--no-sandbox") as host:
        assert ladder.wait_for_ranks("Ala")["Ala"]["faults"] == 1
        [text] = logs_of(ladder, ala).values()
        assert re.search(r"Crashing \w+ None\n.*Fault 1 of 3.*\[The end\]\nPlace \d\n$", text, re.DOTALL)
        assert token not in text
        Host(ladder.club)
        assert host.popen.wait(TIMEOUT) == 1
        assert "It may have been replaced" in host.output


def test_the_check_uses_the_admins_interpreter_and_says_what_went_wrong(server, tmp_path):
    venv.create(tmp_path / "course", symlinks=True)
    [packages] = tmp_path.glob("course/lib/*/site-packages")
    (packages / "kurs.py").write_text("")
    club = Club(server)
    ala = club.add("Ala")
    shell = "read hand\r\necho Żółw >&2\r\nexit 7\r\n"
    bots = {
        "It played 4 games of mookao": f"import kurs\n{FIRST_MOVE}",
        "It played 4 games of makao": FIRST_MOVE.replace("[0]", "[0 * hand['rules']['decks']]"),
        "line 1, in <module>\n    import numpy\nModuleNotFoundError": f"import numpy\n{FIRST_MOVE}",
        "bot.py has no play": "x = 1",
        "Żółw\nThe bot ended its process (exit code 7)": zipped({"bot\\run": shell}),
        "Connection refused": f"import socket\nsocket.create_connection(('127.0.0.1', {server.port}))",
    }
    with host_process(club, "--python", tmp_path / "course"):
        sent = {words: hand_in(club, ala, bot) for words, bot in bots.items()}
        for words, submission in sent.items():
            verdict = checked(club, ala, submission)
            assert words in verdict["log"]
            assert (verdict["status"] == "failed") == ("It played" not in words)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--python", "nowhere"], "There is no Python at 'nowhere'"),
        (["--python", "true"], "doesn't answer as Python"),
    ],
)
def test_a_host_that_cannot_start_leaves_the_running_one_alone(server, flags, cause):
    club = Club(server)
    running = Host(club)
    result = run("host", "--club", club.id, "--url", server.url, "--token", club.admin.token, *flags)
    assert (result.exit_code, cause in result.output) == (1, True)
    running.check_in()


def test_a_bot_that_waits_for_a_core_loses_none_of_its_time(server):
    """Five share one core, so each one's first move takes half as long again as it may."""
    thinks = """
        import os, time

        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        time.sleep(max(0, {start} - time.time()))

        def play(hand):
            while time.process_time() < ready + 0.3:
                pass
            return hand["legal_moves"][0]

        ready = time.process_time()
    """
    ladder = Ladder(server, turn_seconds=1)
    ladder.set(status="paused")
    club, ala = ladder.club, ladder.club.add("Ala")
    with host_process(club, "--jobs", 5) as host:
        host.wait_until(lambda: "Hosting" in host.output, "the host")
        bot = thinks.format(start=time.time() + 2)
        verdicts = [checked(club, ala, one) for one in [hand_in(club, ala, bot) for _ in range(5)]]
    assert [one["log"] for one in verdicts if one["status"] == "failed"] == []


@pytest.mark.parametrize("has_websockets", [True, False])
def test_it_plays_on_the_live_connection_or_says_once_that_it_cannot(server, new_ladder, has_websockets):
    ladder = new_ladder(games_per_version=2)
    hand_in(ladder.club, ladder.club.add("Ala"), FIRST_MOVE)
    with FlakyProxy(server.url) as line:
        line.answer("GET /v1/live", 403, b"<h1>No WebSockets</h1>", times=0 if has_websockets else 99)
        with host_process(ladder.club, "--url", line.url, no_proxy="127.0.0.1") as host:
            assert ladder.wait_for_ranks("Ala")["Ala"]["faults"] == 0
    moved_by = {sent.method for sent in line.matching(r'/v1/(live|turns) .*"moves"')}
    said = host.output.count("refused a WebSocket (HTTP 403). Playing over plain HTTP instead.")
    assert (moved_by, said) == (({"LIVE"}, 0) if has_websockets else ({"POST"}, 1))
