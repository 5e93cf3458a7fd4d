"""Each notice reaches those whom it concerns, on a live connection and by webhook, and nobody else."""

import json
import re

import pytest

from mookao.service.notices import EVENTS
from tests.support.clubs import Club
from tests.support.ladders import Host, hand_in, playing
from tests.support.manual import page
from tests.support.processes import eventually
from tests.support.receiver import Receiver
from tests.support.server import Caller, Server
from tests.support.tournaments import Event


@pytest.fixture
def following(live):
    def follow(caller, *topics, **hello):
        connection = live(caller, **hello)
        for topic in topics:
            connection.follow(topic)
        return connection

    return follow


def told(connection, last, **of):
    """The events of the notices so far that have these fields, once the `last` of them has come."""

    def so_far():
        notices = (one for one in connection.seen if one["type"] == "notice")
        return [one["event"] for one in notices if of.items() <= one["data"].items()]

    while last not in so_far():
        connection.next("notice")
    return so_far()


def test_the_openapi_document_has_the_whole_catalogue():
    listed = json.loads(page("openapi/openapi.json"))["paths"]["/v1/live"]["get"]["description"]
    assert set(re.findall(r"`(\w+\.\w+)`", listed)) == set(EVENTS)


def test_the_lobby_hears_of_a_listed_game_and_of_no_other(ala, olek, anybody, following):
    lobby = following(anybody, "lobby")
    unlisted, game_id = (ala.create(seats=["me", "open", "open"], listed=listed) for listed in (False, True))
    for each in (unlisted, game_id):
        olek.join(each)
        olek.delete(f"/v1/games/{each}/seats/me")
        olek.join(each)
        ala.join(each, bot="greedy")
        ala.delete(f"/v1/games/{each}", 403)
        for player in (ala, olek):
            player.post(f"/v1/games/{each}/moves", {"move": {"type": "resign"}})
    told(lobby, "game.finished", game_id=game_id)
    ala.patch(f"/v1/games/{game_id}", {"listed": False})
    assert told(lobby, "game.unlisted", game_id=game_id) == [
        *("game.created", "seat.taken", "seat.left", "seat.taken", "seat.taken"),
        *("game.started", "game.finished", "game.unlisted"),
    ]
    assert unlisted not in str(lobby.seen)
    taken = next(one["data"] for one in lobby.seen if one.get("event") == "seat.taken")
    assert (taken["seat"], taken["player_id"], taken["seats"][1]["name"]) == (1, olek.id, "Olek")


def test_a_challenge_reaches_its_player_and_that_players_owner_once(any_server, ala, olek, following):
    kasia = olek.manage("Kasia")
    her, owner, alone = following(kasia, "me"), following(olek, "me", managed=True), following(olek, "me")
    game_id = ala.create(seats=["me", f"player:{kasia.id}"])
    ala.delete(f"/v1/games/{game_id}")
    both = olek.create(seats=["me", f"player:{kasia.id}"], first_seat=1)
    for connection in (her, owner):
        assert told(connection, "challenge.withdrawn", game_id=game_id) == [
            "challenge.created",
            "challenge.withdrawn",
        ]
        assert told(connection, "turn.started", game_id=both) == [
            "game.created",
            "game.started",
            "turn.started",
        ]
    challenge = next(one["data"] for one in her.seen if one.get("event") == "challenge.created")
    assert challenge["seats"][0]["name"] == "Ala"
    assert told(alone, "game.started") == ["game.created", "game.started"]
    assert [
        one for connection in (owner, alone) for one in connection.rest() if one["type"] != "notice"
    ] == []
    assert len(owner.seen) - len(alone.seen) == 3


def test_a_rated_game_tells_of_the_rating_and_then_of_a_rematch(server, following):
    club = Club(server)
    ala, olek = club.add("Ala"), club.add("Olek")
    her = following(ala, "me")
    game_id = club.duel(ala, olek)
    where = {"ruleset": "makao", "club_id": club.id, "pool_id": f"makao-{club.id}"}
    assert her.notice("rating.changed") == {"player_id": ala.id} | where
    assert len(ala.get(f"/v1/games/{game_id}/ratings")["items"]) == 2
    next_game_id = olek.post(f"/v1/games/{game_id}/rematch")["game_id"]
    assert her.notice("rematch.offered") == {"game_id": game_id, "next_game_id": next_game_id}


def test_a_play_token_hears_only_of_its_own_game(server, following):
    ala = server.register()
    own, other = (ala.create(seats=["me", "open"]) for _ in range(2))
    token = Caller(ala.url, ala.post("/v1/players/me/play-tokens", {"game_id": own})["token"])
    connection, her = following(token, "me", "turns"), following(ala, "me")
    Event(server, ala)
    her.notice("tournament.created")
    for game_id in (other, own):
        ala.join(game_id, bot="greedy")
    assert told(connection, "turn.started")[:2] == ["seat.taken", "game.started"]
    assert (connection.turn()["game_id"], other in str(connection.seen)) == (own, False)


