"""tests/api/test_every_route.py has which routes a play token may use."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from mookao.service.players.play_tokens import SEATS_PER_HOUR
from tests.support.processes import TIMEOUT, eventually
from tests.support.server import Caller, Server

RESIGN = {"move": {"type": "resign"}}


def play_token(maker, player=None, **limits):
    player = player or maker
    return Caller(maker.url, maker.post(f"/v1/players/{player.id}/play-tokens", limits)["token"], player.id)


def test_a_sites_user_joins_plays_and_takes_rematches_in_its_own_game_alone(any_server, ala):
    kasia = ala.manage("Kasia")
    elsewhere, game_id = kasia.create(first_seat=0), ala.create(seats=["open", "bot:greedy"])
    browser = play_token(ala, kasia, game_id=game_id)
    browser.join(game_id, 403, bot="greedy")
    assert browser.join(game_id)["player_id"] == kasia.id
    assert browser.play_out(game_id)["status"] == "finished"

    second = browser.post(f"/v1/games/{game_id}/rematch")["game_id"]
    from_the_second = play_token(ala, kasia, game_id=second)
    browser.post(f"/v1/games/{second}/moves", RESIGN)
    third = kasia.post(f"/v1/games/{second}/rematch")["game_id"]
    assert browser.hand(third)["cards"] == from_the_second.hand(third)["cards"] == kasia.hand(third)["cards"]
    assert browser.hand(game_id)["status"] == "finished"
    for token, other in ((browser, elsewhere), (from_the_second, game_id), (browser, "g0_none")):
        assert "another game" in token.get(f"/v1/games/{other}/hands/me", 403)["detail"]
    browser.get("/v1/rulesets/makao/guide", 403, game_id=elsewhere)


def test_turns_keeps_to_the_tokens_game_however_urgent_the_others_are(ala):
    urgent, ended = (ala.create(first_seat=0, turn_seconds=600) for _ in range(2))
    game_id = ala.create(first_seat=0, turn_seconds=3600)
    browser = play_token(ala, game_id=game_id)
    cursor = browser.turns(finished_after="now")["finished_cursor"]
    ala.post(f"/v1/games/{ended}/moves", RESIGN)
    news = browser.turns(moves=[{"game_id": urgent, **RESIGN}], limit=1, finished_after=cursor)
    assert [result["status"] for result in news["results"]] == [403]
    assert ([hand["game_id"] for hand in news["turns"]], news["finished"]) == ([game_id], [])
    news = browser.turns(moves=[{"game_id": game_id, **RESIGN}], finished_after=cursor)
    assert (news["turns"], [hand["game_id"] for hand in news["finished"]]) == ([], [game_id])
    assert [hand["game_id"] for hand in play_token(ala).turns()["turns"]] == [urgent]


def test_an_owners_play_token_reaches_none_of_its_players(server):
    site = server.register()
    kasia, token = site.manage("Kasia"), play_token(site)
    game_id = kasia.create(first_seat=0)
    for player_id in (kasia.id, site.id):
        Caller(server.url, token.token, act_as=player_id).get(f"/v1/games/{game_id}/hands/me", 403)
    token.post("/v1/turns", {"managed": True}, 403)
    token.get(f"/v1/games/{game_id}/hands/0", 403)
    token.get(f"/v1/players/{kasia.id}", 403)
    assert token.turns()["turns"] == []


def test_any_play_token_leaves_a_table_and_only_a_lobby_token_arranges_one(server):
    ala, olek = server.register(), server.register()
    game_id = ala.create(seats=["me", "bot:greedy", f"player:{olek.id}", "open"], join_code="moo")
    plain, lobby = play_token(ala), play_token(ala, scope="lobby")
    assert ("join_code" in plain.game(game_id), lobby.game(game_id)["join_code"]) == (False, "moo")
    for seat in (1, 2):
        plain.delete(f"/v1/games/{game_id}/seats/{seat}", 403)
        lobby.delete(f"/v1/games/{game_id}/seats/{seat}")
    lobby.join(game_id, bot="random")
    (guest := play_token(olek, game_id=game_id)).join(game_id, join_code="moo")
    guest.delete(f"/v1/games/{game_id}/seats/me")
    assert [seat["name"] is None for seat in ala.game(game_id)["seats"]] == [False, False, True, True]
    lobby.delete(f"/v1/games/{game_id}")
    ala.post("/v1/players/me/play-tokens", {"scope": "lobby", "game_id": game_id}, 422)


def test_an_owners_lobby_token_can_only_challenge_its_players(server):
    site = server.register()
    kasia, token = site.manage("Kasia"), play_token(site, scope="lobby")
    game_id = token.create(seats=["me", f"player:{kasia.id}"])
    assert token.game(game_id)["seats"][1]["kept_for"] == kasia.id
    token.post(f"/v1/games/{game_id}/decline", expect=403)
    assert "play_token" not in token.get(f"/v1/players/{kasia.id}")
    assert play_token(site, kasia, scope="lobby").post(f"/v1/games/{game_id}/decline", expect=200)


@pytest.mark.second_stage
def test_one_of_a_sites_users_cannot_use_up_the_sites_games(redis_server):
    limits = {"MOOKAO_RATE_LIMITS": "on", "MOOKAO_GAMES_PER_HOUR": str(SEATS_PER_HOUR + 1)}
    with Server(redis_server.url, **limits) as server:
        site, new = server.register(), {"ruleset": "mookao", "seats": ["me", "open"]}
        pest = site.manage("Pest")
        token = play_token(site, pest, scope="lobby")
        for _ in range(SEATS_PER_HOUR):
            token.post("/v1/games", new)
        assert play_token(site, pest, scope="lobby").post("/v1/games", new, 429)["code"] == "rate_limited"
        token.post("/v1/matchmaking", {"pool_id": "makao"}, 429)
        play_token(site, site.manage("Kasia"), scope="lobby").post("/v1/games", new)


def test_it_lasts_an_hour_and_only_its_hash_is_stored(server, redis_server):
    ala, path = server.register(), "/v1/players/me/play-tokens"
    made, again = (ala.post(path, headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert again == made | {"token": None}
    profile = Caller(server.url, made["token"]).get("/v1/players/me")
    assert profile == ala.get("/v1/players/me") | {
        "play_token": {"scope": "play", "expires_at": made["expires_at"], "game_id": None}
    }
    lasts = datetime.fromisoformat(made["expires_at"]) - datetime.fromisoformat(profile["created_at"])
    assert 3600 <= lasts.total_seconds() < 3600 + TIMEOUT
    redis = redis_server.client
    [key] = redis.keys(f"*{ala.id}*play-token*")
    assert 0 < redis.ttl(key) <= 3600
    assert made["token"].split(".")[2].encode() not in key + redis.get(key)


def test_who_may_make_one_and_of_what(server):
    ala, path = server.register(), "/v1/players/me/play-tokens"
    kasia = ala.manage("Kasia")
    assert play_token(kasia).get("/v1/players/me")["id"] == kasia.id
    kasia.post(f"/v1/players/{ala.id}/play-tokens", {}, 403)
    server.operator.post(f"/v1/players/{ala.id}/play-tokens", {}, 403)
    for seconds in (0, 86_401, 1.5, "60"):
        assert "seconds" in ala.post(path, {"seconds": seconds}, 422)["detail"]
    ala.post(path, {"game_id": "g0_none"}, 404)
    good = ala.post(path)["token"]
    for wrong in ("play.", "play..", f"play.{ala.id}", good[:-1], good.replace(ala.id, kasia.id), good[5:]):
        Caller(server.url, wrong).get("/v1/players/me", 401)


def test_a_ban_of_the_owner_holds_it_and_erasing_the_player_ends_it(server):
    site = server.register()
    kasia = site.manage("Kasia")
    token = play_token(site, kasia)
    server.operator.patch(f"/v1/players/{site.id}", {"banned": True})
    assert token.get("/v1/players/me", 403)["code"] == "banned"
    server.operator.patch(f"/v1/players/{site.id}", {"banned": False})
    token.get("/v1/players/me")
    site.delete(f"/v1/players/{kasia.id}")
    token.get("/v1/players/me", 401)


@pytest.mark.parametrize("end", ["its time", "a replacement"])
def test_its_streams_and_long_polls_end_with_it(server, end):
    ala = server.register()
    game_id = ala.create(seats=["me", "open"])
    token = play_token(ala, seconds=3 if end == "its time" else 600)
    # The player's own stream must not outlive its token either.
    streams = [token.stream(game_id), *[ala.at(ala.url).stream(game_id)] * (end != "its time")]
    assert [next(stream)["type"] for stream in streams] == ["joined"] * len(streams)
    asking = [
        ("GET", f"/v1/games/{game_id}/hands/me?wait=25"),
        ("GET", f"/v1/games/{game_id}/events?after=1&wait=25"),
        ("POST", "/v1/turns", {"wait": 25}),
    ]
    with ThreadPoolExecutor() as pool:
        polls = [pool.submit(token.at(token.url).request, *request) for request in asking]
        if end == "a replacement":
            eventually(lambda: server.metric("mookao_waiters") >= 5, "all to wait")
            ala.post("/v1/players/me/token", expect=200)
        assert [poll.result().status_code for poll in polls] == [401] * 3
    assert [list(stream) for stream in streams] == [[]] * len(streams)
    assert "play token has run out" in token.get("/v1/players/me", 401)["detail"]
