"""A player who entered by itself gets a new token from an organiser only if it has allowed that."""

from tests.support.clubs import Club
from tests.support.server import Caller
from tests.support.tournaments import Event


def replace_token(caller, player, expect):
    answer = caller.post(f"/v1/players/{player.id}/token", expect=expect)
    return Caller(player.url, answer.get("token"), player.id)


def test_an_organiser_may_while_it_is_allowed_and_until_the_end_and_can_do_no_more(server):
    event, ala = Event(server, entry="open"), server.register("Ala")
    entrants = f"{event.path}/entrants"
    ala.post(entrants, {})
    replace_token(event.organiser, ala, 403)
    ala.post(entrants, {"recoverable": True}, 200)
    assert event.organiser.get(entrants)["items"][0]["recoverable"] is True
    replace_token(Event(server).organiser, ala, 403)
    event.organiser.patch(f"/v1/players/{ala.id}", {"name": "Ola"}, 403)
    event.organiser.delete(f"/v1/players/{ala.id}", 403)

    old, ala = ala, replace_token(event.organiser, ala, 200)
    old.get("/v1/players/me", 401)
    ala.post(entrants, {"recoverable": False}, 200)
    replace_token(event.organiser, ala, 403)
    ala.post(entrants, {"recoverable": True}, 200)
    event.organiser.delete(event.path)
    replace_token(event.organiser, ala, 403)
    assert [one["type"] for one in event.archive()["entrants"][0]["interventions"]] == ["token_replaced"]


def test_nobody_allows_it_for_another_or_with_a_lesser_token(server):
    event, site = Event(server, entry="open"), server.register()
    entrants, allowed = f"{event.path}/entrants", {"recoverable": True}
    lobby = Caller(server.url, site.post("/v1/players/me/play-tokens", {"scope": "lobby"})["token"])
    for caller in (lobby, site.manage("Kasia")):
        caller.post(entrants, allowed, 403)
    event.add(422, player_id=site.id, **allowed)
    assert event.items("entrants") == []


def test_a_clubs_admins_may_while_it_is_a_member_of_their_clubs_alone(server):
    club, other, ala = Club(server), Club(server), server.register("Ala")
    member = ala.post(f"{club.path}/members", {"invite_code": club.invite_code, "recoverable": True})
    assert member["recoverable"] is True
    replace_token(club.add("Olek"), ala, 403)
    ala = replace_token(club.admin, ala, 200)
    other.join(ala)
    replace_token(club.admin, ala, 403)
    for left in (other, club):
        ala.delete(f"{left.path}/members/me")
    replace_token(club.admin, ala, 403)
    club.join(ala)
    replace_token(club.admin, ala, 403)
