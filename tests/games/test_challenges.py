"""Declining a challenge, releasing its seat, and the limits that keep challenges from being a flood."""

import pytest

from mookao.service.games.challenges import LIMITS
from tests.support.live import Live
from tests.support.server import Server

RESIGN = {"move": {"type": "resign"}}


def challenge(challenger, player, expect=201):
    return challenger.post("/v1/games", {"ruleset": "makao", "seats": ["me", f"player:{player.id}"]}, expect)


def challenges(player, **whose):
    return [game["id"] for game in player.get("/v1/games", challenges="true", **whose)["items"]]


def decline(player, game_id, expect=200):
    return player.post(f"/v1/games/{game_id}/decline", expect=expect)


def test_a_declined_challenge_is_aborted_and_everybody_in_it_is_told_why(any_server, ala, olek):
    ela = any_server.register()
    game_id = ala.create(seats=["me", f"player:{olek.id}", f"player:{ela.id}"])
    for other in (ala, any_server.register()):
        decline(other, game_id, 403)
    with Live(ala) as alas, Live(ela) as elas:
        alas.follow("me"), elas.follow("me")
        game = decline(olek, game_id)
        assert (game["status"], game["declined_by"]) == ("aborted", olek.id)
        assert alas.notice("challenge.declined")["player_id"] == olek.id
        assert elas.notice("challenge.withdrawn")["seat"] == 2
    assert decline(olek, game_id) == game == ala.game(game_id)
    assert decline(ela, game_id, 409)["code"] == olek.join(game_id, 409)["code"] == "game_not_waiting"
    assert challenges(olek) == challenges(ela) == []


def test_whoever_has_accepted_cannot_decline(server):
    ala, olek = server.register(), server.register()
    game_id = ala.create(seats=["me", f"player:{olek.id}", "open"])
    olek.join(game_id)
    assert decline(olek, game_id, 409)["code"] == "seat_taken"
    ala.join(game_id, bot="greedy")
    assert decline(olek, game_id, 409)["code"] == "game_not_waiting"
    assert ala.game(game_id)["status"] == "playing"


def test_an_owner_lists_and_declines_the_challenges_of_all_its_players(any_server, ala, olek):
    kasia, tomek = ala.manage("Kasia"), ala.manage("Tomek")
    both = olek.create(seats=["me", f"player:{kasia.id}", f"player:{tomek.id}"])
    toms, own = challenge(kasia, tomek)["id"], challenge(olek, ala)["id"]
    assert (set(challenges(ala, managed="true")), challenges(ala)) == ({both, toms}, [own])
    assert challenges(ala, player_id=kasia.id) == [both]
    olek.get("/v1/games", 403, challenges="true", player_id=kasia.id)
    kasia.join(both)
    assert decline(ala, toms)["declined_by"] == tomek.id
    assert challenges(ala, managed="true") == [both]
    tomek.join(both)
    assert challenges(ala, managed="true") == []


def test_its_creator_releases_a_kept_seat_to_anybody(any_server, ala, olek):
    kasia, ela = olek.manage("Kasia"), any_server.register()
    game_id = challenge(ala, kasia)["id"]
    for other in (kasia, ela):
        other.delete(f"/v1/games/{game_id}/seats/1", 403)
    with Live(kasia) as kasias:
        kasias.follow("me"), kasias.follow(f"game:{game_id}", state=True)
        assert kasias.next("events")["state"]["seats"][1]["kept_for"] == kasia.id
        ala.delete(f"/v1/games/{game_id}/seats/1")
        assert kasias.notice("seat.released") == {"game_id": game_id, "seat": 1, "player_id": kasia.id}
        assert kasias.state_when(lambda state: state["seats"][1]["kept_for"] is None)["status"] == "waiting"
    assert challenges(kasia) == challenges(olek, managed="true") == []
    decline(kasia, game_id, 403)
    assert ela.join(game_id)["status"] == "playing"


@pytest.fixture(scope="module")
def limited(redis_server):
    with Server(redis_server.url, MOOKAO_RATE_LIMITS="on") as running:
        yield running


@pytest.mark.second_stage
def test_a_challenger_who_is_never_accepted_is_stopped_whatever_it_tries(limited):
    pest, olek, friend = limited.register(), limited.register("Olek"), limited.register()
    for number in range(LIMITS["human"].unaccepted - 1):
        sender = pest.manage("Sock") if number % 2 else pest
        sender.delete(f"/v1/games/{challenge(sender, olek)['id']}")
    last = challenge(pest, olek)["id"]
    for sender in (pest, pest.manage("Sock")):
        refusal = challenge(sender, olek, 429)
        assert refusal["code"] == "too_many_challenges"
        assert "Olek" in refusal["detail"]
    challenge(pest, friend)
    assert [challenge(friend, olek)["id"], last] == challenges(olek)
    olek.join(last)
    challenge(pest, olek)


@pytest.mark.second_stage
def test_a_sites_users_do_not_use_up_each_others_challenges(limited):
    site = limited.register()
    kasia, pest, friend = map(site.manage, ("Kasia", "Pest", "Friend"))
    for _ in range(LIMITS["human"].unaccepted):
        decline(kasia, challenge(pest, kasia)["id"])
    challenge(pest, kasia, 429)
    challenge(friend, kasia)


@pytest.mark.second_stage
def test_offers_of_a_rematch_count_too_until_one_is_taken_up(limited):
    ala, olek, most = limited.register(), limited.register(), LIMITS["human"].unaccepted
    olek.join(game_id := ala.create(seats=["me", "open"]))
    for _ in range(most + 1):
        ala.post(f"/v1/games/{game_id}/moves", RESIGN)
        ala.post(f"/v1/games/{game_id}/rematch")
        game_id = olek.post(f"/v1/games/{game_id}/rematch")["game_id"]
    ala.post(f"/v1/games/{game_id}/moves", RESIGN)
    for _ in range(most):
        ala.delete(f"/v1/games/{ala.post(f'/v1/games/{game_id}/rematch')['game_id']}")
    assert ala.post(f"/v1/games/{game_id}/rematch", expect=429)["code"] == "too_many_challenges"


@pytest.mark.second_stage
def test_only_so_many_wait_for_a_person_and_far_more_for_a_bot(limited):
    olek, (each, most) = limited.register(), LIMITS["human"]
    for sender in [limited.register() for _ in range(most // each)]:
        last = [challenge(sender, olek)["id"] for _ in range(each)][-1]
    friend = limited.register()
    assert f"{most} challenges waiting" in challenge(friend, olek, 429)["detail"]
    decline(olek, last)
    challenge(friend, olek)
    bot_id = limited.anybody.post("/v1/players", {"name": "Gosia", "kind": "bot"})["id"]
    for _ in range(each + 1):
        friend.create(seats=["me", f"player:{bot_id}"])
