import os
import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import mookao_sdk as sdk
from mookao_sdk import Client
from tests.support.processes import free_port
from tests.support.sdk import DRAW, NOT_HELD, first, position
from tests.support.server import ADMIN_TOKEN


def test_the_url_and_token_come_from_the_environment_as_people_paste_them(client, monkeypatch):
    monkeypatch.setenv("MOOKAO_URL", f" {client.url}/ ")
    monkeypatch.setenv("MOOKAO_TOKEN", f"{client.token}\r\n")
    assert Client().get_player()["name"] == "Gosia"
    with pytest.raises(sdk.Unauthorized):
        Client(token="").get_player()


def test_registering_ignores_a_token_in_the_environment(server, monkeypatch):
    monkeypatch.setenv("MOOKAO_TOKEN", "no longer good")
    assert Client.register(server.url, "Żaneta").get_player()["name"] == "Żaneta"


def test_netrc_does_not_replace_the_token(client, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login somebody password else")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    assert Client(client.url, client.token).get_player()["name"] == "Gosia"


def test_a_proxy_named_in_the_environment_is_used(client, line, monkeypatch):
    monkeypatch.setenv("http_proxy", line.url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    Client(client.url).get_health()
    assert [request.path for request in line.seen] == [f"{client.url}/healthz"]


@pytest.mark.parametrize(
    "url",
    ["127.0.0.1:8000", "ftp://127.0.0.1", "http://", "http://127.0.0.1:port", "http://a:secret@127.0.0.1"],
)
def test_a_bad_url_is_refused_at_once(url):
    with pytest.raises(ValueError, match="must look like") as refusal:
        Client(url)
    assert "secret" not in str(refusal.value)


def test_the_token_is_shown_in_no_message(client):
    assert client.token not in repr(client)
    with pytest.raises(ValueError, match="token") as refusal:
        Client(client.url, f"{client.token}\nX-More: 1")
    assert client.token not in str(refusal.value)


def test_an_id_cannot_lead_to_another_route(client):
    game = client.create_game("makao", ["me", "open"])
    for wrong in (f"{game['id']}/seats/0", f"{game['id']}?", "ż\ud800"):
        with pytest.raises(sdk.NotFound):
            client.abort_game(wrong)
    with pytest.raises(ValueError, match="not an id"):
        client.leave_game(game["id"], "..")
    with pytest.raises(TypeError, match="not a dict"):
        client.play(game, first)
    assert client.get_game(game["id"]) == game


def test_malformed_illegal_and_stale_moves_are_different_errors(client):
    game_id = position(client)
    token = client.get_hand(game_id)["turn_token"]
    with pytest.raises(sdk.InvalidRequest, match="fly") as malformed:
        client.make_move(game_id, {"type": "fly"}, token)
    with pytest.raises(sdk.IllegalMove) as illegal:
        client.make_move(game_id, NOT_HELD, token)
    client.make_move(game_id, DRAW, token)
    with pytest.raises(sdk.StaleTurn) as stale:
        client.make_move(game_id, {"type": "pass"}, token)
    assert [type(error.value) for error in (malformed, illegal, stale)] == [
        sdk.InvalidRequest,
        sdk.IllegalMove,
        sdk.StaleTurn,
    ]
    assert illegal.value.reason in str(illegal.value)
    assert stale.value.hand["drawn"] == "8C"
    assert pickle.loads(pickle.dumps(stale.value)).hand == stale.value.hand


def test_each_kind_of_refusal_has_its_class(client, rival):
    game_id = position(client)
    with pytest.raises(sdk.Forbidden):
        rival.get_hand(game_id, 0)
    with pytest.raises(sdk.Conflict) as conflict:
        client.get_record(game_id)
    assert (conflict.value.status, conflict.value.code) == (409, "game_not_over")
    with pytest.raises(sdk.InvalidRequest, match="turn_secs"):
        client.create_game("makao", ["me", "open"], turn_secs=5)


def test_a_dry_run_changes_nothing(client):
    game_id = position(client)
    hand = client.get_hand(game_id)
    assert client.make_move(game_id, first(hand), hand["turn_token"], dry_run=True)["legal"]
    assert list(client.list_moves(game_id)) == []


def test_a_list_follows_its_pages_only_as_far_as_it_is_read(client, far, line):
    made = {client.create_game("makao", ["me", "open"])["id"] for _ in range(5)}
    games = far.list_games(mine=True, page_size=2)
    read = [next(games), next(games)]
    assert len(line.matching("GET /v1/games")) == 1
    assert sorted(game["id"] for game in [*read, *games]) == sorted(made)
    assert len(line.matching("GET /v1/games")) == 3


def test_a_list_is_refused_when_it_is_asked_for_not_when_it_is_read(client):
    with pytest.raises(sdk.NotFound):
        client.list_events("nothing")


def test_an_owner_acts_as_its_own_players_only(client, rival):
    ala = client.create_player("Ala", managed=True)
    game = client.act_as(ala["id"]).create_game("makao", ["me", "open"])
    assert game["seats"][0]["name"] == "Ala"
    assert client.get_player()["name"] == "Gosia"
    assert [player["id"] for player in client.list_managed_players()] == [ala["id"]]
    with pytest.raises(sdk.Forbidden):
        rival.act_as(ala["id"]).get_hand(game["id"])


def test_a_client_takes_up_its_own_new_token_and_nobody_elses(client):
    old, own_id = client.token, client.get_player()["id"]
    ala = client.act_as(client.create_player("Ala", managed=True)["id"])
    assert ala.replace_token()["token"] != client.token == old
    operator = Client(client.url, ADMIN_TOKEN)
    operator.replace_token(ala.get_player()["id"])
    assert operator.token == ADMIN_TOKEN
    for name in ("me", own_id):
        assert client.replace_token(name)["token"] == client.token != old
        assert ala.get_player()["name"] == "Ala"


def test_threads_may_share_a_client(client):
    def play_one(number):
        return client.play(position(client, metadata={"n": str(number)}), first)["metadata"]["n"]

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(play_one, range(12))) == [str(number) for number in range(12)]


def test_a_forked_process_opens_connections_of_its_own(client, monkeypatch):
    parents = client._wire._adapter
    monkeypatch.setattr(os, "getpid", lambda: -1)
    client.get_health()
    assert client._wire._adapter is not parents


def test_an_address_where_nothing_listens_fails_without_using_up_the_allowance():
    url = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(sdk.Unreachable, match=f"{url}: Connection refused") as error:
        Client(url, "token", retry_seconds=time.time()).play("game", first)
    assert not error.value.may_have_arrived


@pytest.mark.parametrize(
    ("status", "headers", "words"),
    [
        (200, {"Content-Type": "text/html"}, "as a MooKao server does"),
        (200, {"Content-Type": "application/json"}, "as a MooKao server does"),
        (404, {"Content-Type": "application/problem+json"}, "HTTP 404"),
        (301, {"Location": "https://127.0.0.1/\x1b[2J"}, r"redirects to https://127.0.0.1/\\x1b"),
    ],
)
def test_something_that_is_not_the_api_is_named_as_such(line, status, headers, words):
    line.answer("", status, b"<h1>Hello</h1>", headers)
    with pytest.raises(sdk.ApiError, match=words):
        Client.register(line.url, "Gosia")
    assert len(line.seen) == 1
