"""The lab's commands, and bot files for them."""

import json
import textwrap

from click.testing import CliRunner

from mookao.cli.main import main
from mookao.lab.match import Match
from mookao.lab.plan import Plan
from mookao.lab.players import load_bot

FIRST_MOVE = "def play(hand):\n    return hand['legal_moves'][0]\n"


def run(*words, input=None):
    return CliRunner().invoke(main, [str(word) for word in words], input=input, catch_exceptions=False)


def run_json(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def write_bot(folder, source=FIRST_MOVE, name="bot.py"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(textwrap.dedent(source), encoding="utf-8")
    return str(folder / name)


def played_match(ruleset, *bots, seed="seed", number=1, **rules):
    """One arena game, in this process. A bot is a target or has been loaded."""
    names = [bot if isinstance(bot, str) else "mine" for bot in bots]
    game = Plan(tuple(names), ruleset, seed, 1, rules).new_game(number, 0)
    match = Match(game, [load_bot(bot) if isinstance(bot, str) else bot for bot in bots], names)
    match.play()
    return match
