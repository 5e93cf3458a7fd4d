"""The time that a bot is excused for."""

import textwrap

import pytest

from mookao.lab.hosting.launcher import Launcher
from mookao.lab.processes.failure import BotFailed
from mookao.lab.processes.interpreter import this_python
from mookao.lab.processes.running import running_bots

BUSY_LOADING = """
    import time

    while time.process_time() < 1.3:
        pass

    def play(hand):
        time.sleep(20)
        return {"type": "draw"}
"""


def test_an_excuse_for_slow_loading_gives_no_later_turn_more_time():
    python = this_python()
    with running_bots(python, 512, False, []) as running:
        launcher = Launcher(running, python, load_seconds=120)
        bot = launcher.process(launcher.unpack(textwrap.dedent(BUSY_LOADING).encode()), print)
        bot.turn_seconds = 0.1
        with pytest.raises(BotFailed, match=r"still running after 0\.1 seconds"):
            bot.play(
                {
                    "game_id": "g",
                    "seat": 0,
                    "status": "playing",
                    "result": None,
                    "legal_moves": [{"type": "draw"}],
                }
            )