def test_a_tournament_is_told_from_its_making_to_its_end(any_server, ala, olek, anybody, following):
    lobby, her = following(anybody, "lobby"), following(ala, "me")
    unlisted = Event(any_server, bots=2)
    event = Event(any_server, entry="open", listed=True, games_per_table=2)
    page_of_it = following(anybody, f"tournament:{event.id}")
    for player in (ala, olek):
        player.post(f"{event.path}/entrants", {})
    assert page_of_it.notice("tournament.changed")["status"] == "registering"
    unlisted.run()
    event.do("start")
    event.play([ala, olek])
    heard = told(page_of_it, "tournament.finished")
    assert {"tournament.started", "round.started"} < set(heard)
    assert "standings.changed" in heard[heard.index("round.started") :]
    assert (heard.count("game.finished"), "turn.started" in heard) == (2, False)
    assert page_of_it.seen[-1]["data"]["digest"] == event.now()["digest"]
    assert told(her, "tournament.finished", name="Cup")[-3:] == [
        *("tournament.started", "round.started", "tournament.finished")
    ]
    event.organiser.patch(event.path, {"listed": False})
    in_lobby = told(lobby, "tournament.unlisted", tournament_id=event.id)
    assert [name for name in in_lobby if name != "tournament.changed"] == [
        f"tournament.{what}" for what in ("created", "started", "finished", "unlisted")
    ]
    assert unlisted.id not in str(lobby.seen)


def test_a_submission_is_told_only_to_its_author_and_the_admins(server, following):
    club = Club(server)
    ala, olek, host = club.add("Ala"), club.add("Olek"), Host(club)
    readers = [following(who, f"club:{club.id}") for who in (ala, club.admin, server.operator)]
    her, classmate = following(ala, "me"), following(olek, f"club:{club.id}", "me")
    host.report(submission := hand_in(club, ala, "def play(hand): ..."), passed=False)
    ala.delete(f"{club.path}/submissions/{submission['id']}")
    for connection in (*readers, her):
        assert told(connection, "submission.deleted", submission_id=submission["id"]) == [
            f"submission.{what}" for what in ("created", "checked", "deleted")
        ]
    assert her.seen[3]["data"]["status"] == "failed"
    told(classmate, "tournament.created", tournament_id=club.event().id)
    assert "submission" not in str(classmate.seen)


def test_a_club_hears_of_its_host_when_that_comes_online(server, following):
    host = Host(club := Club(server))
    connection = following(club.admin, f"club:{club.id}")
    told(connection, "tournament.created", tournament_id=club.event().id)
    connection.rest()
    host.check_in()
    assert connection.notice("club.changed") == {"club_id": club.id}


def test_a_ladder_tells_of_its_standings_and_not_of_each_game(new_ladder, following):
    ladder = new_ladder(house_bots=["greedy"])
    ala = ladder.club.add("Ala")
    connection = following(ala, f"ladder:{ladder.id}", f"club:{ladder.club.id}", "me")
    ladder.enter(ala)
    assert connection.notice("ladder.changed", topic=f"ladder:{ladder.id}")["club_id"] == ladder.club.id
    with playing(ala):
        while not ladder.standings()["Ala"]["games"]:
            connection.notice("standings.changed")
    assert "game_id" not in str(connection.seen)


@pytest.mark.second_stage
def test_a_webhook_gets_what_the_connection_does(redis_server, tmp_path, following):
    settings = {"database": f"sqlite:///{tmp_path}/history", "MOOKAO_WEBHOOKS_ALLOW_PRIVATE": "1"}
    with Server(redis_server.url, **settings) as server, Receiver() as receiver, Receiver() as classmates:
        site, olek = server.register("Site"), server.register("Olek")
        for owner, its in ((site, receiver), (olek, classmates)):
            owner.post("/v1/webhooks", {"url": its.url, "events": list(EVENTS)})
        connection, club, ala = following(site, "me", managed=True), Club(server), site.manage("Ala")
        club.join(ala), club.join(olek)
        olek.delete(f"/v1/games/{olek.create(seats=['me', f'player:{ala.id}'])}")
        game_id = olek.create(seats=["me", "open", "open"])
        ala.join(game_id)
        ala.delete(f"/v1/games/{game_id}/seats/me")
        olek.post(f"/v1/games/{club.duel(ala, olek)}/rematch")
        event = club.event(entry="open", bots=1)
        ala.post(f"{event.path}/entrants", {})
        event.do("start")
        event.play([ala])
        told(connection, "tournament.finished")
        Host(club).accept(ala)
        on_the_connection = set(told(connection, "submission.checked"))

        def delivered(to=receiver):
            return {one.type for one in to.received}

        only_by_webhook = {"club.changed", "standings.changed"}
        eventually(lambda: on_the_connection | only_by_webhook <= delivered(), "the deliveries")
        assert on_the_connection >= {
            "challenge.created",
            "seat.left",
            "rematch.offered",
            "submission.checked",
        }
        for notice in (one for one in connection.seen if one["type"] == "notice"):
            kept = notice["data"].keys() - {"seats"}  # a delivery has the seats as they are when it is sent
            wanted = {name: notice["data"][name] for name in kept}.items()
            eventually(
                lambda n=notice, w=wanted: any(
                    one.type == n["event"] and w <= one.data.items() for one in receiver.received
                ),
                notice["event"],
            )
        assert not {name for name in delivered(classmates) if name.startswith(("submission", "challenge"))}
        assert server.faults() == []


def test_an_owner_hears_both_that_a_rematch_is_offered_and_that_it_is_unlisted(server, following):
    ala = server.register()
    connection, game_id = following(ala, "me", managed=True), ala.create(listed=True)
    ala.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    next_game_id = ala.post(f"/v1/games/{game_id}/rematch")["game_id"]
    assert connection.notice("rematch.offered")["next_game_id"] == next_game_id
    ala.patch(f"/v1/games/{next_game_id}", {"listed": False})
    assert connection.notice("game.unlisted") == {"game_id": next_game_id}
