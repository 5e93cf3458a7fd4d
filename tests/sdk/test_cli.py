import re
import shutil
import signal
import sys
from pathlib import Path

import pytest

from mookao_sdk import Client
from tests.support.lab import CLEVER, FIRST_MOVE, write_bot
from tests.support.processes import TIMEOUT, Process, clean_environment, eventually, output_of
from tests.support.sdk import EXAMPLES, mookao_bot, moves_of, position, run_to_end

pytestmark = pytest.mark.second_stage

SMALLEST = EXAMPLES / "smallest.py"


@pytest.fixture
def as_client(client):
    return {"MOOKAO_URL": client.url, "MOOKAO_TOKEN": client.token}


def test_one_command_registers_finds_games_and_counts_its_wins(server):
    command = shutil.which("mookao-bot", path=Path(sys.executable).parent)
    words = ["--url", server.url, "--register", "Żaneta", "--against", "greedy", "--against", "random"]
    words += ["--games", 3, "--parallel", 2]
    status, output = run_to_end(Process([command, f"{SMALLEST}:play", *words], clean_environment()))
    assert status == 0, output
    games = list(Client(server.url, re.search(r"MOOKAO_TOKEN=(\S+)", output)[1]).list_games(mine=True))
    assert [[seat["name"] for seat in game["seats"]] for game in games] == [
        ["Żaneta", "greedy", "random"]
    ] * 3
    assert output.endswith(f"Won {sum(game['result']['places'][0] == 1 for game in games)} of 3.\n")
    assert all(f"{game['id']}: place {game['result']['places'][0]} of 3" in output for game in games)


def test_it_joins_a_game_by_its_id_and_code(client, rival):
    game_id = position(rival, seats=["open", "bot:greedy"], join_code="muu")
    words = ["--url", client.url, "--token", client.token, "--join", game_id, "--join-code", "muu", "--quiet"]
    assert run_to_end(mookao_bot(SMALLEST, *words)) == (0, "Won 1 of 1.\n")
    assert run_to_end(mookao_bot(SMALLEST, *words)) == (1, f"mookao-bot: Game {game_id} is over.\n")


@pytest.mark.parametrize("target", ["my bots/random.py", "my bots/random.py:Bot", "pack.bot", "pack.bot:Bot"])
def test_a_bot_is_a_file_or_a_module_and_finds_its_neighbours(client, as_client, tmp_path, target):
    source = "import random, helper\nplay = helper.play\nrandom.random()\n"
    source += "class Bot:\n    play = staticmethod(play)  # żółw\n"
    is_file = ".py" in target
    folder = tmp_path / ("my bots" if is_file else "pack")
    folder.mkdir()
    (folder / ("random.py" if is_file else "bot.py")).write_text(source, "utf-8-sig", newline="\r\n")
    shutil.copy(SMALLEST, (folder if is_file else tmp_path) / "helper.py")
    position(client)
    assert run_to_end(mookao_bot(target, "--games", 1, "--quiet", cwd=tmp_path, **as_client)) == (
        0,
        "Won 1 of 1.\n",
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.py"], "no file 'missing.py'"),
        (["greedy"], "no module 'greedy'"),
        (["cmd:nodde bot.mjs"], "'nodde' is not found"),
        ([EXAMPLES], "has no bot.py and no run"),
        ([f"{SMALLEST}:think"], "has no think"),
        ([f"{SMALLEST}:__doc__"], "A bot is a function"),
        ([SMALLEST, "--token", "wrong"], "belongs to no player"),
        ([SMALLEST, "--token", " "], "give --token"),
        ([SMALLEST, "--url", "127.0.0.1"], "must look like"),
        ([SMALLEST, "--against", "nobody"], "nobody"),
        ([SMALLEST, "--register", ""], "name"),
        ([SMALLEST, "--threads", "0"], "from 1 to 256"),
        ([SMALLEST, "--ruleset", "makao"], "need --against"),
    ],
)
def test_a_mistake_gets_one_clear_line(as_client, words, cause):
    status, output = run_to_end(mookao_bot(*words, **as_client))
    assert status != 0
    assert cause in output.splitlines()[-1]
    assert "Traceback" not in output


@pytest.mark.parametrize(("move", "cause"), [("1 / 0", "ZeroDivisionError"), ("{'type': 'pass'}", "refused")])
def test_strict_stops_at_the_first_fault(client, as_client, tmp_path, move, cause):
    (tmp_path / "bot.py").write_text(f"def play(hand):\n    return {move}\n")
    game_id = position(client)
    status, output = run_to_end(mookao_bot(tmp_path / "bot.py", "--strict", **as_client))
    assert status == 1
    assert all(words in output for words in (game_id, '"cards": ["6H", "7H"]', cause))
    assert output.count("Traceback") == (cause == "ZeroDivisionError")
    assert moves_of(client, game_id) == []


@pytest.mark.parametrize(
    ("doing", "threads", "stop"),
    [
        ("waiting", 1, signal.SIGINT),
        ("waiting", 1, signal.SIGTERM),
        ("thinking", 1, signal.SIGINT),
        ("thinking", 4, signal.SIGINT),
        ("reconnecting", 1, signal.SIGINT),
    ],
)
def test_ctrl_c_stops_it_cleanly_whatever_it_is_doing(client, line, tmp_path, doing, threads, stop):
    source = "import time\ndef play(hand):\n    print('thinking', flush=True)\n    time.sleep(9999)\n"
    (tmp_path / "bot.py").write_text(source)
    if doing == "thinking":
        position(client)
    if doing == "reconnecting":
        line.answer("/v1/turns", 502, times=1000)
    words = ["--url", line.url, "--token", client.token, "--threads", threads]
    with mookao_bot(tmp_path / "bot.py", *words, no_proxy="127.0.0.1") as bot:
        signs = ("thinking", "Trying again")
        bot.wait_until(lambda: line.matching('"wait":20') or any(s in bot.output for s in signs), doing)
        bot.popen.send_signal(stop)
        assert bot.popen.wait(TIMEOUT) == 0
        assert "Traceback" not in bot.output
        assert bot.output.endswith("Won 0 of 0.\n")


