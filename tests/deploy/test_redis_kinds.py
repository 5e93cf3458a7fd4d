import re
import ssl
import subprocess

import pytest

from mookao.store.errors import StoreUnavailable
from mookao.store.redis.db import Db
from tests.support.manual import page
from tests.support.processes import (
    TIMEOUT,
    RedisCluster,
    RedisServer,
    free_port,
    mookao,
    output_of,
    program,
)
from tests.support.receiver import Receiver
from tests.support.server import Server


def everything_works_on(url):
    """Scripts, wake-ups, the worker's streams, an outbox and a backup."""
    with Server(url, role="serve", MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as server, Receiver() as receiver:
        ala = server.register()
        ala.post("/v1/webhooks", {"url": receiver.url, "events": ["game.finished"]})
        game_id = ala.create(seats=["bot:greedy", "bot:greedy"])
        assert list(ala.stream(game_id))[-1]["type"] == "finished"
        assert receiver.wait_for("game.finished")[0].data["game_id"] == game_id
        backup = mookao("backup", "-", **server.settings)
        subprocess.run(backup.command, env=backup.env, capture_output=True, check=True, timeout=TIMEOUT)
        assert server.faults() == []


def test_valkey_works(valkey):
    everything_works_on(valkey.url)


@pytest.mark.second_stage
def test_redis_6_2_works_as_the_private_one_and_by_url(tmp_path):
    (tmp_path / "redis-server").symlink_to(program("redis-server-6.2"))
    with Server(data_dir=tmp_path / "data", PATH=str(tmp_path)) as server:
        assert server.redis.info()["redis_version"].startswith("6.2")
        everything_works_on(server.private_redis_url)


@pytest.mark.second_stage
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
    with pytest.raises(StoreUnavailable, match=cause):
        Db(f"rediss://:{password}@{tls_redis.tls_url.partition('@')[2]}{options}").client()


def test_an_authority_that_a_strict_python_refuses_is_explained_and_the_manuals_is_taken(
    tmp_path, monkeypatch
):
    def strict(*args, usual=ssl.create_default_context, **more):
        context = usual(*args, **more)
        context.verify_flags |= ssl.VERIFY_X509_STRICT  # as it is from Python 3.13 on
        return context

    def ping(*extensions):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]
        ca = ["-x509", *key, "-subj", "/CN=ca", "-keyout", "ca.key", "-out", "ca.pem", *extensions]
        own = ["-x509", *key, "-subj", "/CN=redis", "-keyout", "own.key", "-out", "own.pem"]
        own += ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1"]
        for words in (ca, [*own, "-addext", "basicConstraints=CA:FALSE"]):
            output_of("openssl", "req", *words, cwd=tmp_path)
        port, files = free_port(), {"tls_cert_file": "own.pem", "tls_key_file": "own.key"}
        with RedisServer(tmp_path, tls_port=port, tls_auth_clients="no", **files):
            return Db(f"rediss://127.0.0.1:{port}?ssl_ca_certs={tmp_path / 'ca.pem'}").call("PING")

    monkeypatch.setattr(ssl, "create_default_context", strict)
    with pytest.raises(StoreUnavailable, match=r"From Python 3\.13 on.*keyUsage"):
        ping()
    assert ping(*re.search(r"`(-addext keyUsage=\S+)`", page("docs/operating.md"))[1].split())
