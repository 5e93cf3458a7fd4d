"""Seats say who sits in them, and whether that player is online."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.live import Live
from tests.support.processes import eventually
from tests.support.server import Caller, Server


def online(seats):
    return [seat["online"] for seat in seats]


def until_pushed(connection, wanted):
    while online(connection.next("events")["state"]["seats"]) != wanted:
        pass


def test_a_follower_is_told_when_a_player_comes_and_goes(any_server, ala, olek):
    game_id = ala.create(seats=["me", "open", "bot:greedy", "open"])
    seats = ala.game(game_id)["seats"]
    assert [seat["kind"] for seat in seats] == ["human", None, "bot", None]
    assert online(seats) == [False, False, True, False]
    with Live(ala) as alas:
        alas.follow(f"game:{game_id}", state=True)
        assert alas.next("events")["state"]["seats"] == ala.game(game_id)["seats"]
        olek.join(game_id)
        with Live(olek):
            until_pushed(alas, [True, True, True, False])
            with Live(olek):  # a second tab
                pass
            assert online(any_server.anybody.game(game_id)["seats"])[1]
        until_pushed(alas, [True, False, True, False])
        ala.delete(f"/v1/games/{game_id}")
        assert not any("online" in seat for seat in ala.game(game_id)["seats"])


def test_an_owner_who_asks_for_turns_makes_its_bots_online_and_not_its_people(server):
    site = server.register()
    bot = site.post("/v1/players", {"name": "Gosia", "kind": "bot", "managed": True})
    game_id = site.create(seats=[f"player:{bot['id']}", f"player:{site.manage('Kasia').id}"])
    with Live(site, managed=True) as sites:
        assert online(site.game(game_id)["seats"]) == [False, False]
        sites.follow("turns")
        seats = site.game(game_id)["seats"]
        assert [(seat["kind"], seat["online"]) for seat in seats] == [("bot", True), ("human", False)]


@pytest.mark.second_stage
def test_other_processes_count_until_they_die_and_a_lost_set_is_written_again(redis_server):
    with Server(redis_server.url) as first, first.another_web() as second:
        ala, olek = first.register(), first.register()
        olek.join(game_id := ala.create(seats=["me", "open"], first_seat=0))
        with Live(first.anybody) as spectator, Live(olek.at(second.url)), ThreadPoolExecutor() as pool:
            spectator.follow(f"game:{game_id}", state=True)
            until_pushed(spectator, [False, True])
            with Live(olek):
                pass
            pool.submit(ala.at(first.url).events, game_id, after=99, wait=1)
            until_pushed(spectator, [True, True])
            redis_server.client.delete(*redis_server.client.keys(f"{first.prefix}:online:*"))
            eventually(lambda: online(Caller(second.url).game(game_id)["seats"]) == [True, True])
            second.kill()
            eventually(lambda: not any(online(ala.game(game_id)["seats"])), "both to go")
            until_pushed(spectator, [False, False])
