import json
import re
import subprocess
import sys

import pytest

from tests.support.processes import Process, clean_environment, eventually, mookao, program
from tests.support.sdk import EXAMPLES, mookao_bot, position, run_to_end

pytestmark = pytest.mark.second_stage


@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
@pytest.mark.parametrize("bot", ["smallest.py", "card_counter.py:CardCounter"])
def test_an_example_bot_plays_online_with_no_fault(server, bot, ruleset):
    words = ["--register", "Example", "--against", "greedy", "--against", "greedy", "--ruleset", ruleset]
    words += ["--games", 3, "--parallel", 3, "--strict", "--url", server.url]
    status, output = run_to_end(mookao_bot(EXAMPLES / bot, *words))
    assert (status, output.endswith(" of 3.\n")) == (0, True), output


def test_the_same_files_play_offline_and_counting_cards_pays():
    bots = [EXAMPLES / "card_counter.py", EXAMPLES / "smallest.py"]
    words = ["--ruleset", "mookao", "--games", 200, "--seed", 1, "--jobs", 1, "--json"]
    status, output = run_to_end(mookao("arena", *bots, *words))
    assert status == 0, output
    assert json.loads(output)["bots"][0]["interval"][0] > 0.5


@pytest.fixture
def node():
    return program("node")


def test_the_javascript_bot_registers_and_plays_a_game(node, server):
    status, output = run_to_end(
        Process([node, EXAMPLES / "bot.mjs"], clean_environment(MOOKAO_URL=server.url))
    )
    assert status == 0, output
    assert re.fullmatch(r"Game \S+: place [12]\n", output)


def test_the_javascript_bot_plays_many_games_over_a_bad_line(node, client, line):
    games = [position(client) for _ in range(3)]
    line.lose_answer('"moves":\\[{')
    line.answer('"moves":\\[{', 502, b"<h1>No backend</h1>")
    settings = clean_environment(MOOKAO_URL=line.url, MOOKAO_TOKEN=client.token)
    status, output = run_to_end(Process([node, EXAMPLES / "bot.mjs", 3], settings))
    assert status == 0, output
    assert all(f"Game {game_id}: place 1" in output for game_id in games)


def test_users_of_the_chat_play_a_rated_game_a_rematch_and_a_challenge(client):
    settings = clean_environment(MOOKAO_URL=client.url, MOOKAO_TOKEN=client.token, PYTHONUTF8="1")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8", "bufsize": 1}
    with subprocess.Popen([sys.executable, EXAMPLES / "chat.py"], env=settings, **pipes) as chat:

        def answer_to(said, pattern):
            chat.stdin.write(said)
            return next(found for line in chat.stdout if (found := re.search(pattern, line)))

        turn_or_end = r"^\[to (\w+)\] Top: .* Moves: 1\)|^Game over: \w+ takes place \d, \w+ takes place \d"
        answer_to("ala: !rated\n", "ala wants a rated game")
        answer_to("żaneta: !dance\n", r"\[to żaneta\] !new opens")
        news = answer_to("żaneta: !rated\n", turn_or_end)
        while news[1]:
            news = answer_to(f"{news[1]}: !play 1\n", turn_or_end)
        eventually(lambda: answer_to("olek: !top\n", r"Leaderboard: (1\. \w+ \S+, 2\. )?")[1], "the ratings")
        answer_to("ala: !again\nżaneta: !again\n", turn_or_end)
        answer_to("olek: !challenge ala\nala: !join\n", "ala sat down")
        game_id = answer_to("olek: !new\n", r"Watch game (\S+),")[1]
        answer_to("olek: !bot\nala: !join\n", r"\[to ala\] This game has started")
        chat.stdin.close()
        assert chat.wait() == 0
    [club] = client.list_clubs()
    assert {leader["name"] for leader in client.get_leaderboard("mookao", club_id=club["id"])} == {
        "ala",
        "żaneta",
    }
    games = [game for game in client.list_games(managed=True, status="playing") if game["id"] != game_id]
    assert [[seat["name"] for seat in game["seats"]] for game in games] == [
        ["olek", "ala"],
        ["ala", "żaneta"],
    ]


@pytest.mark.parametrize(
    ("bot", "needs"), [("javascript", "node"), ("c", "cc"), ("cmd:node javascript/bot.mjs", "node")]
)
def test_a_starter_plays_online_with_no_fault(server, bot, needs):
    program(needs)
    words = ["--register", "Starter", "--against", "greedy", "--games", 4, "--parallel", 4, "--threads", 2]
    status, output = run_to_end(mookao_bot(bot, *words, "--strict", "--url", server.url, cwd=EXAMPLES))
    assert (status, output.endswith(" of 4.\n")) == (0, True), output
