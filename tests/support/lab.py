"""The lab's commands, and bot files for them."""

import json
import signal
import subprocess
import sys
import textwrap

from click.testing import CliRunner

from mookao.cli.main import main
from mookao.lab.arena.plan import Plan
from mookao.lab.match import Match
from mookao.lab.players import house_bot

FIRST_MOVE = "def play(hand):\n    return hand['legal_moves'][0]\n"
# It sheds the most cards that it can, by way of numpy's types and a spawned process.
CLEVER = """
    import functools, multiprocessing

    def worth(move):
        return len(move.get("cards", ()))

    @functools.cache
    def pool():
        return multiprocessing.get_context("spawn").Pool(1)

    def play(hand):
        import numpy

        move = hand["legal_moves"][numpy.argmax(pool().map(worth, hand["legal_moves"]))]
        return {name: numpy.array(value)[()] for name, value in move.items()}
"""


def interruptible(*words):
    return subprocess.Popen(
        [sys.executable, "-m", "mookao", *map(str, words)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    )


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


def save_files(path, content):
    """`content` is one file's, or a folder's by the files' names."""
    for name, data in content.items() if isinstance(content, dict) else [("", content)]:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def stop_at_it(seat, failure):
    raise failure


def played_match(ruleset, *bots, seed="seed", number=1, on_fault=stop_at_it, **rules):
    """One arena game, in this process. A bot is a house bot's name, or a player."""
    names = [bot if isinstance(bot, str) else "mine" for bot in bots]
    game = Plan(tuple(names), ruleset, seed, 1, rules).new_game(number, 0)
    match = Match(game, [house_bot(bot) if isinstance(bot, str) else bot for bot in bots], names)
    match.play(on_fault)
    return match
