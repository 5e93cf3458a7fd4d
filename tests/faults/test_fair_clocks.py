"""A seat gets back the time in which it couldn't move, and a moment to reconnect: no less, and no more."""

import time

import pytest

from mookao.clock import now_ms
from mookao.rules.replay import check_record
from mookao.rules.times import read_time
from mookao.service.uptime import RECONNECT_MS, fair_deadline
from mookao.store import heartbeat
from mookao.store.redis.db import Db
from tests.support.processes import RedisCluster, RedisServer, eventually
from tests.support.server import Server

pytestmark = pytest.mark.second_stage

DAY = 86_400_000


@pytest.mark.parametrize(
    ("outages", "given_back"),
    [
        ([], 0),
        ([(50_000, 90_000)], 0),  # before the turn
        ([(50_000, 98_000)], 3000),  # but for its clients' reconnecting
        ([(50_000, 103_000)], 8000),
        ([(104_000, 107_000)], 8000),
        ([(109_999, 500_000)], 395_001),
        ([(110_000, 500_000)], 0),  # after its time was up
        ([(101_000, 102_000), (115_000, 116_000)], 12_000),  # the second is within the time given back
        ([(101_000, 102_000), (104_000, 105_000)], 9000),  # no moment counts twice
    ],
)
def test_a_turn_of_ten_seconds(outages, given_back):
    assert fair_deadline(100_000, 10_000, outages) == 110_000 + given_back


def test_a_daily_restart_costs_a_clock_of_a_week_seconds():
    restarts = [(day * DAY + 1000, day * DAY + 4000) for day in range(100)]
    assert fair_deadline(DAY // 2, 7 * DAY, restarts) == DAY // 2 + 7 * DAY + 7 * (3000 + RECONNECT_MS)


def test_outages_that_follow_closely_are_one_and_the_last_200_are_kept(redis_server):
    db, start = Db(redis_server.url, f"test{time.time_ns()}"), 1_800_000_000_000
    for at in (0, 500, 3000, 3500, 6000, 6500, 7000):
        heartbeat.beat(db, start + at, 2000, 600)
    assert heartbeat.read(db) == (start + 7000, [(start + 500, start + 6000)])
    for day in range(1, 300):
        heartbeat.beat(db, start + day * DAY, DAY * 2, 0)
        heartbeat.beat(db, start + day * DAY + 9, 0, 0)
    assert heartbeat.read(db).outages == [
        (start + day * DAY, start + day * DAY + 9) for day in range(100, 300)
    ]


def test_a_restart_gives_back_its_own_length_once_and_not_a_whole_turn(redis_server):
    with Server(redis_server.url, role="web") as web:
        ala, db = web.register(), web.backend.db
        game_id = ala.create(seats=["me", "me"], turn_seconds=0.5, max_timeouts=1)
        deadline = read_time(ala.hand(game_id)["table"]["deadline"])
        web.kill()
        db.call(
            "HSET", db.keys.meta, "outages", f" {deadline - 400}-{deadline - 100}", "web_seen_at", deadline
        )
        eventually(lambda: now_ms() > deadline + 1000)  # a shorter silence would count as no outage
        web.start()
        with web.another_worker():
            ala.wait_for_end(game_id)
        began, outages = deadline - 500, heartbeat.read(db).outages
        [timed_out] = [event for event in ala.events(game_id) if event["type"] == "timed_out"]
        last_turn = [event for event in ala.events(game_id) if event["type"] == "turn"][-1]
        assert (
            read_time(timed_out["at"]) >= fair_deadline(began, 500, outages) >= deadline + 300 + RECONNECT_MS
        )
        assert read_time(last_turn["deadline"]) <= fair_deadline(began, 500, outages)
        assert check_record(ala.get(f"/v1/games/{game_id}/record")).is_over


def node_of(cluster, key):
    slot = cluster.nodes[0].client.execute_command("CLUSTER KEYSLOT", key)
    return cluster.nodes[slot // 5462]


@pytest.mark.parametrize("fault", ["its slot migrates", "its node is down"])
def test_on_a_cluster_nobody_is_timed_out_while_its_own_game_is_out_of_reach(tmp_path, fault):
    settings = {"appendfsync": "always", "cluster_node_timeout": 60_000}
    with RedisCluster(tmp_path, **settings) as cluster, Server(cluster.url) as server:
        ala, keys = server.register(), server.backend.db.keys
        while True:  # a game that isn't on the node of the heartbeat
            game_id = ala.create(seats=["me", "me"], turn_seconds=5, max_timeouts=1)
            if (node := node_of(cluster, keys.game(game_id))) is not node_of(cluster, keys.meta):
                break
            ala.delete(f"/v1/games/{game_id}")
        deadline = read_time(ala.game(game_id)["table"]["deadline"])

        def sit_it_out():
            eventually(lambda: now_ms() > deadline + 500)

        if fault == "its slot migrates":
            cluster.migrate(keys.game(game_id), sit_it_out)
        else:
            node.kill()
            sit_it_out()
            node.start()
        eventually(lambda: ala.request("GET", f"/v1/games/{game_id}").ok)
        eventually(lambda: ala.game(game_id)["version"] > 6, "its clock to be looked at")
        event = ala.events(game_id, after=6)[0]
        assert (event["type"], read_time(event["deadline"]) > deadline + RECONNECT_MS) == ("turn", True)


def test_an_event_source_is_told_to_come_back_and_others_get_the_503(tmp_path):
    with RedisServer(tmp_path, appendfsync="always") as store, Server(store.url, role="web") as web:
        ala = web.register()
        path = f"/v1/games/{ala.create()}/events/stream"
        store.kill()
        for caller in (ala, web.anybody):
            answer = caller.request("GET", path, expect=200, headers={"Accept": "text/event-stream"})
            assert (answer.text[:14], answer.text[-14:]) == (": unavailable:", "\nretry: 2000\n\n")
            caller.get(path, expect=503)
