"""Naming a bot, and speaking with its process."""

import os
import pickle
import sys
from types import ModuleType

import pytest

from mookao.lab.players import find_bot
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.bot_process import BotProcess
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.watchdog import Watchdog
from tests.support.lab import FIRST_MOVE, played_match, write_bot
from tests.support.processes import TIMEOUT, eventually
from tests.support.roster_files import zipped

HAND = {"game_id": "g", "seat": 0, "status": "playing", "legal_moves": ["first"]}
ECHO = 'while read -r hand; do echo "thinking"; echo "{\\"in\\": \\"${PWD##*/}\\"}"; done\n'


@pytest.fixture
def load(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def loaded(target, seconds=TIMEOUT, **options):
        bot = BotProcess(find_bot(target, tmp_path), watchdog, seconds, **options)
        bot.load()
        return bot

    with Watchdog(os.environ) as watchdog:
        yield loaded


def test_a_bot_is_a_file_a_module_or_a_folder_and_play_is_the_default(load, tmp_path):
    path = write_bot(tmp_path / "team", FIRST_MOVE + "other = lambda hand: 'other'")
    assert [load(target).play(HAND) for target in (path, "team.bot", "team")] == ["first"] * 3
    assert {load(f"{source}:other").play(HAND) for source in ("team/bot.py", "team.bot", "team")} == {"other"}


@pytest.mark.parametrize(
    ("names", "start"),
    [
        (["x/run", "x/bot.mjs", "x/node_modules/y/bot.py"], "run"),
        (["run", "bot.py"], "run"),
        (["Kowalski/Mój_Bot.PY", "Kowalski/tests/test_it.py"], "Mój_Bot.PY"),
        (["bot.py", "old/bot.py"], "bot.py"),
        (["mine.py", "old/bot.py"], "mine.py"),
        (["a.py", "b.py", "src/bot.py"], "bot.py"),
        (["x/__init__.py", "x/mine.py"], "mine.py"),
        (["x/__init__.py", "report.pdf"], "__init__.py"),
        (["env/pyvenv.cfg", "env/bot.py", "__MACOSX/bot.py", "a/b/mine.py"], "mine.py"),
    ],
)
def test_the_same_file_starts_a_folder_and_a_zip_of_it(tmp_path, names, start):
    for name in names:
        write_bot((tmp_path / "ola" / name).parent, name, os.path.basename(name))
    (tmp_path / "ola.zip").write_bytes(zipped({name: name for name in names}))
    started = [find_bot(str(tmp_path / bot), tmp_path).folder / start for bot in ("ola", "ola.zip")]
    assert started[0].read_text() == started[1].read_text() == min(n for n in names if n.endswith(start))
    assert start in " ".join(find_bot(str(tmp_path / "ola.zip"), tmp_path).words[-2:])


def test_a_name_that_is_a_modules_stays_so_beside_a_folder_or_a_program(load, tmp_path):
    write_bot(tmp_path / "team")
    write_bot(tmp_path / "team", "play = lambda hand: 'package'", "__init__.py")
    write_bot(tmp_path, "node = lambda hand: 'module'", "cmd.py")
    assert [load(target).play(HAND) for target in ("team", "team/", "cmd:node")] == [
        "package",
        "first",
        "module",
    ]


def test_a_file_saved_on_windows_in_a_polish_folder_loads(load, tmp_path):
    source = "\ufeff# żółć\r\nfrom dataclasses import dataclass\r\n@dataclass\r\nclass A:\r\n  a: 'int'\r\n"
    assert load(write_bot(tmp_path / "mój bot: 2", source + FIRST_MOVE, "my-bot.v2.py")).play(HAND) == "first"


def test_two_bots_keep_their_own_helpers_even_those_imported_late(load, tmp_path):
    for side in ("new", "old"):
        write_bot(tmp_path / side, f"SIDE = {side!r}", "tactics.py")
        write_bot(tmp_path / side, "play = lambda hand: __import__('tactics').SIDE")
    bots = [load(f"{side}/bot.py") for side in ("new", "old")]
    assert [bot.play(HAND) for bot in bots] == ["new", "old"]


@pytest.mark.parametrize("module", ["mookao_bot", "mookao_bot_2"])
def test_a_pickle_finds_its_class_under_any_name_that_a_bot_has_had(load, tmp_path, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, then := ModuleType(module))
    then.Memory = type("Memory", (), {"__module__": module})
    (tmp_path / "saved").write_bytes(pickle.dumps(then.Memory()))
    source = "import pickle\nclass Memory: move = 'mine'\nsaved = pickle.load(open('saved', 'rb'))\n"
    assert load(write_bot(tmp_path, f"{source}play = lambda hand: saved.move")).play(HAND) == "mine"


def test_a_move_is_read_as_it_would_arrive_over_http(load, tmp_path):
    source = """
        def play(hand):
            move = hand["legal_moves"][0]
            return move | {"cards": tuple(card.lower() for card in move.get("cards", ()))}
    """
    assert played_match("makao", load(write_bot(tmp_path, source)), "greedy").game.status == "finished"


def test_an_async_bot_plays_on_one_loop_from_its_making_to_its_end(load, tmp_path):
    source = """
        import asyncio

        class Bot:
            def __init__(self):
                self.loops = {asyncio.get_running_loop()}

            async def play(self, hand):
                await asyncio.sleep(0)
                self.loops.add(asyncio.get_running_loop())
                return hand["legal_moves"][0]

            async def finished(self, hand):
                print(len(self.loops | {asyncio.get_running_loop()}), file=open("heard", "a"))
    """
    assert played_match("makao", load(write_bot(tmp_path, source)), "greedy").game.status == "finished"
    assert eventually(lambda: (tmp_path / "heard").exists() and (tmp_path / "heard").read_text()) == "1\n"


def test_a_class_gets_one_instance_for_each_seat_and_one_last_hand(load, tmp_path):
    source = """
        class Bot:
            def __init__(self):
                self.seats = set()

            def play(self, hand):
                self.seats.add((hand["game_id"], hand["seat"], "events" in hand))
                return hand["legal_moves"][0]

            def finished(self, hand):
                print(self.seats, hand["status"], file=open("heard", "a"))
    """
    bot = load(write_bot(tmp_path, source))
    played_match("makao", bot, "greedy", bot)
    heard = [f"{{('arena-1', {seat}, False)}} finished" for seat in (0, 2)]
    assert (tmp_path / "heard").read_text().splitlines() == heard


@pytest.mark.parametrize(
    "script", [ECHO, f"#!/bin/sh\n{ECHO}", f"\ufeff#!/usr/bin/env bash\n{ECHO}".replace("\n", "\r\n")]
)
def test_a_folders_run_starts_in_it_however_it_was_saved_and_its_other_lines_are_its_log(
    load, tmp_path, script
):
    write_bot(tmp_path / "ola", name="run")
    (tmp_path / "ola/run").write_bytes(script.encode())
    printed = bytearray()
    assert load("ola", log=printed.extend).play(HAND) == {"in": "ola"}
    assert printed == b"thinking\n"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("read hand; exit 3", r"ended its process \(exit code 3\)"),
        ("read hand; printf '{%200000s' .; cat", "more than 131,072 bytes"),
        ("read hand; yes", "printed more than 8 MB"),
    ],
)
def test_a_program_that_fails_is_told_how(load, tmp_path, script, words):
    write_bot(tmp_path / "ola", script, "run")
    with pytest.raises(BotFailed, match=words):
        load("ola", log=len).play(HAND)