def test_a_folders_bot_may_use_numpy_spawn_and_its_old_pickles(client, as_client, tmp_path):
    old = "\n    import pickle\n    assert pickle.loads(open('saved', 'rb').read()) is worth\n"
    write_bot(tmp_path / "ola", CLEVER + old)
    (tmp_path / "ola/saved").write_bytes(b"cmookao_bot_1\nworth\n.")
    position(client)
    words = ("ola", "--games", 1, "--quiet", "--strict")
    assert run_to_end(mookao_bot(*words, cwd=tmp_path, **as_client)) == (0, "Won 1 of 1.\n")


def test_a_program_that_crashes_is_started_again_and_never_sees_the_token(client, as_client, tmp_path):
    write_bot(tmp_path, 'read -r hand; echo "started [$MOOKAO_TOKEN]"; exit 3', "run")
    game_id = position(client)
    status, output = run_to_end(mookao_bot(tmp_path, "--games", 1, **as_client))
    assert (status, output.count("started []"), output.count("exit code 3")) == (0, 3, 1)
    assert [move["type"] for move in moves_of(client, game_id)] == ["draw", "pass", "resign"]


def test_a_bot_that_joins_a_game_under_way_gets_all_its_events(client, as_client, tmp_path):
    source = """
        def play(hand):
            assert [event["seq"] for event in hand["events"]] == list(range(1, hand["version"] + 1))
            return hand["legal_moves"][0]

        play.events = "new"
    """
    game_id = position(client)
    hand = client.get_hand(game_id)
    client.make_move(game_id, hand["legal_moves"][0], hand["turn_token"])
    words = (write_bot(tmp_path, source), "--games", 1, "--quiet", "--strict")
    assert run_to_end(mookao_bot(*words, **as_client)) == (0, "Won 1 of 1.\n")


@pytest.mark.parametrize("threads", [1, 2])
def test_a_python_bot_prints_to_stdout_knows_the_token_and_saves_its_work_at_exit(
    client, as_client, tmp_path, threads
):
    source = "import atexit, os\natexit.register(print, 'saved by', os.environ['MOOKAO_TOKEN'])\n"
    position(client)
    words = [write_bot(tmp_path, source + FIRST_MOVE), "--games", 1, "--threads", threads]
    printed = output_of(sys.executable, "-m", "mookao_sdk", *words, env=clean_environment(**as_client))
    assert printed == f"Won 1 of 1.\nsaved by {client.token}\n"


def test_threads_share_one_copy_of_a_python_bot(client, as_client, tmp_path):
    source = """
        import threading

        both = threading.Barrier(2)

        def play(hand):
            both.wait(50)
            return hand["legal_moves"][0]
    """
    position(client), position(client)
    words = (write_bot(tmp_path, source), "--games", 2, "--threads", 2, "--quiet", "--strict")
    assert run_to_end(mookao_bot(*words, **as_client)) == (0, "Won 2 of 2.\n")


CRAWLS_PAST_ITS_ALLOWANCE = """
import os, pathlib, time

def play(hand):
    os.write(1, b"move\\n")
    play.moves = getattr(play, "moves", 0) + 1
    if play.moves > int(pathlib.Path("allowance").read_text() or 0):
        time.sleep(0.05)
    return hand["legal_moves"][0]
"""


def test_a_bot_in_200_games_finishes_them_all_across_kills_of_the_server_and_itself(own_server, tmp_path):
    client = Client.register(own_server.url, "Gosia")
    games = [
        client.create_game("mookao", ["me", "bot:random"], seed=str(number), turn_seconds=45)["id"]
        for number in range(200)
    ]
    (tmp_path / "bot.py").write_text(CRAWLS_PAST_ITS_ALLOWANCE)
    stream = client.stream_events(games[0])
    streamed = [next(stream)]

    def playing():
        return len(list(client.list_games(mine=True, status="playing")))

    def let_it_make(moves):
        (tmp_path / "allowance").write_text(str(moves))
        bot.wait_until(lambda: bot.output.count("move\n") >= moves, f"{moves} moves")

    (tmp_path / "allowance").write_text("0")
    settings = {"MOOKAO_URL": client.url, "MOOKAO_TOKEN": client.token}
    with mookao_bot("bot.py", "--strict", cwd=tmp_path, **settings) as bot:
        let_it_make(300)
        own_server.kill()
        bot.wait_until(lambda: "Trying again" in bot.output, "it to miss the server")
        own_server.start()
        let_it_make(600)
        bot.kill()
        assert playing() > 50
        (tmp_path / "allowance").write_text("999999")
        bot.start()
        eventually(lambda: not playing() or bot.popen.poll() is not None, "every game to end")
        assert bot.popen.poll() is None, bot.output

    assert "Trying again" in bot.output
    assert {client.get_game(game_id)["result"]["reason"] for game_id in games} == {"went_out"}
    assert not any(made["auto"] for game_id in games for made in client.list_moves(game_id))
    assert [*streamed, *stream] == list(client.list_events(games[0]))
