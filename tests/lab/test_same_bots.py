"""`mookao-bot`, `arena`, `league` and `host` are given the same bots, and the same deal."""

import re

import pytest

from mookao.rules.game import new_game
from mookao.rules.move import TURN_MOVES
from mookao_sdk import Client
from tests.support.history import exported
from tests.support.lab import run, save_files
from tests.support.ladders import Ladder, host_process
from tests.support.processes import eventually, in_first_stage, program
from tests.support.roster_files import zipped
from tests.support.sdk import mookao_bot, run_to_end

pytestmark = pytest.mark.second_stage

RULES = {"max_moves": 16, "hand_size": 10}
# Its moves depend on all the events that it has been given, and it prints each of them.
BOT = """\
import json, os, sys

class Bot:
    events = "new"

    def __init__(self):
        self.seen = {}

    def play(self, hand):
        assert "♥ żółw" == "\\u2665 \\u017c\\xf3\\u0142w"
        self.seen |= {event["seq"]: event for event in hand["events"]}
        turns = sum(one["type"] == "turn" and one["seat"] == hand["seat"] for one in self.seen.values())
        move = hand["legal_moves"][len(self.seen) % len(hand["legal_moves"])]
        is_trial = hand["game_id"].startswith("check") or hand["game_id"] == "league-0"
        if not is_trial:
            print(f"Seat {hand['seat']} knows {len(self.seen)} of {hand['version']}: {move}", file=sys.stderr)
        if turns == 3 and not is_trial:
            MISTAKE
        return move
"""
AS_A_PROGRAM = """
bots = {}
for hand in map(json.loads, sys.stdin):
    if hand["status"] == "playing":
        print(json.dumps(bots.setdefault((hand["game_id"], hand["seat"]), Bot()).play(hand)), flush=True)
"""
RUN = "\ufeff#!/bin/sh\r\nexec python3 -X utf8 main.py\r\n".encode()


def source(mistake="pass", encoding="utf-8"):
    text = BOT.replace("MISTAKE", mistake).replace("\n", "\r\n")
    return (text.replace("♥", "\\u2665") if encoding == "cp1250" else text).encode(encoding)


CRASHES = "ended its process (exit code 3)"
# What is sent, and the words of every command's verdict on it.
BOTS = {
    "marked.py": (source(encoding="utf-8-sig"), None),
    "nested": ({"projekt/Mój bot.py": source(), "projekt/notes/plan.txt": b""}, None),
    "packed.zip": (zipped({"a/bot.py": b"from mind import Bot\nplay = Bot", "a/mind.py": source()}), None),
    "relative": ({"bot.py": b"from .a.mind import Bot as play", "a/mind.py": source()}, None),
    "zip and report": ({"bot.zip": zipped({"a/bot.py": source()}), "report.pdf": b"%PDF"}, None),
    "leftover": ({"run": RUN, "main.py": source() + AS_A_PROGRAM.encode(), "bot.py": b"1 / 0"}, None),
    "raises.py": (source("1 / 0"), "raised ZeroDivisionError"),
    "exits.py": (source("sys.exit()"), "raised SystemExit"),
    "cheats.py": (source("return {'type': 'play', 'cards': ['no card']}"), "(unknown_card)"),
    "crashes.py": (source("os._exit(3)"), CRASHES),
    "program": ({"run": RUN, "main.py": source("os._exit(3)") + AS_A_PROGRAM.encode()}, CRASHES),
}
UNREADABLE = {
    "windows.py": source(encoding="cp1250"),
    "notepad.py": source(encoding="utf-16"),
    "helper.zip": zipped({"bot.py": b"from mind import Bot as play", "mind.py": source(encoding="cp1250")}),
}


@pytest.fixture(scope="module")
def ladder(server):
    program("bwrap")
    ladder = Ladder(server, ruleset="makao", rules=RULES, games_per_version=1, versions_per_day=100)
    ladder.ala = ladder.club.add("Ala")
    with host_process(ladder.club):
        yield ladder
    ladder.admin.delete(ladder.club.path)


def submit(ladder, path):
    return run_to_end(mookao_bot("submit", path, "--url", ladder.ala.url, "--token", ladder.ala.token))


