import re
import shlex

import pytest

from mookao.engine import Game, house_move
from tests.support.lab import run, write_bot
from tests.support.manual import blocks


@pytest.mark.second_stage
def test_each_step_to_a_better_bot_prints_what_the_page_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source in blocks("docs/better-bot.md", "python"):
        write_bot(tmp_path, source, source.split()[1])
    sessions = blocks("docs/better-bot.md", "console")
    assert len(sessions) == 4
    for session in sessions:
        command, printed = session.split("\n", 1)
        shown = run(*shlex.split(command)[2:]).stdout
        assert re.sub(r"in [\d.]+ s", "in … s", shown).split() == printed.split()
    for command in blocks("docs/better-bot.md", "sh")[0].splitlines():
        assert (last := run(*shlex.split(command)[1:])).exit_code == 0
    assert blocks("docs/better-bot.md", "text")[0].removeprefix("…") in last.stdout


def test_the_engines_examples_run():
    names = {}
    for source in blocks("docs/learning.md", "python") + blocks("docs/engine.md", "python"):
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
    for step in session.split("$ ./run ")[1:]:
        command, printed = step.split("\n", 1)
        shown = run(*shlex.split(command)).stdout
        assert all(part.strip() in shown for part in printed.split("…"))
    exec(blocks("docs/engine.md", "py")[0], names := {"Game": Game, "house_move": house_move})
    assert names["game"].scores == [1, 0]
