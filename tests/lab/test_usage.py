"""The time that a bot is excused for."""

import pytest

from mookao.lab.processes.interpreter import this_python
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.running import Limits, running_bots
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.launch import python_bot
from tests.support.lab import write_bot

BUSY_LOADING = """
    import time

    while time.process_time() < 1.3:
        pass

    def play(hand):
        time.sleep(20)
        return {"type": "draw"}
"""


def test_an_excuse_for_slow_loading_gives_no_later_turn_more_time(tmp_path):
    with reaping() as run, running_bots(run, Limits(this_python(), 120, 512, is_sandboxed=False)) as running:
        bot = running.process(python_bot(write_bot(tmp_path, BUSY_LOADING), True), print, turn_seconds=0.1)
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
