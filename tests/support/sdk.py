"""Positions, bots and processes for the SDK's tests."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import TIMEOUT, Process, clean_environment

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "sdk" / "examples"
DRAW = {"type": "draw"}
NOT_HELD = {"type": "play", "cards": ["AS"]}


def first(hand):
    return hand["legal_moves"][0]


def position(client, *hands, seats=("me", "bot:greedy"), **settings):
    """A game of Makao with 5H on top. By default seat 0 goes out in two moves, and seat 1 can't play."""
    setup = {"hands": hands or [["6H", "7H"], ["9C", "9S", "10C"]], "top": "5H"}
    setup |= {"draw_pile": ["8C", "8S", "8D", "10S", "10D", "9D"], "rest": "removed"}
    # With so few cards, a game that strays from its script may never end by itself.
    return client.create_game("makao", seats, setup=setup, rules={"max_moves": 40}, **settings)["id"]


def catchable(client, rival, **settings):
    """It is the client's turn in seat 1, and its rival has just failed to call."""
    game_id = position(rival, ["6H", "9C"], ["7H", "7S"], seats=["me", "open"], **settings)
    client.join_game(game_id)
    rival.make_move(game_id, {"type": "play", "cards": ["6H"]}, rival.get_hand(game_id)["turn_token"])
    return game_id


def moves_of(client, game_id, seat=0):
    return [made["move"] for made in client.list_moves(game_id) if made["seat"] == seat]


@contextmanager
def running(client, bot, **options):
    """`run_bot` in a thread. It is stopped at the end, and what it raised is raised."""
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(client.run_bot, bot, stop=stop, **options)
        try:
            yield run
        finally:
            stop.set()
        run.result(TIMEOUT)


def mookao_bot(*args, cwd=None, **settings):
    return Process([sys.executable, "-m", "mookao_sdk", *args], clean_environment(**settings), cwd)


def run_to_end(process):
    """Its exit status and output."""
    with process:
        return process.popen.wait(TIMEOUT), process.output
