"""What an operator needs before strangers come: limits, CORS, metrics and logs."""

import json
import socket
import time
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest

from tests.support.processes import TIMEOUT, RedisServer, eventually
from tests.support.server import Caller, Server

pytestmark = pytest.mark.second_stage

NEW_GAME = {"ruleset": "makao", "seats": ["me", "open"]}


def open_request(server, path, token):
    client = socket.create_connection(("127.0.0.1", server.port))
    client.sendall(f"GET {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {token}\r\n\r\n".encode())
    return client


@pytest.fixture(scope="module")
def strict(redis_server):
    limits = {"REGISTRATIONS_PER_HOUR": 3, "GAMES_PER_HOUR": 4, "MAX_LIVE_GAMES": 2, "MAX_MANAGED_PLAYERS": 1}
    limits |= {"MAX_WAITERS_EACH": 2, "MAX_WAITERS": 3, "RATE_LIMITS": "on", "TRUSTED_PROXIES": 1}
    limits |= {"CORS_ORIGINS": "https://club.example, https://school.example/", "ACCESS_LOG": "on"}
    with Server(
        redis_server.url, **{f"MOOKAO_{name}": str(value) for name, value in limits.items()}
    ) as server:
        yield server


def newcomer(server):
    made = server.operator.post("/v1/players", {"name": "Ala"})
    return type(server.anybody)(server.url, made["token"], made["id"])


def test_the_defaults_let_a_class_sign_up_and_a_bot_play_1000_games(redis_server):
    with Server(redis_server.url, MOOKAO_RATE_LIMITS="on") as server:
        *_, bot = [server.register() for _ in range(40)]
        statuses = {
            bot.session.post(f"{server.url}/v1/games", json=NEW_GAME).status_code for _ in range(1000)
        }
        assert statuses == {201}


def test_registering_is_limited_by_the_address_that_the_trusted_proxy_saw(strict):
    def register(forwarded_for):
        return strict.anybody.request(
            "POST", "/v1/players", {"name": "A"}, headers={"X-Forwarded-For": forwarded_for}
        )

    assert [register(f"forged-{n}, 2001:db8::{n}").status_code for n in range(4)] == [201, 201, 201, 429]
    refusal = register("2001:db8::ffff")
    assert (refusal.json()["code"], 3000 < int(refusal.headers["Retry-After"]) <= 3600) == (
        "rate_limited",
        True,
    )
    assert register("2001:db8:1::1").status_code == 201


def test_forwarded_addresses_are_not_trusted_by_default(redis_server):
    with Server(
        redis_server.url, role="web", MOOKAO_RATE_LIMITS="on", MOOKAO_REGISTRATIONS_PER_HOUR="1"
    ) as server:
        for forged, status in (("203.0.113.1", 201), ("203.0.113.2", 429)):
            server.anybody.post("/v1/players", {"name": "A"}, status, headers={"X-Forwarded-For": forged})


def test_with_registration_closed_only_the_operator_adds_players(redis_server):
    with Server(
        redis_server.url, role="web", MOOKAO_REGISTRATION="closed", MOOKAO_ADMIN_TOKEN="hush"
    ) as server:
        assert server.anybody.post("/v1/players", {"name": "A"}, 403)["code"] == "registration_closed"
        server.operator.post("/v1/players", {"name": "A"}, 401)
        assert server.anybody.post("/v1/players", {"name": "A"}, headers={"Authorization": "Bearer hush"})[
            "token"
        ]


def test_games_have_a_quota_and_a_rate_that_an_owner_shares_with_its_players(strict):
    ala = newcomer(strict)
    first, _ = (ala.post("/v1/games", NEW_GAME)["id"] for _ in range(2))
    refusal = ala.request("POST", "/v1/games", NEW_GAME, 429)
    assert (refusal.json()["code"], refusal.headers["Retry-After"]) == ("quota_exceeded", "60")
    ala.delete(f"/v1/games/{first}")
    game_id = ala.create(first_seat=0)
    kasia = ala.manage("Kasia")
    kasia.post("/v1/games", NEW_GAME)
    assert kasia.post("/v1/games", NEW_GAME, 429)["code"] == "rate_limited"
    assert ala.post("/v1/players", {"name": "Basia", "managed": True}, 429)["code"] == "quota_exceeded"
    assert ala.play_out(game_id)["status"] == "finished"