def on_the_host(ladder, path):
    """The record of one of its games, its seat, and its log."""
    status, said = submit(ladder, path)
    assert status == 0, said
    version = re.search(r"as version (\w+)", said)[1]

    def long_enough():
        """The ladder's deals are secret, and one in which the bot has too few turns would show nothing."""
        records = exported(ladder.admin, ladder_id=ladder.id)
        its_own = [record for record in records if version in record["metadata"].values()]
        for record in its_own:
            seat = next(seat["seat"] for seat in record["seats"] if seat["player_id"])
            if (
                sum(made["seat"] == seat and made["move"]["type"] in TURN_MOVES for made in record["moves"])
                > 3
            ):
                return record, seat
        ladder.set(games_per_version=len(its_own) + 1)

    record, seat = eventually(long_enough, "its game")
    return record, seat, eventually(lambda: ladder.ala.get(f"/v1/games/{record['game_id']}/logs/me")["text"])


def moves_in(record):
    return [(made["seat"], made["move"], made["auto"]) for made in record["moves"]]


def decisions(printed, seat):
    return re.findall(rf"^Seat {seat} knows (\d+) of (\d+): (.*)", printed, re.MULTILINE)


@pytest.mark.parametrize("name", in_first_stage("raises.py", "program", of=BOTS))
def test_a_bot_makes_the_same_moves_and_gets_the_same_verdict(ladder, tmp_path, monkeypatch, capfd, name):
    content, verdict = BOTS[name]
    path = save_files(tmp_path / "class" / name, content)
    record, seat, hosted = on_the_host(ladder, path)
    deal = {"first_seat": record["first_seat"], "rules": RULES}

    client = Client.register(ladder.ala.url, "Gosia")
    seats = ["me" if number == seat else "bot:greedy" for number in range(2)]
    game_id = client.create_game("makao", seats, seed=record["seed"], **deal)["id"]
    status, online = run_to_end(mookao_bot(path, "--url", client.url, "--token", client.token, "--games", 1))
    assert (status, moves_in(client.get_record(game_id))) == (0, moves_in(record))

    def hosts_deal(game_id, ruleset, seats, seed, now, **settings):
        return new_game(game_id, ruleset, seats, record["seed"], now, **settings | deal)

    for command in ("arena", "league"):
        monkeypatch.setattr(f"mookao.lab.{command}.plan.new_game", hosts_deal)
    flags = ["--ruleset", "makao", "--jobs", 1]
    run("league", path.parent, "--with", "greedy", "--games", 2, "--out", tmp_path / "out", *flags)
    league = (tmp_path / "out/bots" / path.stem / "log.txt").read_text()
    league_printed = league.partition("What it printed")[2]
    stopped = run("arena", *([path, "greedy"][:: -1 if seat else 1]), "--only-game", 1, *flags)
    arena = capfd.readouterr().err + stopped.stderr

    made = decisions(hosted, seat)
    assert len(made) > 3
    assert all(known == version for known, version, _ in made)
    assert decisions(online, seat) == decisions(league_printed, seat) == made
    # The arena stops at a bot's first fault.
    assert decisions(arena, seat) == decisions(hosted.partition("\nThe bot ")[0], seat)
    assert (stopped.exit_code, any(auto for _, _, auto in moves_in(record))) == (bool(verdict),) * 2
    assert not verdict or all(verdict in said for said in (hosted, online, league, arena))


@pytest.mark.parametrize("name", in_first_stage("windows.py", of=UNREADABLE))
def test_a_bot_that_python_cannot_read_is_refused_with_advice(ladder, tmp_path, name):
    path = save_files(tmp_path / "class" / name, UNREADABLE[name])
    league = run("league", path.parent, "--with", "greedy")
    arena = run("arena", path, "greedy", "--jobs", 1)
    online = ("--url", ladder.ala.url, "--token", ladder.ala.token)
    verdicts = [
        submit(ladder, path),
        *(run_to_end(mookao_bot(path, "--threads", threads, *online)) for threads in (1, 2)),
        *((result.exit_code, result.stderr) for result in (league, arena)),
    ]
    assert [(status, " as UTF-8" in said) for status, said in verdicts] == [(1, True)] * 5
