"""A fault is called what it is, in the answer and in the log, and half-writes nothing."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
from redis import exceptions

from mookao.service.problems import storage_problem
from mookao.store.errors import StoreContended
from mookao.store.redis import retries
from mookao.store.redis.failures import classify
from tests.support.manual import page
from tests.support.processes import TIMEOUT, RedisServer, eventually, mookao
from tests.support.server import Server
from tests.support.tournaments import Event

pytestmark = pytest.mark.second_stage

RULE = "~mookao:* &mookao:* +@all"


def as_user(store, *rules):
    store.client.execute_command("ACL SETUSER", "ala", "reset", "on", ">secret", *rules)
    return store.url.replace("//", "//ala:secret@")


def game_keys(store):
    return {key: store.client.dump(key) for key in store.client.keys("*{p0}*")}


@pytest.mark.parametrize("role", ["serve", "web", "worker"])
@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("~mookao:* resetchannels +@all", "PUBLISH, SUBSCRIBE"),
        (f"{RULE} -xadd", "XADD"),
        ("~a:* &* +@all", "its keys"),
    ],
)
def test_a_missing_right_stops_every_role_and_gives_the_rule(tmp_path, role, rules, named):
    with RedisServer(tmp_path) as store:
        with mookao(role, REDIS_URL=as_user(store, *rules.split()), PORT="0") as process:
            assert process.popen.wait(TIMEOUT) != 0
        assert f"may not use {named}. Give it the ACL rule: {RULE}" in process.output
        assert ("Traceback" in process.output, store.client.keys()) == (False, [])
    assert RULE in page("docs/operating.md")


@pytest.mark.parametrize("taken", ["resetchannels", "-zadd"])
def test_a_right_that_is_taken_away_later_half_writes_nothing(tmp_path, taken):
    with (
        RedisServer(tmp_path) as store,
        Server(as_user(store, *RULE.split()), MOOKAO_REDIS_PREFIX="mookao") as server,
    ):
        ala = server.register()
        hand, before = ala.hand(ala.create(seats=["me", "me"])), game_keys(store)
        store.client.execute_command("ACL SETUSER", "ala", taken)
        assert ala.move(hand, expect=503)["code"] == "storage_fault"
        assert (game_keys(store), bool(server.logged("Redis refused a command"))) == (before, True)
        if taken == "resetchannels":
            eventually(lambda: ala.request("GET", "/readyz").json().get("code") == "storage_fault")
        store.client.execute_command("ACL SETUSER", "ala", *RULE.split())
        assert ala.move(hand)["number"] == 1
        eventually(lambda: ala.request("GET", "/readyz").ok)


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (exceptions.ConnectionError("refused"), "unavailable"),
        (exceptions.TryAgainError("Multiple keys request during rehashing of slot"), "unavailable"),
        (exceptions.ResponseError("BUSY Redis is busy running a script."), "unavailable"),
        (exceptions.ResponseError("Error running script: -READONLY You can't write"), "unavailable"),
        (exceptions.OutOfMemoryError("command not allowed when used memory > 'maxmemory'."), "storage_full"),
        (exceptions.ResponseError("MISCONF Errors writing to the AOF file: No space left"), "storage_full"),
        (exceptions.NoPermissionError("this user has no permissions"), "storage_fault"),
        (exceptions.ResponseError("WRONGTYPE Operation against a key"), "storage_fault"),
    ],
)
def test_each_kind_of_error_has_its_code(error, code):
    assert storage_problem(classify(error)).code == code


def test_a_commit_that_never_wins_is_called_contended(server, monkeypatch):
    db = server.backend.db
    monkeypatch.setattr(retries, "GIVE_UP_SECONDS", 0.05)
    with pytest.raises(StoreContended) as raised:
        retries.commit_with_retries(
            db, "k", lambda commit: commit.guard(db.keys.tagged("t", "k"), b"not there")
        )
    assert storage_problem(raised.value).code == "contended"


class Address(ThreadingTCPServer):
    """One address that leads to whichever Redis is `primary`. Open connections stay where they are."""

    daemon_threads = True

    class Handler(BaseRequestHandler):
        def handle(self):
            def copy(source, target):
                with suppress(OSError):
                    while data := source.recv(65536):
                        target.sendall(data)
                    target.shutdown(socket.SHUT_WR)

            with socket.create_connection(("127.0.0.1", self.server.primary.port)) as onward:
                threading.Thread(target=copy, args=(onward, self.request), daemon=True).start()
                copy(self.request, onward)

    def __init__(self, primary):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.primary, self.url = primary, f"redis://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def test_after_a_failover_without_a_cluster_it_finds_the_new_primary(tmp_path):
    with (
        RedisServer(tmp_path / "old", repl_diskless_sync_delay=0) as old,
        RedisServer(tmp_path / "new") as new,
        Address(old) as address,
        Server(address.url) as server,
        ThreadPoolExecutor() as pool,
    ):
        ala, olek = server.register(), server.register()
        game_id = ala.create(seats=["me", "open"], first_seat=0)
        new.client.replicaof("127.0.0.1", old.port)
        eventually(lambda: new.client.exists(server.backend.db.keys.game(game_id)))
        new.client.replicaof("NO", "ONE")
        address.primary = new
        old.client.replicaof("127.0.0.1", new.port)

        olek.join(game_id)
        channel = f"{server.prefix}:bell:web"
        eventually(lambda: new.client.pubsub_numsub(channel)[0][1] == 1, "its subscription to follow")
        waiting = pool.submit(olek.at(server.url).hand, game_id, wait=25)
        ala.move(ala.hand(game_id), {"type": "resign"})
        assert waiting.result()["status"] == "finished"
        assert ala.wait_for_end(ala.create(seats=["bot:greedy"] * 2))["status"] == "finished"


def test_with_no_worker_the_log_the_gauge_and_readyz_say_so(redis_server):
    with Server(redis_server.url, role="web") as web:
        eventually(lambda: web.logged("No worker is running"))
        assert (web.anybody.get("/readyz")["workers"], web.metric("mookao_workers")) == (0, 0)
        with web.another_worker():
            eventually(lambda: web.logged("A worker is running"))
            assert (web.anybody.get("/readyz")["workers"], web.metric("mookao_workers")) == (1, 1)


def test_a_scrape_during_an_outage_loses_no_count(tmp_path):
    with RedisServer(tmp_path, appendfsync="always") as store, Server(store.url, role="web") as web:
        store.kill()
        for _ in range(5):
            web.anybody.request("GET", "/metrics", expect=503)
        store.start()
        eventually(lambda: web.metric("mookao_responses_total", status="503") == 5)
        assert any("refused" in line["cause"] for line in web.logged("Redis is away"))


def test_with_redis_full_the_operator_can_still_see_abort_cancel_ban_and_erase(tmp_path):
    with RedisServer(tmp_path) as store, Server(store.url) as server:
        ala, olek, kasia = (server.register() for _ in range(3))
        game_id, lobby, event = (
            ala.create(seats=["me", "me"]),
            olek.create(seats=["me", "open"]),
            Event(server),
        )
        store.client.config_set("maxmemory", 1)
        assert ala.move(ala.hand(game_id), expect=503)["code"] == "storage_full"
        server.operator.delete(f"/v1/games/{game_id}")
        server.operator.patch(f"/v1/players/{olek.id}", {"banned": True})
        server.operator.delete(f"/v1/players/{kasia.id}")
        server.operator.delete(event.path)
        assert [ala.game(game_id)["status"], ala.game(lobby)["status"]] == ["aborted"] * 2
        assert event.now()["status"] == "cancelled"
        eventually(lambda: server.metric("mookao_games_ended_total", status="aborted") == 2)
        eventually(lambda: server.metric("mookao_workers") == 1)
        assert (bool(server.logged("Redis is full")), server.logged("Redis is away")) == (True, [])


def test_house_bots_alone_leave_the_reserve_to_players(tmp_path):
    with RedisServer(tmp_path) as store, Server(store.url, role="web") as web:
        ala = web.register()
        bots_only = ala.create(seats=["bot:greedy"] * 32)
        with_a_player = ala.create(seats=["me", "bot:greedy"], pace_ms=1, first_seat=1)
        store.client.setrange("ballast", 9_000_000, "x")
        store.client.config_set("maxmemory", store.client.info("memory")["used_memory"] + 7_000_000)
        with web.another_worker():
            assert ala.play_out(with_a_player)["status"] == "finished"
            eventually(
                lambda: (
                    ala.request("POST", "/v1/games", {"ruleset": "makao", "seats": ["me"] * 2}).status_code
                    == 503
                )
            )
            assert ala.moves(bots_only) == []
            store.client.delete("ballast")
            assert ala.wait_for_end(bots_only)["status"] == "finished"
