"""What starts a bot's folder, and how its files import each other. A zip of it gives the same."""

import os

import pytest

from mookao.uploads.bot_files import check_bot_files
from mookao_sdk.bots.bot_process import BotProcess
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.finding import find_bot
from mookao_sdk.bots.packing import pack
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.bots.watchdog import Watchdog
from tests.lab.test_players import HAND
from tests.support.lab import FIRST_MOVE, save_files
from tests.support.processes import TIMEOUT
from tests.support.roster_files import zipped

SPEAKS = "import sys\nfor line in sys.stdin: print(play(line))\n"


def both_ways(tmp_path, files):
    folder = save_files(tmp_path / "ola", files)
    return [str(folder), str(save_files(tmp_path / "ola.zip", pack(folder)))]


def move_of(target, scratch):
    with Watchdog(os.environ) as watchdog:
        return BotProcess(find_bot(target, scratch), watchdog, TIMEOUT).play(HAND)


@pytest.mark.parametrize(
    ("run", "source", "is_a_launcher"),
    [
        ("#!/bin/sh\nexec node bot.mjs\n", FIRST_MOVE, False),
        ("# mookao-bot bot.py\njava Bot\n", FIRST_MOVE, False),
        ("python bot.py\nexec ./trained\n", FIRST_MOVE, False),
        ("python3 bot.py\n", FIRST_MOVE + SPEAKS, False),
        ("python3 bot.py\n", "import protocol\nprotocol.serve()\n", False),
        ("python3 bot.py --pipe\n", FIRST_MOVE, False),
        ('mookao-bot "cmd:node bot.mjs"\n', FIRST_MOVE, False),
        ("", FIRST_MOVE, False),
        ("python bot.py", FIRST_MOVE, True),
        ('#!/bin/sh\r\nexec python3.12 -u "$(dirname "$0")/bot.py" "$@"\r\n\r\n', FIRST_MOVE, True),
        ("cd $HOME\n.venv/bin/mookao-bot bot.py:Mine \\\n  --ladder l1  # mine\n", "", True),
        ("mookao-bot --url http://localhost:8000 .\n", FIRST_MOVE, True),
    ],
)
def test_run_goes_before_a_bot_py_that_it_does_not_merely_launch(tmp_path, run, source, is_a_launcher):
    for target in both_ways(tmp_path, {"run": run, "bot.py": source}):
        launch = find_bot(target, tmp_path)
        said = "bot.py is loaded directly" if is_a_launcher else "run starts it"
        assert (launch.is_python, said in launch.note) == (is_a_launcher, True)


def test_naming_a_function_means_the_bot_py(tmp_path):
    for target in both_ways(tmp_path, {"run": "exit 1", "bot.py": "mine = lambda hand: 'mine'"}):
        assert move_of(f"{target}:mine", tmp_path) == "mine"


def nested(depth):
    return zipped({"bot.py": FIRST_MOVE} if depth == 1 else {"in/bot.ZIP": nested(depth - 1), "a.pdf": ""})


@pytest.mark.parametrize(
    "files", [{"a/bot.zip": nested(2), "a.pdf": ""}, {"mine.py": FIRST_MOVE, "w.zip": ""}]
)
def test_a_zip_is_the_bot_if_there_is_no_other_code(tmp_path, files):
    assert [move_of(target, tmp_path) for target in both_ways(tmp_path, files)] == ["first"] * 2


