from tests.support.server import Caller


def test_a_token_is_shown_once_and_stored_hashed(server, redis_server):
    made = server.anybody.post("/v1/players", {"name": "  Żaneta  ", "kind": "bot"})
    profile = Caller(server.url, made["token"]).get("/v1/players/me")
    assert (profile["name"], profile["kind"], "token" in profile) == ("Żaneta", "bot", False)
    assert profile == server.anybody.get(f"/v1/players/{made['id']}")
    [key] = redis_server.client.keys(f"*{made['id']}*")
    assert made["token"].partition(".")[2].encode() not in redis_server.client.get(key)


def test_a_wrong_token_is_refused_even_where_none_is_needed(any_server, ala):
    for token in ("nonsense", ala.token + "x", ala.id, f"{ala.id}.", "operator.x", "{p0}:*"):
        answer = Caller(any_server.url, token).request("GET", "/v1/bots", expect=401)
        assert answer.headers["WWW-Authenticate"] == "Bearer"


def test_a_new_token_ends_the_old_one(any_server, ala, olek):
    olek.post(f"/v1/players/{ala.id}/token", expect=403)
    for replacer in (ala, any_server.operator):
        old, token = ala, replacer.post(f"/v1/players/{ala.id}/token", expect=200)["token"]
        old.get("/v1/players/me", expect=401)
        ala = Caller(any_server.url, token, ala.id)
        assert ala.get("/v1/players/me")["id"] == ala.id


def test_an_owner_acts_only_as_its_own_players(any_server, ala, olek):
    kasia = ala.manage("Kasia")
    assert (kasia.get("/v1/players/me")["name"], kasia.get("/v1/players/me")["owner_id"]) == ("Kasia", ala.id)
    game_id = kasia.create(first_seat=0)
    ala.hand(game_id, 0, expect=403)
    for token, target in (
        (olek.token, kasia.id),
        (ala.token, olek.id),
        (any_server.operator.token, kasia.id),
    ):
        Caller(any_server.url, token, act_as=target).hand(game_id, 0, expect=403)
    kasia.post("/v1/players", {"name": "Grandchild", "managed": True}, 403)
    any_server.anybody.post("/v1/players", {"name": "Orphan", "managed": True}, 401)
    assert [player["id"] for player in ala.get("/v1/players")["items"]] == [kasia.id]


def test_renaming_shows_everywhere_and_changes_no_digest(ala, olek, anybody, duel):
    game_id = duel(hands=("5H", "5D"))
    ala.move(ala.hand(game_id))
    digest = anybody.game(game_id)["digest"]
    olek.patch(f"/v1/players/{ala.id}", {"name": "Stolen"}, 403)
    ala.patch("/v1/players/me", {"name": "Alicja"})
    record = anybody.get(f"/v1/games/{game_id}/record")
    assert (record["seats"][0]["name"], record["events"][0]["name"], record["digest"]) == (
        "Alicja",
        "Alicja",
        digest,
    )


def test_erasing_waits_for_games_and_managed_players_then_leaves_no_name(ala, olek, anybody, duel):
    game_id, kasia = duel(hands=("5H", "5D")), ala.manage("Kasia")
    refusal = ala.delete("/v1/players/me", expect=409)
    assert f"live games (1): {game_id}; managed players (1): {kasia.id}" in refusal["detail"]
    ala.move(ala.hand(game_id))
    olek.delete(f"/v1/players/{kasia.id}", expect=403)
    ala.delete(f"/v1/players/{kasia.id}")
    ala.delete("/v1/players/me")
    ala.get("/v1/players/me", expect=401)
    anybody.get(f"/v1/players/{ala.id}", expect=404)
    assert [seat["name"] for seat in anybody.game(game_id)["seats"]] == [None, "Olek"]
    assert "Ala" not in str([anybody.events(game_id), anybody.get(f"/v1/games/{game_id}/record")])


def test_the_operator_bans_a_player_and_its_managed_players_with_it(any_server, ala):
    kasia = Caller(any_server.url, ala.post("/v1/players", {"name": "Kasia", "managed": True})["token"])
    ala.patch("/v1/players/me", {"banned": False}, 403)
    any_server.operator.patch(f"/v1/players/{ala.id}", {"banned": True})
    assert [caller.get("/v1/players/me", expect=403)["code"] for caller in (ala, kasia)] == ["banned"] * 2
    any_server.operator.patch(f"/v1/players/{ala.id}", {"banned": False})
    assert kasia.get("/v1/players/me")["banned"] is False
