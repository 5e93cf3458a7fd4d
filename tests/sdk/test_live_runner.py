"""What is peculiar to the runner on the live connection. `test_runner.py` runs over it too."""

import logging
import random
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest

import mookao_sdk as sdk
from mookao_sdk import Client
from mookao_sdk.live import websocket
from mookao_sdk.runner import live_exchange
from tests.support.processes import TIMEOUT, clean_environment, eventually
from tests.support.sdk import (
    EXAMPLES,
    catchable,
    first,
    mookao_bot,
    moves_of,
    position,
    run_to_end,
    running,
)


def counting(asked):
    def bot(hand):
        asked[hand["turn_token"], hand["version"]] += 1
        return first(hand)

    return bot


def told_turns(line):
    return [hand for message in list(line.told) for hand in message.get("turns", ())]


def test_moves_go_in_batches_with_one_follow_and_no_request(client, far, line):
    for _ in range(30):
        position(client)
    far.run_bot(first, games=30, live=True)
    sizes = [len(sent.json["moves"]) for sent in line.matching('^LIVE.*"moves"')]
    assert sum(sizes) == 60
    assert len(sizes) < 30
    assert len(line.matching('"follow"')) == 1
    assert line.matching("POST /v1/turns") == []
    assert "Sec-WebSocket-Extensions" not in line.matching("GET /v1/live")[0].headers
    eventually(lambda: not line.tunnels, "the connection to be closed")


def test_a_turn_that_stays_open_is_fetched_without_following_again(client, rival, far, line):
    game_id = catchable(client, rival)

    def bot(hand):
        return {"type": "catch"} if hand["table"]["catchable"] is not None else {"type": "resign"}

    far.run_bot(bot, games=1, strict=True, live=True)
    assert [move["type"] for move in moves_of(client, game_id, seat=1)] == ["catch", "resign"]
    assert len(line.matching('"follow"')) == 1


def test_a_turn_that_is_told_again_while_the_bot_thinks_is_decided_once(client, far, line):
    position(client)
    asked = Counter()

    def bot(hand):
        if not asked:
            line.hang_up()
            eventually(lambda: len(told_turns(line)) == 2, "the turn to be told again")
        return counting(asked)(hand)

    far.run_bot(bot, games=1, threads=2, strict=True, live=True)
    assert list(asked.values()) == [1, 1]


def test_a_turn_that_is_told_after_it_has_closed_is_not_decided_again(client, far, line, caplog):
    game_id, asked, ended = position(client), Counter(), []
    with running(far, counting(asked), strict=True, live=True, on_finished=ended.append):
        eventually(lambda: ended, "the end")
        line.tunnels[0].tell({"type": "turns", "turns": told_turns(line)})
        eventually(lambda: line.matching("POST /v1/turns"), "the runner to check")
        position(client)
        eventually(lambda: len(ended) == 2, "another game")
    assert list(asked.values()) == [1] * 4
    assert (len(moves_of(client, game_id)), caplog.messages) == (2, [])


def test_a_hands_seconds_count_from_when_it_came(client, far, line, monkeypatch):
    def spy(*args):
        sockets.append(websocket.WebSocket(*args))
        return sockets[-1]

    monkeypatch.setattr(live_exchange, "WebSocket", spy)
    position(client, metadata={"first": "yes"})
    sockets, waited = [], []

    def bot(hand):
        if len(told_turns(line)) == 1:
            position(client, turn_seconds=600)
            eventually(lambda: len(told_turns(line)) == 2, "the other game's turn")
            eventually(lambda: sockets[-1]._connection.arrivals, "it to arrive")
            time.sleep(0.3)
        elif not hand["metadata"] and not waited:
            waited.append(told_turns(line)[1]["seconds_left"] - hand["seconds_left"])
        return first(hand)

    far.run_bot(bot, games=2, strict=True, live=True)
    assert waited[0] >= 0.3


def test_more_turns_than_it_takes_up_at_once_are_all_played_the_most_urgent_first(client, far, line):
    order = []

    def bot(hand):
        if not order:
            for seconds in [3000] * 66 + [300]:
                position(client, turn_seconds=seconds)
            eventually(lambda: len(told_turns(line)) == 68, "the turns")
        order.append(hand["game_id"])
        return first(hand)

    position(client, turn_seconds=3000)
    far.run_bot(bot, games=68, strict=True, live=True)
    urgent = min(told_turns(line), key=lambda hand: hand["seconds_left"])["game_id"]
    assert (len(order), order.index(urgent) < 64) == (2 * 68, True)


@pytest.mark.parametrize("refusal", [403, 400, 502, 302, "silence", "follow"])
def test_where_websockets_are_refused_it_says_so_once_and_plays_on(
    client, far, line, caplog, monkeypatch, refusal
):
    if refusal == "silence":
        monkeypatch.setattr(live_exchange, "_OPENING_SECONDS", 0.1)
        for _ in range(9):
            line.hang("GET /v1/live")
    elif refusal == "follow":
        line.refuse('"follow"', 429, "rate_limited", times=9)
    else:
        line.answer("GET /v1/live", refusal, headers={"Location": "/elsewhere"}, times=9)
    far.run_bot(first, new_game=lambda: {"id": position(client)}, games=3, strict=True, live=True)
    [said] = caplog.messages
    assert said.endswith("Playing over plain HTTP instead.")
    assert line.matching("elsewhere") == []
    assert len(line.matching("GET /v1/live")) <= 2


