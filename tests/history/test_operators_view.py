"""Finding a troll, seeing what it did, and clearing that away."""

import json
import secrets

from mookao.lab.verify import verify
from tests.support.history import ended_game, exported, history_ids, into_history
from tests.support.tournaments import Event


def ids(caller, path, **query):
    return [item["id"] for item in caller.get(path, **query)["items"]]


def test_players_are_found_by_any_part_of_their_name(site, ala):
    mark = secrets.token_hex(4)
    found = sorted([site.register(f"Łukasz Żółć {mark}").id, ala.manage(f"łukasz żółć {mark} II").id])
    assert ids(site.operator, "/v1/players", name=f"ŻÓŁĆ {mark}") == found
    first = site.operator.get("/v1/players", name=mark, limit=1)
    assert ids(site.operator, "/v1/players", name=mark, cursor=first["next_cursor"]) == found[1:]
    assert ids(site.operator, "/v1/players", name=f"*{mark}") == []
    ala.get("/v1/players", 403, name=mark)


def test_the_operator_sees_anyones_games_and_tournaments(site, ala, olek):
    [ended] = into_history(site, ended_game(site, [ala, olek]))
    live, event = ala.create(seats=["me", "open"]), Event(site, ala)
    assert set(ids(site.operator, "/v1/games", player_id=ala.id)) == {live, ended}
    assert history_ids(site.operator, player_id=ala.id) == [ended]
    assert ended in ids(site.operator, "/v1/history")
    assert ids(site.operator, "/v1/tournaments", player_id=ala.id) == [event.id]
    for path in ("/v1/games", "/v1/tournaments"):
        olek.get(path, 403, player_id=ala.id)


def test_an_owner_lists_its_users_live_games_until_they_leave(site, ala, olek):
    kasia, game_id = ala.manage("Kasia"), olek.create(seats=["me", "open", "open"])
    seat = kasia.join(game_id)["seat"]
    assert ids(ala, "/v1/games", managed=True) == [game_id]
    kasia.delete(f"/v1/games/{game_id}/seats/{seat}")
    assert ids(ala, "/v1/games", managed=True) == []


def test_a_game_is_unlisted_for_good_wherever_it_is_kept(site, ala, olek):
    in_redis = ended_game(site, [ala, olek], listed=True)
    site.backend.games.add([in_redis])
    [in_history] = into_history(site, ended_game(site, [ala, olek], listed=True))
    for game_id in (ala.create(seats=["me", "open"], listed=True), in_redis.game.id, in_history):
        path, before = f"/v1/games/{game_id}", ala.game(game_id)
        olek.patch(path, {"listed": False}, 403)
        assert game_id in ids(olek, "/v1/games")
        assert site.operator.patch(path, {"listed": False}) == before | {"listed": False}
        ala.patch(path, {"listed": True}, 422)
        assert game_id not in ids(olek, "/v1/games")
        assert game_id in ids(ala, "/v1/games", mine=True)


def test_a_cancelled_tournaments_name_can_be_taken_off_the_list(any_server):
    event, anybody = Event(any_server, bots=2, name="Obraźliwa nazwa", listed=True), any_server.anybody
    any_server.operator.delete(event.path)
    event.wait_for("cancelled")
    assert event.id in ids(anybody, "/v1/tournaments")
    any_server.register().patch(event.path, {"listed": False}, 403)
    assert any_server.operator.patch(event.path, {"listed": False})["listed"] is False
    event.organiser.patch(event.path, {"listed": True}, 422)
    assert event.id not in ids(anybody, "/v1/tournaments")
    assert ids(event.organiser, "/v1/tournaments", mine=True) == [event.id]


def test_a_refused_erasure_names_what_is_in_its_way(site, ala):
    game_id, event, kasia = ala.create(seats=["me", "open"]), Event(site, ala), ala.manage("Kasia")
    refusal = site.operator.delete(f"/v1/players/{ala.id}", 409)
    assert refusal["in_the_way"] == {
        "games": [game_id],
        "tournaments": [event.id],
        "managed_players": [kasia.id],
    }
    assert all(one in refusal["detail"] for one in (game_id, event.id, kasia.id))


def test_an_organiser_learns_no_private_game_from_a_refused_erasure(site, ala):
    [pupil] = Event(site, ala).invite("Kasia")
    private = pupil.create(seats=["me", "open"])
    assert private not in json.dumps(ala.delete(f"/v1/players/{pupil.id}", 409))


def test_an_erased_name_is_gone_from_history_and_the_digest_stays(site, olek):
    leaver = site.register("Grzegorz Brzęczyszczykiewicz")
    game_id = leaver.create(seats=["me", "open"])
    olek.join(game_id)
    olek.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    site.backend.games.move_to_history([game_id])
    [before] = exported(olek)
    assert "Grzegorz" in json.dumps(before)
    leaver.delete("/v1/players/me")
    [after] = exported(olek)
    assert "Grzegorz" not in json.dumps([after, olek.get("/v1/history"), olek.events(game_id)])
    assert verify(json.dumps(after).encode()).digest == before["digest"]
    stored = site.backend.history.games
    logs = stored.read_logs("events", [(game_id, 1, len(after["events"]))])
    assert "Grzegorz" not in repr([stored.load([game_id]), logs])
