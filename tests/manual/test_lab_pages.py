import re
import shlex

import pytest

from mookao.engine import Game
from tests.support.lab import run, write_bot
from tests.support.manual import blocks


@pytest.mark.long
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
        assert run(*shlex.split(command)[1:]).exit_code == 0


def test_the_engines_examples_run():
    names = {}
    for source in blocks("docs/engine.md", "python"):
        exec(source, names)
    assert sum(names["game"].scores) == 1.5
    assert names["table"].agents == []
    hand = Game("makao", setup={"top": "5H", "hands": [["7H", "7S"], ["7D"]]}).hand()
    assert len(names["play"](hand)["cards"]) == 2