def test_it_goes_back_to_the_connection_when_it_can(client, far, line, monkeypatch):
    monkeypatch.setattr(live_exchange, "_REST_SECONDS", 0)
    monkeypatch.setattr(live_exchange, "_REST_FOR_EACH_SECOND", 0)
    line.answer("GET /v1/live", 403, times=3)
    asked, ended = Counter(), []
    new_game = lambda: {"id": position(client)}  # noqa: E731
    far.run_bot(counting(asked), new_game=new_game, games=4, on_finished=ended.append, live=True)
    assert [bool(line.matching(f'^{how}.*"moves"')) for how in ("POST", "LIVE")] == [True, True]
    assert (list(asked.values()), len(ended)) == ([1] * 8, 4)


def test_a_server_that_cannot_push_yet_is_no_reason_to_complain_or_to_wait(client, far, line, caplog):
    line.refuse('"follow"', 503, "storage_unavailable", times=99)
    position(client)
    far.run_bot(first, games=1, live=True)
    assert caplog.messages == []


@pytest.mark.second_stage
def test_a_turn_that_was_given_up_but_is_still_open_is_played(client, far, line):
    """As when its clock is stopped after it was told."""
    asked = Counter()
    with running(far, counting(asked), strict=True, live=True):
        eventually(lambda: any(message["type"] == "following" for message in line.told))
        [tunnel] = line.tunnels
        tunnel.is_silent = True
        games = [position(client) for _ in range(2)]
        eventually(lambda: len(told_turns(line)) == 2, "the turns")
        tunnel.is_silent = False
        tunnel.tell({"type": "turns", "turns": [hand | {"seconds_left": 0} for hand in told_turns(line)]})
        eventually(lambda: all(client.get_game(game_id)["result"] for game_id in games), "both games")
    assert list(asked.values()) == [1] * 4
    assert line.matching("POST /v1/turns")


def test_a_replaced_token_stops_it(client, far, line):
    with pytest.raises(sdk.Unauthorized), running(far, first, live=True) as run:  # noqa: PT012
        eventually(lambda: any(message["type"] == "following" for message in line.told))
        client.replace_token()
        run.exception(TIMEOUT)


def test_no_log_has_the_token_and_a_bots_seed_is_left_alone(client, far, line, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(websocket, "_PING_SECONDS", 0.05)
    state = random.getstate()
    with running(far, first, live=True):
        eventually(lambda: {"type": None} in line.told, "a pong")
    assert random.getstate() == state
    assert [text for text in caplog.messages if "hello" in text or client.token[-8:] in text] == []


@pytest.mark.second_stage
def test_it_plays_on_after_a_kill_of_the_server(own_server, caplog):
    client, asked, ended = Client.register(own_server.url, "Gosia"), Counter(), []
    games = [
        client.create_game("makao", ["me", "bot:greedy"], rules={"max_moves": 60})["id"] for _ in range(8)
    ]
    killing = threading.Thread(target=own_server.restart)

    def bot(hand):
        if len(asked) == 20:
            killing.start()
        time.sleep(0.01)
        return counting(asked)(hand)

    client.run_bot(
        bot, games=8, strict=True, live=True, on_finished=lambda hand: ended.append(hand["game_id"])
    )
    killing.join()
    assert (sorted(ended), set(asked.values())) == (sorted(games), {1})
    assert sum(len(moves_of(client, game_id)) for game_id in games) == len(asked)
    assert "plain HTTP" not in caplog.text


def test_mookao_bot_plays_on_it(line):
    words = ["--register", "Live", "--against", "greedy", "--games", 2, "--strict", "--url", line.url]
    status, output = run_to_end(mookao_bot(EXAMPLES / "smallest.py", "--live", *words))
    assert (status, output.endswith(" of 2.\n")) == (0, True), output
    assert line.matching('^LIVE.*"moves"')
    assert line.matching("POST /v1/turns") == []


WITHOUT_THE_EXTRA = """
import sys
sys.modules["websockets"] = None
from mookao_sdk import AsyncClient, Client, MookaoError, cli

client = Client()
client.run_bot(lambda hand: hand["legal_moves"][0], games=1)
for use in (client.live, lambda: client.run_bot(lambda hand: None, live=True)):
    try:
        use()
    except MookaoError as error:
        print(error, flush=True)
sys.exit(cli.main(["nowhere.py", "--live", "--register", "Gosia"]))
"""


def test_without_the_extra_the_rest_works_and_each_way_in_says_what_to_install(client, line):
    position(client)
    settings = clean_environment(MOOKAO_URL=line.url, MOOKAO_TOKEN=client.token)
    ran = subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_EXTRA], env=settings, capture_output=True, text=True
    )
    words = 'The live connection needs one more package: pip install "websockets>=17,<18"\n'
    assert (ran.returncode, ran.stdout, ran.stderr) == (1, words * 2, f"mookao-bot: {words}")
    assert {request.path for request in line.seen} == {"/v1/turns"}
