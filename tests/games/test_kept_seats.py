"""Seats that name a player."""


def test_a_managed_player_sits_at_once_and_anybody_elses_seat_is_kept(any_server, ala, olek):
    own, stranger = ala.manage("Własny"), any_server.register()
    game_id = ala.create(seats=[f"player:{olek.id}", f"player:{own.id}", "open"], join_code="moo")
    seats = ala.game(game_id)["seats"]
    assert [(seat["name"], seat["kept_for"]) for seat in seats] == [
        (None, olek.id),
        ("Własny", None),
        (None, None),
    ]
    assert olek.get("/v1/games", mine="true")["items"] == []
    assert stranger.join(game_id, join_code="moo")["seat"] == 2
    assert (
        ala.join(game_id, 403, join_code="moo")["code"]
        == ala.join(game_id, 403, bot="greedy")["code"]
        == "seat_kept"
    )
    stranger.delete(f"/v1/games/{game_id}/seats/me")
    assert olek.join(game_id)["seat"] == 0
    olek.delete(f"/v1/games/{game_id}/seats/me")
    assert stranger.join(game_id, join_code="moo")["seat"] == 2
    assert olek.join(game_id)["status"] == "playing"
    assert own.hand(game_id)["seat"] == 1


def test_a_challenge_is_listed_for_just_as_long_as_its_seat_waits(any_server, ala, olek):
    def challenges(player):
        return [game["id"] for game in player.get("/v1/games", challenges="true")["items"]]

    game_id = ala.create(seats=["me", f"player:{olek.id}", "open"])
    assert (challenges(olek), challenges(ala)) == ([game_id], [])
    olek.join(game_id)
    assert challenges(olek) == []
    olek.delete(f"/v1/games/{game_id}/seats/me")
    assert challenges(olek) == [game_id]
    ala.delete(f"/v1/games/{game_id}")
    assert challenges(olek) == []
    any_server.anybody.get("/v1/games", 401, challenges="true")
    olek.get("/v1/games", 422, challenges="true", mine="true", managed="true")


def test_one_request_starts_a_game_between_two_of_a_sites_users(ala):
    users = ala.manage("Kasia"), ala.manage("Tomek")
    game_id = ala.create(seats=[f"player:{user.id}" for user in users])
    assert [(user.hand(game_id)["status"], user.hand(game_id)["seat"]) for user in users] == [
        ("playing", 0),
        ("playing", 1),
    ]
    ala.get(f"/v1/games/{game_id}/hands/me", 403)


def test_a_seat_for_nobody_is_refused(server):
    refusal = server.register().post("/v1/games", {"ruleset": "makao", "seats": ["me", "player:u_x"]}, 422)
    assert "no player" in refusal["detail"]


def test_in_a_rematch_nobody_takes_anothers_seat_and_one_whose_seat_was_released_takes_a_free_one(server):
    ala, olek, iga, stranger = (server.register() for _ in range(4))
    old = ala.create(seats=["me", "open", "open"])
    for player in (olek, iga):
        player.join(old)
    for player in (olek, iga):
        player.post(f"/v1/games/{old}/moves", {"move": {"type": "resign"}})
    new = ala.post(f"/v1/games/{old}/rematch")["game_id"]
    assert [game["id"] for game in olek.get("/v1/games", challenges="true")["items"]] == [new]
    assert stranger.join(new, 403)["code"] == "seat_kept"
    assert iga.join(new)["seat"] == 2
    iga.delete(f"/v1/games/{new}/seats/me")
    for seat in (1, 2):
        ala.delete(f"/v1/games/{new}/seats/{seat}")
    assert (iga.join(new)["seat"], olek.post(f"/v1/games/{old}/rematch")["seat"]) == (1, 2)