def test_waiters_are_limited_moves_never_are_and_hanging_up_frees_a_place(strict):
    ala, olek = newcomer(strict), newcomer(strict)
    idle, live = ala.create(seats=["me", "open"]), ala.create(seats=["me", "open"], first_seat=0)
    olek.join(live)
    with ExitStack() as stack:
        for path in (f"/v1/games/{idle}/hands/me?wait=25", f"/v1/games/{idle}/events/stream"):
            stack.enter_context(open_request(strict, path, ala.token))
        eventually(lambda: strict.metric("mookao_waiters") == 2)
        assert ala.get(f"/v1/games/{idle}/events/stream", expect=429)["code"] == "too_many_waiters"
        hand = ala.hand(live, wait=25)
        resign = {"game_id": live, "turn_token": hand["turn_token"], "move": {"type": "resign"}}
        assert ala.turns(moves=[resign], wait=25)["results"][0]["status"] == 201
        stack.enter_context(open_request(strict, f"/v1/games/{idle}/events/stream", olek.token))
        eventually(lambda: strict.metric("mookao_waiters") == 3)
        assert olek.post("/v1/turns", {"wait": 25}, 503)["code"] == "overloaded"
    # Sooner than the wait would end, or a stream's comment would find its socket closed.
    eventually(lambda: strict.metric("mookao_waiters") == 0, seconds=14)


def test_a_server_out_of_connections_says_503(redis_server):
    server = Server(redis_server.url, role="web")
    server.command = ["sh", "-c", 'ulimit -n 1024 && exec "$@"', "sh", *server.command]
    with server, ExitStack() as stack:
        ala = server.register()
        path = f"/v1/games/{ala.create(seats=['me', 'open'])}/events/stream"
        time.sleep(
            1.1
        )  # so that the connections which are idle by now give way to these, and not to a later one
        for _ in range(450):
            stack.enter_context(open_request(server, path, ala.token)).recv(1)
        stranger, headers = Caller(server.url), {"Origin": "https://club.example", "X-Request-Id": "mine"}
        answer = stranger.request("GET", "/readyz", expect=503, headers=headers)
        assert (answer.json()["code"], "Date" in answer.headers) == ("overloaded", True)
        assert (answer.headers["X-Request-Id"], answer.headers["Access-Control-Allow-Origin"]) == (
            "mine",
            "*",
        )
        assert (
            "retry: "
            in stranger.request("GET", path, expect=200, headers={"Accept": "text/event-stream"}).text
        )
        stack.close()
        eventually(lambda: server.anybody.request("GET", "/readyz").ok)


