"""Nothing that a client sends gives a 500, or changes a game that it was refused on."""

import copy
import json
import socket

import pytest

from tests.support.server import without_presence

JSON = {"Content-Type": "application/json"}
GAME = {
    "ruleset": "makao",
    "seats": ["me", "open"],
    "rules": {"jokers": 1, "queen": "wild", "pairs": True, "preset": "classic", "decks": 1},
    "turn_seconds": 60,
    "max_timeouts": 2,
    "pace_ms": 0,
    "listed": False,
    "join_code": "x",
    "metadata": {"a": "b"},
    "first_seat": 0,
    "moo_ms": 1,
    "seed": "s",
    "setup": {
        "hands": [["5H"], ["6H"]],
        "top": "9H",
        "draw_pile": ["7H"],
        "discards": ["8H"],
        "rest": "removed",
    },
}
JUNK = [
    True,
    -1,
    3.9,
    10**30,
    1e300,
    "",
    "yes",
    "\0",
    "x" * 5000,
    "{p0}\r\n",
    [],
    [[]],
    [None],
    {},
    {"": {}},
    None,
]


@pytest.fixture(scope="module")
def player(server):
    return server.register()


def with_junk(body):
    """Copies of the body, each with one value, at any depth, replaced."""
    for key, value in body.items() if isinstance(body, dict) else enumerate(body):
        for replacement in [*JUNK, *(with_junk(value) if isinstance(value, dict | list) else ())]:
            changed = copy.copy(body)
            changed[key] = replacement
            yield changed


def test_any_value_in_any_field_of_a_new_game_is_taken_or_refused(player):
    effects = {"ruleset": "mookao", "seats": ["me", "open"], "rules": {"effects": {"red-0-star": "swap"}}}
    statuses = {
        player.request("POST", "/v1/games", body).status_code
        for body in [*with_junk(GAME), *with_junk(effects)]
    }
    assert statuses == {201, 422}


def test_any_value_in_any_field_of_an_illegal_move_changes_nothing(player):
    game_id = player.create(seats=["me", "me"], setup=GAME["setup"])
    hand, before = player.hand(game_id), player.game(game_id)
    move = {"type": "play", "cards": ["KS"], "call": True, "demand": "8", "moo": None, "target": None}
    body = {"turn_token": hand["turn_token"], "seat": 0, "move": move}
    for junk in with_junk(body):
        assert player.request("POST", f"/v1/games/{game_id}/moves", junk).status_code in (409, 422)
        assert player.request("POST", f"/v1/games/{game_id}/moves?dry_run=true", junk).status_code in (
            200,
            409,
            422,
        )
    batch = {
        "moves": [body | {"game_id": game_id}],
        "thinking": ["x"],
        "limit": 1,
        "events": "all",
        "managed": False,
    }
    for junk in with_junk(batch | {"finished_after": "now"}):
        assert player.request("POST", "/v1/turns", junk).status_code in (200, 422)
    assert without_presence(player.game(game_id)) == without_presence(before)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"sets": 1}, "sets: Unknown field"),
        ({"max_timeouts": 3.9}, "max_timeouts: Must be a whole number"),
        ({"listed": 1}, "listed: Must be true or false"),
        ({"turn_seconds": "5"}, "turn_seconds: Must be a number"),
        ({"turn_seconds": 0.05}, "turn_seconds"),
        ({"seats": ["me"]}, "2 to 32 seats, not 1"),
        ({"ruleset": "mookao", "seats": ["me"] * 7}, "2 to 6 seats, not 7"),
        ({"seats": ["me", "Gosia"]}, "not 'Gosia'"),
        ({"seats": ["me", 4]}, "seats[1]"),
        ({"rules": {"joker": 1}}, "no option 'joker'"),
        ({"rules": {"jokers": True}}, "jokers must be a whole number from 0 to 3"),
        ({"rules": {"voluntary_draw": True}}, "no option 'voluntary_draw'"),
        ({"seats": ["me"] * 5, "rules": {"decks": 1}}, "5 players need at least 2 decks"),
        ({"first_seat": 2}, "first_seat must be from 0 to 1"),
        ({"metadata": {"a": 1}}, "metadata"),
        ({"metadata": {"a": "ż" * 1024}}, "2048 bytes, not 2049"),
        ({"setup": {"hands": [["5H"], []], "top": "9H"}}, "hands[1] is empty"),
        ({"setup": {"hands": [["5H"], ["5h"]], "top": "9H"}}, "more copies of 5H"),
        ({"setup": {"hands": [["5H"], ["1H"]], "top": "9H"}}, "'1H' is not a Makao card"),
        ({"setup": {"hands": [["5H"], ["6H"]], "top": "JOKER"}}, "top must say which card"),
    ],
)
def test_a_refused_game_names_the_cause(player, change, named):
    assert (
        named
        in player.post("/v1/games", {"ruleset": "makao", "seats": ["me", "open"]} | change, 422)["detail"]
    )


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b'{"name": NaN}', 400),
        (b'{"name": 1e999}', 400),
        (b'{"name": ' + b"9" * 5000 + b"}", 400),
        (b'{"name": "\\ud800"}', 400),
        (b'{"\\ud800": 1}', 400),
        (b'{"name": "\xed\xa0\x80"}', 400),
        ('{"name": "Łucja"}'.encode("cp1250"), 400),
        (b"[" * 100_000, 400),
        (b'{"name": ' + b"[" * 500 + b"]" * 500 + b"}", 422),
        (b'{"name": "a\\u0000b"}', 422),
        (b'{"name": "a\\nb"}', 422),
        (b'{"name": "   "}', 422),
        (b'{"name": "' + b"a" * 65 + b'"}', 422),
        (b"null", 422),
        (b"[]", 422),
        (b"", 422),
        (b" " * (256 * 1024 + 1), 413),
        (b" " * 8_000_000, 413),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_body_that_cannot_be_read(player, body, status):
    for headers in (JSON, JSON | {"Idempotency-Key": "bad"}):
        answer = player.request("POST", "/v1/players", expect=status, data=body, headers=headers)
        assert (answer.headers["Content-Type"], answer.json()["status"]) == (
            "application/problem+json",
            status,
        )


