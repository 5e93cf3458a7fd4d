"""The hub pushes what was stored, and reads only when it must."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.store.keys import Audience
from tests.support.live import Live
from tests.support.processes import TIMEOUT, RedisServer, eventually
from tests.support.server import Server


@pytest.fixture(scope="module")
def own_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("hub")) as running:
        yield running


@pytest.fixture(scope="module")
def web(own_redis):
    with Server(own_redis.url, role="web") as running:
        yield running


def a_game(web):
    ala = web.register()
    setup = {"hands": [["5H", "6H", "7H"], ["5D", "6D", "7D"]], "top": "9H"}
    hand = ala.hand(ala.create(seats=["me", "me"], setup=setup))
    return ala, hand["game_id"], hand


def test_a_move_costs_redis_no_more_reads_when_many_follow_it_in_two_processes(own_redis, web, live):
    def reads():
        stats = own_redis.client.info("commandstats")
        return [stats.get(f"cmdstat_{name}", {}).get("calls") for name in ("mget", "lrange")]

    ala, game_id, hand = a_game(web)
    with web.another_web() as other:
        callers = [caller.at(url) for caller in (ala, web.anybody) for url in (web.url, other.url)] * 3
        followers = [live(caller) for caller in callers]
        for connection in followers:
            connection.follow(f"game:{game_id}", after=hand["version"], state=True)
        stream = ala.at(other.url).stream(game_id, params={"after": hand["version"] - 1})
        next(stream)
        before = reads()
        version = ala.move(hand, {"type": "draw"})["hand"]["version"]
        pushed = [connection.events(game_id, version) for connection in followers]
        streamed = [next(stream) for _ in range(version - hand["version"])]
        assert reads() == before
    assert pushed == [caller.at(web.url).events(game_id, after=hand["version"]) for caller in callers]
    assert (streamed, "cards" in pushed[0][0], "cards" in pushed[2][0]) == (pushed[0], True, False)


def test_a_move_that_a_full_redis_refuses_is_told_to_nobody(own_redis, web, live):
    ala, game_id, hand = a_game(web)
    connection = live(ala)
    connection.follow(f"game:{game_id}", after=hand["version"])
    own_redis.client.config_set("maxmemory", 1)
    try:
        assert ala.move(hand, {"type": "draw"}, 503)["code"] == "storage_full"
    finally:
        own_redis.client.config_set("maxmemory", 0)
    version = ala.move(hand, {"type": "play", "cards": ["5H"]})["hand"]["version"]
    assert connection.events(game_id, version) == ala.events(game_id, after=hand["version"])


def test_what_was_missed_with_a_lost_subscription_is_read(own_redis, web, live):
    ala, game_id, _ = a_game(web)
    connection = live(ala)
    for topic in (f"game:{game_id}", "turns", "me"):
        connection.follow(topic)
    connection.turn()
    os.killpg(web.popen.pid, signal.SIGSTOP)
    own_redis.client.client_kill_filter(_type="pubsub")
    web.backend.games.change_many([game_id], lambda draft: draft.time_out())
    os.killpg(web.popen.pid, signal.SIGCONT)
    assert connection.turn()["seat"] == 1
    events = ala.events(game_id)
    assert connection.events(game_id, len(events)) == events
    assert connection.next("following")["topic"] == "me"


def test_a_gap_in_what_is_pushed_is_filled_by_reading(own_redis, web, live, monkeypatch):
    ala, game_id, _ = a_game(web)
    connection = live(ala)
    connection.follow(f"game:{game_id}")
    monkeypatch.setattr("mookao.store.redis.commit.Commit.publish_with_time", lambda *_: None)
    web.backend.games.change_many([game_id], lambda draft: draft.time_out())
    version = ala.move(ala.hand(game_id))["hand"]["version"]
    assert connection.events(game_id, version) == ala.events(game_id)


@pytest.mark.second_stage
def test_a_connection_outlasts_a_restart_of_redis(own_redis, web):
    ala, game_id, hand = a_game(web)
    with Live(ala) as connection:
        connection.follow("turns")
        connection.turn()
        own_redis.client.save()
        own_redis.kill()
        move = {"game_id": game_id, "turn_token": hand["turn_token"], "move": hand["legal_moves"][0]}
        connection.send("moves", id=1, moves=[move])
        own_redis.start()
        answer = connection.receive()
        if answer["type"] == "problem":
            assert (answer["id"], answer["status"], answer["retry_after"]) == (1, 503, 1)
            eventually(lambda: ala.request("GET", "/readyz").ok)
            assert connection.move(hand)["status"] == 201
        assert connection.turn()["seat"] == 1


def test_a_copy_in_another_database_of_one_redis_hears_nothing_of_the_original(own_redis, web, live):
    ala, game_id, hand = a_game(web)
    for key in list(own_redis.client.scan_iter()):
        own_redis.client.copy(key, key, destination_db=1, replace=True)
    with Server(role="web", **web.settings | {"MOOKAO_REDIS_URL": f"{own_redis.url}/1"}) as copy:
        connection = live(ala.at(copy.url))
        connection.follow(f"game:{game_id}", after=hand["version"])
        ala.move(hand, {"type": "draw"})
        connection.move(hand, {"type": "play", "cards": ["5H"]})
        assert connection.next("events")["events"][0]["type"] == "played"


def test_a_turn_whose_news_is_overtaken_is_not_offered_once_it_is_taken(own_redis, web, live):
    """A cluster passes messages between its nodes, so one can come after a later read."""
    ala, olek = web.register(), web.register()
    channel, tap = web.backend.db.keys.channel(Audience.WEB, ala.id), own_redis.client.pubsub()
    game_id = ala.create(seats=["me", "open"], first_seat=0, seed="late")
    tap.subscribe(channel)
    tap.get_message(timeout=TIMEOUT)
    olek.join(game_id)
    late = tap.get_message(timeout=TIMEOUT)["data"]
    tap.close()
    while (hand := ala.hand(game_id))["turn_token"]:
        ala.move(hand)
    connection = live(ala)
    connection.follow("turns")
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(ala.at(web.url).turns, wait=0.5)
        while not answer.done():
            own_redis.client.publish(channel, late)
            time.sleep(0.02)
    assert (answer.result()["turns"], connection.rest()) == ([], [])
