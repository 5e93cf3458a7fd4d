"""A primary of the cluster dies or freezes, and its replica takes over."""

import signal

import pytest

from tests.support.processes import RedisCluster, eventually
from tests.support.server import Server


@pytest.mark.second_stage
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "freezes"])
def test_games_go_on_from_what_the_replica_has(tmp_path, blow):
    with RedisCluster(tmp_path, cluster_node_timeout=2500, repl_diskless_sync_delay=0) as cluster:
        primary, replica = cluster.nodes[0], cluster.add_replica(of=cluster.nodes[0])
        with Server(cluster.url) as server:
            ala = server.register()
            games = [ala.create(rules={"hand_size": 10, "max_moves": 12}, first_seat=0) for _ in range(40)]
            before = [ala.move(ala.hand(game_id))["hand"]["cards"] for game_id in games]
            written = primary.client.info("replication")["master_repl_offset"]
            eventually(lambda: replica.client.info("replication")["slave_repl_offset"] >= written)
            assert replica.client.keys("*:moves")

            primary.popen.send_signal(blow)
            eventually(lambda: replica.client.info("replication")["role"] == "master", "the failover")
            eventually(lambda: ala.request("POST", "/v1/turns").ok, "the server to find the replica")

            assert [ala.hand(game_id)["cards"] for game_id in games] == before
            assert {ala.play_out(game_id)["status"] for game_id in games} == {"finished"}
            assert ala.wait_for_end(ala.create(seats=["bot:greedy"] * 2))["status"] == "finished"
            assert server.faults() == []
