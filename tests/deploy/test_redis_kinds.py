import subprocess

import pytest

from mookao.store.db import Db
from mookao.store.errors import StoreAway
from tests.support.processes import PATIENCE, RedisCluster, RedisServer, free_port, mookao
from tests.support.receiver import Receiver
from tests.support.server import Server


def everything_works_on(url):
    """Scripts, the doorbell, the worker's streams, an outbox and a backup."""
    with Server(url, MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as server, Receiver() as receiver:
        ala = server.register()
        ala.post("/v1/webhooks", {"url": receiver.url, "events": ["game.finished"]})
        game_id = ala.create(seats=["bot:greedy", "bot:greedy"])
        assert list(ala.stream(game_id))[-1]["type"] == "finished"
        assert receiver.wait_for("game.finished")[0].data["game_id"] == game_id
        backup = mookao("backup", "-", **server.settings)
        subprocess.run(backup.command, env=backup.env, capture_output=True, check=True, timeout=PATIENCE)
        assert server.faults() == []


def test_valkey_works(valkey):
    everything_works_on(valkey.url)


def test_a_cluster_works_with_a_password_and_verified_tls(tmp_path, certificate):
    files = {"tls_cert_file": certificate.path, "tls_key_file": certificate.key_path}
    settings = files | {"tls_ca_cert_file": certificate.path, "tls_auth_clients": "no", "tls_cluster": "yes"}
    cluster = RedisCluster(tmp_path, requirepass="secret", **settings)
    ports = [free_port() for _ in cluster.nodes]
    for node, port in zip(cluster.nodes, ports, strict=True):
        node.command += ["--tls-port", str(port)]
    with cluster:
        everything_works_on(f"rediss://:secret@127.0.0.1:{ports[0]}?ssl_ca_certs={certificate.path}")


def test_a_user_name_and_a_numbered_database_work(tmp_path):
    with RedisServer(tmp_path, requirepass="another") as redis:
        redis.client.execute_command("ACL SETUSER", "ala", "on", ">secret", "~mookao:*", "&*", "+@all")
        assert Db(f"redis://ala:secret@127.0.0.1:{redis.port}/3").call("PING")
        assert list(redis.client.info("keyspace")) == ["db3"]


@pytest.mark.parametrize(
    ("password", "options", "cause"),
    [("wrong", "?ssl_cert_reqs=none", "password"), ("p%40ss%2Fword", "", "certificate verify failed")],
)
def test_a_wrong_password_or_an_unknown_certificate_is_named(tls_redis, password, options, cause):
    with pytest.raises(StoreAway, match=cause):
        Db(f"rediss://:{password}@{tls_redis.tls_url.partition('@')[2]}{options}").client()