def test_with_redis_full_new_games_are_refused_and_none_is_half_written(tmp_path):
    with RedisServer(tmp_path) as store, Server(store.url) as server:
        ala = server.register()
        hand = ala.hand(ala.create(seats=["me", "me"]))
        store.client.setrange("ballast", 30_000_000, "x")
        used = store.client.info("memory")["used_memory"]

        def game_keys():
            return {key: store.client.dump(key) for key in store.client.keys("*{p0}*")}

        before = game_keys()
        store.client.config_set("maxmemory", used // 2)
        assert ala.post("/v1/games", NEW_GAME, 503)["code"] == "storage_full"
        assert ala.move(hand, expect=503)["code"] == "storage_full"
        assert (ala.hand(hand["game_id"])["version"], game_keys()) == (hand["version"], before)

        # Nearly full: games under way go on, and new ones still wait.
        store.client.config_set("maxmemory", int(used * 1.08))
        eventually(lambda: ala.request("POST", "/v1/games", NEW_GAME).status_code == 503)
        assert ala.move(hand)["number"] == 1
        store.client.config_set("maxmemory", 0)
        eventually(lambda: ala.request("POST", "/v1/games", NEW_GAME).ok)


def test_another_origin_can_use_the_whole_api_errors_and_streams_included(server):
    ala = server.register()
    origin = {"Origin": "https://club.example"}
    asked = {"Access-Control-Request-Method": "DELETE", "Access-Control-Request-Headers": "act-as"}
    allowed = ala.request("OPTIONS", "/v1/games/x", expect=204, headers=origin | asked).headers
    assert "DELETE" in allowed["Access-Control-Allow-Methods"]
    for header in ("Authorization", "Act-As", "Idempotency-Key", "Last-Event-ID", "Content-Type"):
        assert header in allowed["Access-Control-Allow-Headers"]
    for path in ("/v1/bots", "/v1/games/x", "/nowhere", f"/v1/games/{ala.create()}/events/stream"):
        with ala.request("GET", path, headers=origin, stream=True) as answer:
            assert answer.headers["Access-Control-Allow-Origin"] == "*"
            assert "Retry-After" in answer.headers["Access-Control-Expose-Headers"]


def test_the_operator_can_name_the_origins(strict):
    for origin, allowed in (
        ("https://school.example", "https://school.example"),
        ("https://other.example", None),
    ):
        headers = strict.anybody.request("GET", "/v1/bots", headers={"Origin": origin}).headers
        assert (headers.get("Access-Control-Allow-Origin"), headers["Vary"]) == (allowed, "Origin")


@pytest.mark.parametrize(
    ("line", "header", "status"),
    [("GET /a b", "", 400), ("GET /" + "a" * 9000, "", 414), ("GET /", f"X: {'a' * 9000}\r\n", 431)],
    ids=["400", "414", "431"],
)
@pytest.mark.parametrize("origin", ["https://club.example", "https://other.example"])
def test_an_answer_from_below_flask_has_the_usual_headers(strict, line, header, status, origin):
    with socket.create_connection(("127.0.0.1", strict.port), timeout=TIMEOUT) as client:
        client.sendall(f"{line} HTTP/1.1\r\nHost: x\r\n{header}origin: {origin}\r\n\r\n".encode())
        answer = HTTPResponse(client)
        answer.begin()
    assert (answer.status, answer.headers["Vary"], len(answer.headers["X-Request-Id"])) == (
        status,
        "Origin",
        16,
    )
    assert answer.headers["Access-Control-Allow-Origin"] == (origin if "club" in origin else None)
    assert answer.headers["Date"].endswith(" GMT")


def test_logs_are_json_with_request_ids_and_no_tokens_or_cards(strict):
    ala = newcomer(strict)
    hand = ala.hand(ala.create("mookao", first_seat=0))
    ala.move(hand)
    forging = ala.request("GET", '/v1/games/%0a{"level":"error"}', headers={"X-Request-Id": "trace-1"})
    assert forging.headers["X-Request-Id"] == "trace-1"
    lines = [json.loads(line) for line in strict.output.splitlines() if line.startswith("{")]
    assert [(line["status"], line["player"]) for line in lines if line.get("request_id") == "trace-1"] == [
        (404, ala.id)
    ]
    assert {line["level"] for line in lines} == {"info"}
    assert [
        secret for secret in (ala.token, hand["turn_token"], *hand["cards"]) if secret in strict.output
    ] == []


def test_metrics_add_up_across_processes(any_redis_url):
    with Server(any_redis_url) as server, server.another_web() as second:
        ala = server.register()
        ala.create(seats=["me", "open"])
        game_id = ala.create(seats=["me", "me"], turn_seconds=1, max_timeouts=1, first_seat=0)
        ala.at(second.url).move(ala.hand(game_id), expect=None)
        ala.wait_for_end(game_id)
        eventually(lambda: server.metric("mookao_moves_total") == len(ala.moves(game_id)))
        eventually(lambda: server.metric("mookao_clock_lateness_seconds_bucket", le="+Inf") == 1)
        eventually(lambda: server.metric("mookao_request_seconds_count", operation="make_move") == 1)
        assert server.metric("mookao_moves_total", by="timeout") == second.metric("mookao_live_games") == 1
        assert server.metric("mookao_web_processes") == 2
