import sys

import pytest

from mookao.lab.players import load_bot
from mookao.rules.errors import InvalidInput
from tests.support.lab import FIRST_MOVE, write_bot


@pytest.fixture(autouse=True)
def _own_imports(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr("mookao.lab.players._bot_folders", set())
    monkeypatch.chdir(tmp_path)
    yield
    for name in ("helpers", "team", "team.ace"):
        sys.modules.pop(name, None)


def answer(target):
    return load_bot(target).sit_down().play({"legal_moves": ["first"]})


def test_a_bot_is_a_file_or_a_module_and_play_is_the_default(tmp_path):
    write_bot(tmp_path / "team", FIRST_MOVE + "other = lambda hand: 'other'", "ace.py")
    for source in ("team/ace.py", str(tmp_path / "team/ace.py"), "team.ace"):
        assert [answer(source + name) for name in ("", ":play", ":other")] == ["first", "first", "other"]


def test_a_file_saved_on_windows_in_a_polish_folder_loads(tmp_path):
    source = "\ufeff# żółć\r\nfrom dataclasses import dataclass\r\n@dataclass\r\nclass A:\r\n  a: 'int'\r\n"
    assert answer(write_bot(tmp_path / "mój bot: 2", source + FIRST_MOVE, "my-bot.v2.py")) == "first"


def test_two_folders_keep_their_own_helpers(tmp_path):
    for side in ("new", "old"):
        write_bot(tmp_path / side, f"SIDE = {side!r}", "helpers.py")
        write_bot(tmp_path / side, "import helpers\nplay = lambda hand: helpers.SIDE")
    bots = [load_bot(f"{side}/bot.py") for side in ("new", "old", "new")]
    assert [bot.sit_down().play({}) for bot in bots] == ["new", "old", "new"]


def test_one_file_in_two_seats_shares_no_globals(tmp_path):
    path = write_bot(tmp_path, "seen = []\nplay = lambda hand: seen")
    assert answer(path) is not answer(path)


@pytest.mark.parametrize(
    ("source", "target", "words"),
    [
        ("", "gredy", r"no bot 'gredy'. Name a house bot \(random, greedy, ismcts\)"),
        ("", "no.such:play", "no bot 'no.such'"),
        ("", "", "no bot ''"),
        ("", "missing.py:play", "no file 'missing.py'"),
        ("", "bot.py", "bot.py has no play"),
        ("play = 3", "bot.py", "must be a function"),
        ("async def play(hand): pass", "bot.py", "is async"),
        ("class play: pass", "bot.py", "class with a play method"),
        (FIRST_MOVE + "play.events = 'some'", "bot.py", "not 'some'"),
        ("raise ModuleNotFoundError(name='mookao_sdk')", "bot.py", "pip install ./sdk"),
        ("", "ismcts:0", "1 to 1,000,000 iterations"),
        ("", "ismcts:²", "1 to 1,000,000 iterations"),
    ],
)
def test_a_target_that_is_no_bot_says_why(tmp_path, source, target, words):
    write_bot(tmp_path, source)
    with pytest.raises(InvalidInput, match=words):
        load_bot(target)
