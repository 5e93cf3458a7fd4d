import re
import shlex

import pytest

from mookao.engine import Game, house_move
from tests.support.lab import run, run_json, write_bot
from tests.support.manual import blocks


def check_session(session):
    """Each command prints what follows it on the page, where … stands for anything."""
    for step in re.split(r"^\$ \S+ ", session, flags=re.MULTILINE)[1:]:
        command, printed = step.split("\n", 1)
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in printed.split("…"))
        assert re.fullmatch(pattern, " ".join(run(*shlex.split(command)).stdout.split())), command


@pytest.mark.second_stage
def test_each_step_to_a_better_bot_prints_what_the_page_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source in blocks("docs/better-bot.md", "python"):
        write_bot(tmp_path, source, source.split()[1])
    sessions = blocks("docs/better-bot.md", "console")
    assert len(sessions) == 5
    for session in sessions:
        check_session(session)
    # The last bot's games take minutes, so here it only plays a few.
    assert (len(source.splitlines()) < 80, re.findall(r"from (\S+) import", source)) == (
        True,
        ["mookao.engine"],
    )
    assert run_json("arena", "searcher.py", "random", "--games", 2, "--seed", 1, "--jobs", 1)["bots"][0][
        "wins"
    ]


def test_the_engines_examples_run():
    names = {}
    for source in blocks("docs/engine.md", "python"):
        exec(source, names)
    assert names["terminated"]
    assert sum(names["game"].scores) == 1.5
    assert names["table"].agents == []
    hand = Game("makao", setup={"top": "5H", "hands": [["7H", "7S"], ["7D"]]}).hand()
    assert len(names["play"](hand)["cards"]) == 2


def test_a_lost_game_is_asked_about_and_played_on_as_the_pages_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path, name="first.py")
    [session] = blocks("docs/lab.md", "console")
    check_session(session)
    [playing_on] = blocks("docs/engine.md#a-position-from-a-record", "py")
    exec(playing_on, names := {"Game": Game, "house_move": house_move})
    assert names["game"].scores == [1, 0]
