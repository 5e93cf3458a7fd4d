import json
import os
import pty
import re
import subprocess
import sys
import termios

import pytest

from mookao.rules.record import make_record
from tests.support.games import random_game
from tests.support.lab import played_match, run
from tests.support.processes import eventually, mookao, output_of


@pytest.fixture
def record():
    return played_match("mookao", "random", "greedy", "random", seed="replay").record()


def save(tmp_path, record, encoding="utf-8"):
    (tmp_path / "game.json").write_text(json.dumps(record, ensure_ascii=False), encoding=encoding)
    return tmp_path / "game.json"


def cards_in(text):
    return set(re.findall(r"[a-z]+-\d-[a-z]+", text))


def test_open_hands_show_every_card_and_a_seat_only_what_it_saw(tmp_path, record):
    seen = [e for e in record["events"] if e["type"] in ("started", "played") or e.get("seat") == 1]
    path = save(tmp_path, record)
    assert cards_in(run("replay", path).stdout) == cards_in(str(record["events"]))
    assert cards_in(run("replay", path, "--seat", 1).stdout) == cards_in(str(seen))
    assert cards_in(str(seen)) < cards_in(str(record["events"]))


@pytest.mark.parametrize("number", range(6))
def test_any_game_is_told_to_its_end(tmp_path, number):
    *_, referee = random_game(number)
    shown = run("replay", save(tmp_path, make_record(referee.game, referee.moves, referee.events, {}))).stdout
    assert f"Move {referee.game.moves} of {referee.game.moves}" in shown
    assert "The game ends" in shown


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_names_stay_text_in_any_encoding(tmp_path, record, encoding):
    record["seats"][0]["name"] = "[b]Żaneta\x1b[2J"
    assert "[b]Żaneta\\x1b[2J (0)" in run("replay", save(tmp_path, record, encoding)).stdout


def test_a_letter_that_the_locale_lacks_is_spelt_out(tmp_path, record):
    record["seats"][0]["name"] = "Żaneta"
    replay = mookao("replay", save(tmp_path, record), PYTHONIOENCODING="ascii")
    assert "\\u017baneta (0)" in output_of(*replay.command, env=replay.env)


def test_a_time_in_another_form_is_told_the_right_one(tmp_path, record):
    record["created_at"] = "2026-03-01 10:00"
    refusal = run("replay", save(tmp_path, record)).stderr
    assert "a time such as 2026-03-01T10:00:00.000Z - at `$.created_at`" in refusal


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not JSON"),
        (b"\xff\x00\x01", "not UTF-8"),
        (b"[" * 100_000, "too deeply"),
        (b"[]", "not a game record"),
    ],
    ids=["empty", "binary", "deep", "list"],
)
def test_a_file_that_is_no_record_is_refused(tmp_path, data, words):
    (tmp_path / "x").write_bytes(data)
    result = run("replay", tmp_path / "x")
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr


def test_a_missing_seat_and_a_changed_record_are_refused(tmp_path, record):
    assert "no seat 3" in run("replay", save(tmp_path, record), "--seat", 3).stderr
    record["result"]["places"] = [1, 1, 1]
    assert "result.places" in run("replay", save(tmp_path, record)).stderr


def test_keys_step_forward_and_back_in_a_terminal(tmp_path, record):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "mookao", "replay", save(tmp_path, record)]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs)
    shown = b""
    try:
        for frames, key in enumerate((b"\r", b"\x1b[C", b"b", b"e", b"q"), 1):
            while shown.count(b"q quit") < frames:
                shown += os.read(ours, 4096)
            eventually(lambda: not termios.tcgetattr(theirs)[3] & termios.ICANON, "it to wait for a key")
            os.write(ours, key)
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert list(map(int, re.findall(rb"Move (\d+) of", shown))) == [1, 2, 1, len(record["moves"])]


@pytest.mark.parametrize("command", ["verify", "replay"])
@pytest.mark.second_stage
def test_a_file_that_needs_more_memory_than_there_is_gets_one_clear_line(tmp_path, command):
    (tmp_path / "big.json").write_text('{"format": "mookao-record", "moves": [' + "[]," * 10_000_000 + "[]]}")
    capped = ["sh", "-c", 'ulimit -v 400000 && exec "$@"', "sh", sys.executable, "-m", "mookao"]
    done = subprocess.run(
        [*capped, command, tmp_path / "big.json"], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr.count("\n"), "not enough memory" in done.stderr) == (1, 1, True)