def test_a_chunked_body_has_the_same_limit(player):
    player.post("/v1/players", data=iter([b'{"name": ', b'"Ala"}']), headers=JSON)
    player.post("/v1/players", expect=413, data=iter([b'{"name": "Ala"}', *[b" " * 65536] * 4]), headers=JSON)


@pytest.mark.parametrize("content_type", ["text/plain", "application/x-www-form-urlencoded", None])
def test_json_under_another_content_type_is_refused_not_ignored(player, content_type):
    refusal = player.post(
        "/v1/turns", expect=415, data=b'{"wait": 1}', headers={"Content-Type": content_type}
    )
    assert "application/json" in refusal["detail"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_byte_order_mark_and_polish_letters_are_fine(player, encoding):
    body = json.dumps({"name": "Zażółć gęślą"}, ensure_ascii=False).encode(encoding)
    made = player.post("/v1/players", data=body, headers={"Content-Type": "application/json; charset=utf-8"})
    assert made["name"] == "Zażółć gęślą"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1250"])
def test_a_body_in_another_encoding_is_told_to_be_utf8(player, encoding):
    refusal = player.post("/v1/players", expect=400, data='{"name": "Łucja"}'.encode(encoding), headers=JSON)
    assert (refusal["code"], "not UTF-8" in refusal["detail"]) == ("malformed_json", True)


@pytest.mark.parametrize(
    "query",
    [
        "wait=26",
        "wait=nan",
        "wait=-1",
        "after=-1",
        "after=1.5",
        "after=" + "9" * 3000,
        "limit=0",
        "cursor=%00",
        "wiat=1",
    ],
    ids=lambda query: query[:12],
)
def test_a_bad_query_is_refused_by_name(player, query):
    game_id = player.create(seats=["me", "open"])
    assert query.partition("=")[0] in player.get(f"/v1/games/{game_id}/events?{query}", expect=422)["detail"]


@pytest.mark.parametrize(
    "name", ["%00", "%ff", "%7Bp0%7D", "g999_" + "a" * 20, "..%2f..%2fconfig.py", "a" * 2000]
)
def test_an_odd_path_is_not_found(player, name):
    for route in ("/v1/games/", "/v1/players/", "/v1/rulesets/", "/static/", "/docs/", "/"):
        assert player.get(route + name, expect=404)["code"] == "not_found"


def test_a_wrong_method_is_told_the_right_ones(player):
    assert player.request("PUT", "/v1/turns", expect=405).headers["Allow"] == "OPTIONS, POST"


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"HELLO\r\n\r\n", 400),
        (b"GET /" + b"a" * 9000 + b" HTTP/1.1\r\nHost: x\r\n\r\n", 414),
        (b"GET / HTTP/1.1\r\nHost: x\r\nX: " + b"a" * 9000 + b"\r\n\r\n", 431),
        (b"POST /v1/players HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n\r\n", 400),
        (b"GET /v1/bots HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer \xff\xfe\r\n\r\n", 401),
    ],
    ids=lambda value: repr(value)[:16],
)
def test_what_is_not_even_http_gets_a_problem_document(server, sent, status):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        client.sendall(sent)
        head = client.recv(65536)
    assert head.startswith(b"HTTP/1.1 %d " % status)
    assert b"application/problem+json" in head


def test_a_body_that_is_cut_short_is_not_taken_for_a_whole_one(server):
    head = b"POST /v1/players HTTP/1.1\r\nHost: x\r\n"
    head += b"Content-Type: application/json\r\nContent-Length: 99\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        client.sendall(head + b'{"name": "Ala"}')
        client.shutdown(socket.SHUT_WR)
        assert client.recv(65536).startswith(b"HTTP/1.1 400 ")


def test_a_slash_in_an_id_leads_to_no_other_route(player):
    game_id = player.create(seats=["me", "open"])
    player.delete(f"/v1/games/{game_id}%2Fseats%2F0", 404)
    assert player.game(game_id)["seats"][0]["player_id"] == player.id