def test_a_line_that_is_not_json_is_log_and_is_named_if_no_answer_follows(load, tmp_path):
    printed, printing = bytearray(), "{ chosen: 'draw' }\n{\n  cards: [ '9H' ]\n}\n{'type': 'draw'}\n"
    script = (
        f'read hand; printf "{printing}"; echo \'{{"type": "draw"}}\'; read hand; printf "{printing}"; cat'
    )
    write_bot(tmp_path / "ola", script, "run")
    bot = load("ola", seconds=1, log=printed.extend)
    assert (bot.play(HAND), printed.decode()) == ({"type": "draw"}, printing)
    with pytest.raises(BotFailed, match=r"It had written \{'type': 'draw'\}, which is not one line of JSON"):
        bot.play(HAND)


def test_a_crash_is_explained_by_the_programs_last_words(load, tmp_path):
    write_bot(tmp_path / "ola", "echo 'bot.c:3:1: error: expected ;' >&2; echo 'stop.' >&2; exit 1", "run")
    with pytest.raises(BotFailed) as raised:
        load("ola", log=len).play(HAND)
    assert raised.value.summary() == "It ended its process (exit code 1). bot.c:3:1: error: expected ;"


def test_a_program_that_is_too_late_is_restarted_so_its_answer_is_never_taken_for_the_next(load, tmp_path):
    script = """
        while read -r hand; do
          case $hand in *slow*) read -r next;; esac
          echo "{\\"pid\\": $$}"
        done
    """
    write_bot(tmp_path / "ola", script, "run")
    bot = load("cmd:sh ola/run", seconds=1)
    before = bot.play(HAND)
    with pytest.raises(BotFailed, match="still running after 1 second,"):
        bot.play(HAND | {"game_id": "slow"})
    assert bot.play(HAND) != before


@pytest.mark.parametrize(
    ("source", "target", "words"),
    [
        ("", "gredy", r"no bot 'gredy'. Name a house bot \(random, greedy, ismcts\)"),
        ("", "no.such:play", "no bot 'no.such'"),
        ("", "", "no bot ''"),
        ("", "missing.py:play", "no file 'missing.py'"),
        ("", "bot.py", "bot.py has no play"),
        ("play = 3", "bot.py", "bot.py:play won't do. A bot is a function"),
        ("class play: pass", "bot.py", "class with a play method"),
        (FIRST_MOVE + "play.events = 'some'", "bot.py", "not 'some'"),
        ("", "missing.zip", "no file 'missing.zip'"),
        ("", "ismcts:0", "1 to 1,000,000 iterations"),
        ("", "ismcts:²", "1 to 1,000,000 iterations"),
        ("", "cmd:", "A command must follow"),
        ("", "cmd:nodde bot.mjs", "'nodde' is not found"),
        ("", "cmd:sh 'bot", "no closing quotation"),
        ("", "empty", "has no bot.py and no run"),
    ],
)
def test_a_target_that_is_no_bot_says_why(load, tmp_path, source, target, words):
    write_bot(tmp_path, source)
    (tmp_path / "empty").mkdir()
    with pytest.raises((InvalidInput, NoSuchBot), match=words):
        load(target)