REFUSED = {
    "It has 'a.zip', 'b.zip'": {"a.zip": nested(1), "b.zip": nested(1)},
    "more than 3 deep": {"a.zip": nested(4)},
    "'x/bot.rar'. Only a zip is read": {"raport.pdf": "", "x/bot.rar": "Rar!"},
    "RAR, 7z or gzip archive under the name of a zip": {"bot.zip": "Rar!"},
    "Export the notebook": {"bot.ipynb": "{}"},
    "needs a folder with a run script": {"Bot.java": ""},
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_folder_is_refused_as_it_is_when_handed_in(tmp_path, why):
    folder = save_files(tmp_path / "ola", REFUSED[why])
    for attempt in (lambda: find_bot(str(folder), tmp_path), lambda: check_bot_files(pack(folder))):
        with pytest.raises(NoSuchBot, match=why):
            attempt()


def test_a_link_to_somebody_elses_zip_is_not_followed(tmp_path):
    save_files(tmp_path, {"ala.zip": nested(1), "sly/a.pdf": ""})
    (tmp_path / "sly/bot.zip").symlink_to("../ala.zip")
    with pytest.raises(NoSuchBot, match="leads out of its folder"):
        find_bot(str(tmp_path / "sly"), tmp_path)


PLAYS_IT = "\nplay = lambda hand: IT\n"
IT = "IT = 'found'\n"
RELATIVE = {
    "beside an absolute one": {
        "bot.py": f"from . import random\nimport b, random as r\nIT = r.choice([random.A + b.B]){PLAYS_IT}",
        "random.py": "A = 'fo'",
        "b.py": "B = 'und'",
    },
    "sub-packages": {
        "bot.py": f"from .a.b import IT{PLAYS_IT}",
        "a/b/__init__.py": "from ..c import IT",
        "a/c.py": "from ..d import IT",
        "d.py": IT,
    },
    "an __init__.py that imports the bot": {
        "__init__.py": f"{IT}from .bot import Bot",
        "bot.py": "from . import IT\nclass Bot:\n    def play(self, hand): return IT",
    },
    "the bot is __init__.py": {"__init__.py": f"from .a.b import IT{PLAYS_IT}", "a/b/__init__.py": IT},
    "late, and back into the bot": {
        "Mój bot.v2.PY": "model = 'found'\ndef play(hand):\n    from .model.a import it\n    return it()",
        "model/a.py": "import mookao_bot\nit = lambda: mookao_bot.model",
    },
    "one copy of the bot": {
        "bot.py": "seen = []\ndef play(hand):\n    from . import a\n    return seen[0]",
        "a.py": "from .bot import seen\nseen.append('found')",
    },
    "a script beside a broken __init__.py": {"__init__.py": "1 / 0", "bot.py": IT + PLAYS_IT},
    "a script that tries": {
        "__init__.py": "import its_old_name.bot",
        "bot.py": f"try:\n    from .a import IT\nexcept ImportError:\n    from a import IT{PLAYS_IT}",
        "a.py": IT,
    },
}


@pytest.mark.parametrize("how", RELATIVE)
def test_a_folder_may_import_relatively(tmp_path, monkeypatch, how):
    monkeypatch.setenv("PYTHONWARNINGS", "error")
    assert move_of(str(save_files(tmp_path / "ola", RELATIVE[how])), tmp_path) == "found"


def test_a_fault_in_a_packages_init_is_shown(tmp_path):
    files = {"__init__.py": "import tensorflaw", "bot.py": f"from . import IT{PLAYS_IT}"}
    with pytest.raises(BotFailed) as failed:
        move_of(str(save_files(tmp_path / "ola", files)), tmp_path)
    assert "import tensorflaw" in failed.value.trace


SPAWNS = """
import multiprocessing, os, pickle
from .model import Net, echo

class Memory:
    pass

def play(hand):
    if not os.path.exists("saved"):
        with open("saved", "wb") as file:
            pickle.dump([Net(), Memory()], file)
    with multiprocessing.get_context("spawn").Pool(1) as pool, open("saved", "rb") as file:
        return [type(one) for one in pool.apply(echo, [pickle.load(file)])] == [Net, Memory]
"""


@pytest.mark.parametrize("init", [{}, {"__init__.py": "from .bot import play"}])
def test_pickles_and_spawned_processes_find_what_was_imported_relatively(tmp_path, init):
    model = "class Net: pass\ndef echo(it): return it"
    folder = save_files(tmp_path / "ola", {"bot.py": SPAWNS, "model.py": model} | init)
    assert move_of(str(folder), tmp_path) is True
    assert move_of(str(folder.rename(tmp_path / "renamed")), tmp_path) is True
