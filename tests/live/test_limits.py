"""Bad input on a live connection is refused by name, and every limit holds."""

import json
import signal
import socket
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from mookao.api.live import connection as served
from mookao.api.live import requests
from tests.support.live import Live, open_socket
from tests.support.long_games import long_game, store
from tests.support.processes import TIMEOUT, eventually
from tests.support.server import Server


@pytest.fixture(scope="module")
def strict_server(redis_server):
    limits = {"RATE_LIMITS": "on", "MAX_WAITERS_EACH": "3", "CLIENT_TIMEOUT_SECONDS": "1"}
    settings = {f"MOOKAO_{name}": value for name, value in limits.items()}
    with Server(
        redis_server.url, role="web", MOOKAO_CORS_ORIGINS="https://app.example", **settings
    ) as running:
        yield running
        assert running.faults() == []


def last_words(raw):
    """The problem that a connection ends with, and its close code."""
    problem = json.loads(raw.recv(TIMEOUT))
    with pytest.raises(ConnectionClosed) as closed:
        raw.recv(TIMEOUT)
    return problem["code"], closed.value.rcvd.code


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        ("", "malformed_json", "can't be read"),
        ("{", "malformed_json", "can't be read"),
        ("[" * 100_000, "malformed_json", "nested too deeply"),
        ("[]", "invalid_request", "a list"),
        ("{}", "invalid_request", "type: Must be one of"),
        ('{"type": ["ping"]}', "invalid_request", "type: Must be one of"),
        ('{"type": "ping", "colour": 1}', "invalid_request", "colour: Unknown field"),
        ('{"type": "hello"}', "invalid_request", "one hello"),
        ('{"type": "follow"}', "invalid_request", "topic: Missing"),
        ('{"type": "follow", "topic": 7}', "invalid_request", "topic: Must be a string"),
        ('{"type": "follow", "topic": "games"}', "invalid_request", "not 'games'"),
        ('{"type": "follow", "topic": "me:x"}', "invalid_request", "not 'me:x'"),
        ('{"type": "follow", "topic": "me", "after": 1}', "invalid_request", "only for the topic game:ID"),
        ('{"type": "follow", "topic": "turns", "finished_after": "x"}', "invalid_request", "finished_after"),
        ('{"type": "follow", "topic": "game:{p0} *"}', "not_found", "no game '{p0} *'"),
        (f'{{"type": "follow", "topic": "game:g0_{"a" * 20}"}}', "not_found", "no game"),
        ('{"type": "follow", "topic": "tournament:x"}', "not_found", "no tournament"),
        ('{"type": "follow", "topic": "ladder:"}', "not_found", "no ladder"),
        ('{"type": "moves", "moves": []}', "invalid_request", "id: Missing"),
        ('{"type": "moves", "id": {}, "moves": []}', "invalid_request", "id: Must be"),
        (json.dumps({"type": "moves", "id": 7, "moves": [{}] * 257}), "invalid_request", "at most 256"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_message_is_refused_and_the_connection_goes_on(server, live, text, code, cause):
    connection = live(server.register())
    connection.socket.send(text)
    problem = connection.next("problem")
    assert (problem["code"], cause in problem["detail"], connection.rest()) == (code, True, [])
    assert ("topic" in problem, problem.get("id")) == ('"topic": "' in text, 7 if '"id": 7' in text else None)


def test_a_message_may_come_in_fragments(server, live):
    connection = live(server.anybody)
    connection.socket.send(['{"type": ', "", '"ping"}'])
    assert connection.receive() == {"type": "pong"}


@pytest.mark.parametrize(
    ("sent", "code"),
    [(b"{}", 1003), (" " * 262_145, 1009), ([" " * 200_000] * 2, 1009)],
    ids=["binary", "large", "fragments"],
)
def test_a_binary_or_oversized_message_ends_the_connection(server, live, sent, code):
    connection = live(server.anybody)
    connection.socket.send('{"type": "ping"}'.ljust(262_144))
    connection.next("pong")
    with suppress(ConnectionClosed):
        connection.socket.send(sent)
    assert connection.close_code() == code


def test_the_first_message_must_be_hello(server):
    with open_socket(server.url) as raw:
        raw.send('{"type": "follow", "topic": "lobby"}')
        assert last_words(raw) == ("invalid_request", 1008)


def test_the_token_may_be_in_the_requests_header_but_not_another(server):
    ala, olek = server.register(), server.register()
    headers = {"Authorization": f"Bearer {ala.token}"}
    with open_socket(server.url, additional_headers=headers) as raw:
        raw.send('{"type": "hello"}')
        raw.send('{"type": "follow", "topic": "me"}')
        assert [json.loads(raw.recv(TIMEOUT))["type"] for _ in range(2)] == ["ready", "following"]
    with open_socket(server.url, additional_headers=headers) as raw:
        raw.send(json.dumps({"type": "hello", "token": olek.token}))
        assert last_words(raw) == ("invalid_request", 1008)


def test_a_page_may_connect_only_from_an_allowed_origin(strict_server):
    for origin in (None, strict_server.url, "https://app.example"):
        open_socket(strict_server.url, origin=origin).close()
    for origin in ("https://evil.example", "null", "http://app.example", f"{strict_server.url}0"):
        with pytest.raises(InvalidStatus) as refused:
            open_socket(strict_server.url, origin=origin)
        assert json.loads(refused.value.response.body)["code"] == "forbidden"


def test_connections_count_as_waiting_requests_until_they_close(strict_server, live):
    ala = strict_server.register()
    first, *_ = (live(ala) for _ in range(3))
    refused = live(ala, expect="problem")
    assert (refused.greeting["code"], refused.greeting["retry_after"]) == ("too_many_waiters", 2)
    assert (refused.close_code(), ala.post("/v1/turns", {"wait": 1}, 429)["code"]) == (
        1013,
        "too_many_waiters",
    )
    first.socket.close()
    eventually(lambda: ala.request("POST", "/v1/turns", {"wait": 0.01}).ok, "a free place")


@pytest.mark.second_stage
def test_a_connection_follows_only_so_many_topics(server, live):
    ala = server.register()
    *games, extra = store(server, long_game(server, [ala.id] * 2, 2, is_over=False), served.MAX_TOPICS + 1)
    connection = live(ala)
    for game_id in games:
        connection.send("follow", topic=f"game:{game_id}", after=99)
    assert connection.refusal("follow", topic=f"game:{extra}")["code"] == "too_many_topics"
    connection.send("unfollow", topic=f"game:{games[0]}")
    connection.follow(f"game:{extra}")


@pytest.mark.second_stage
def test_a_flood_is_refused_and_moves_are_not(server, live):
    ala = server.register()
    hand, connection = ala.hand(ala.create(seats=["me", "me"])), live(ala)
    while not any(one["type"] == "problem" for one in connection.seen):
        for _ in range(200):
            connection.send("ping")
        for _ in range(200):
            connection.receive()
    first = next(place for place, one in enumerate(connection.seen) if one["type"] == "problem")
    assert (first >= requests.MOST_AT_ONCE, connection.seen[first]["code"]) == (True, "rate_limited")
    assert connection.move(hand)["status"] == 201


@pytest.mark.second_stage
def test_a_client_that_never_reads_is_cut_and_catches_up_when_it_returns(strict_server, live):
    ala = strict_server.register()
    [game_id] = store(strict_server, long_game(strict_server, [ala.id] * 4, 20_000))
    deaf = socket.socket()
    deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    deaf.connect(("127.0.0.1", strict_server.port))
    eventually(lambda: strict_server.metric("mookao_waiters") == 0)
    with open_socket(strict_server.url, sock=deaf, max_queue=1, close_timeout=0.1) as raw:
        raw.send('{"type": "hello"}')
        assert json.loads(raw.recv(TIMEOUT)) == {"type": "ready"}
        eventually(lambda: strict_server.metric("mookao_waiters") == 1)
        raw.send(json.dumps({"type": "follow", "topic": f"game:{game_id}"}))
        eventually(lambda: strict_server.metric("mookao_waiters") == 0, "it to be cut")
    version = ala.game(game_id)["version"]
    with Live(ala) as back:
        back.follow(f"game:{game_id}", after=version - 1000)
        assert back.events(game_id, version) == ala.events(game_id, after=version - 1000)


@pytest.mark.second_stage
def test_a_client_that_says_no_hello_is_cut(server):
    with open_socket(server.url) as silent:
        assert last_words(silent) == ("request_timeout", 1008)


@pytest.mark.second_stage
def test_a_server_that_stops_says_so(redis_server):
    with Server(redis_server.url, role="web") as server, Live(server.anybody) as connection:
        server.popen.send_signal(signal.SIGTERM)
        assert (connection.close_code(), server.faults()) == (1012, [])
