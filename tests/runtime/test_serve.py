"""`mookao serve`: starting, stopping, and being killed."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from mookao.rules.replay import check_record
from mookao_sdk import Client, ServerError, Unreachable
from tests.support.processes import RedisServer, eventually, free_port, is_gone, mookao, second_stage
from tests.support.server import Server


def refusal_of(process):
    with process:
        assert process.popen.wait(60) == 1
    [line] = process.output.splitlines()
    return line


def child(server, word):
    return next(process for process in server.family()[1:] if word in " ".join(process.cmdline()))


def test_after_kill_9_of_everything_each_acknowledged_move_is_there_once_and_play_goes_on(own_server):
    ala = own_server.register()
    games = [
        ala.create(seats=["me", "bot:random", "me"], rules={"max_moves": 90, "play_on": True})
        for _ in range(6)
    ]
    acknowledged, gate = [], threading.Semaphore(0)

    def play(game_id):
        player, hand = Client(own_server.url, ala.token, retry_seconds=0), None
        while True:
            gate.acquire(timeout=0.05)
            try:
                hand = hand or player.get_hand(game_id, wait=5)
                if hand["result"]:
                    return
                if hand["turn_token"]:
                    move = hand["legal_moves"][-1]
                    made = player.make_move(game_id, move, hand["turn_token"])
                    acknowledged.append((game_id, made["number"], hand["seat"], move))
                hand = None
            except (Unreachable, ServerError):
                pass  # the same move is sent again

    with ThreadPoolExecutor(len(games)) as pool:
        playing = [pool.submit(play, game_id) for game_id in games]
        for count in (40, 120):
            gate.release(80)
            eventually(
                lambda count=count: len(acknowledged) >= count or all(game.done() for game in playing),
                eager=True,
            )
            own_server.restart()
        gate.release(10_000)
        for game in playing:
            game.result()
    stored = []
    for game_id in games:
        record = ala.get(f"/v1/games/{game_id}/record")
        assert check_record(record).status == "finished"
        stored += [(game_id, m["number"], m["seat"], m["move"]) for m in record["moves"] if m["seat"] != 1]
    assert sorted(acknowledged, key=str) == sorted(stored, key=str)


def test_every_write_is_on_disk_before_its_reply_and_redis_has_no_port(own_server, tmp_path):
    settings = redis.Redis(unix_socket_path=(tmp_path / "data" / "redis.lock").read_text()).config_get()
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "port": "0"}
    assert {name: settings[name] for name in wanted} == wanted


@pytest.mark.parametrize("how", ["Ctrl-C", second_stage("SIGTERM")])
def test_stopping_releases_waiters_and_leaves_no_process(tmp_path, how):
    with Server(data_dir=tmp_path / ("a long name " * 9) / "żółw") as server, ThreadPoolExecutor() as pool:
        ala = server.register()
        game_id = ala.create(seats=["me", "open"])
        poll = pool.submit(ala.at(server.url).turns, wait=25)
        stream = pool.submit(list, ala.at(server.url).stream(game_id))
        eventually(lambda: "mookao_waiters 2.0" in ala.request("GET", "/metrics").text)
        eventually(lambda: f"MooKao is running at {server.url}" in server.output)
        family = server.family()
        os.killpg(server.popen.pid, signal.SIGINT) if how == "Ctrl-C" else server.popen.terminate()
        assert server.popen.wait(60) == 0
        assert (poll.result()["turns"], len(stream.result())) == ([], 1)
        assert [process for process in family if not is_gone(process)] == []
        assert server.output.splitlines()[-1] == "Ctrl-C stops it."
        assert server.start().anybody.game(game_id)["status"] == "waiting"


@pytest.mark.second_stage
def test_a_redis_left_by_a_killed_serve_is_adopted_and_dead_children_are_replaced(own_server):
    ala = own_server.register()
    its_redis, halves = (
        child(own_server, "-server"),
        [child(own_server, half) for half in (" web", " worker")],
    )
    try:
        own_server.popen.kill()
        eventually(lambda: all(map(is_gone, halves)), "the halves to follow their parent")
        own_server.start()
        assert (ala.get("/v1/players/me")["id"], is_gone(its_redis)) == (ala.id, False)
    finally:
        its_redis.kill()
    eventually(lambda: "Ctrl-C" in own_server.output and child(own_server, " worker")).kill()
    eventually(lambda: ala.request("GET", "/readyz").ok)
    assert ala.wait_for_end(ala.create(seats=["bot:greedy"] * 2))["status"] == "finished"


def test_a_busy_port_or_a_locked_folder_gets_one_clear_line(own_server, tmp_path):
    busy = mookao("serve", "--port", own_server.port, "--data-dir", tmp_path / "other")
    assert refusal_of(busy) == f"Error: Port {own_server.port} is already in use. Choose another with --port."
    locked = mookao("serve", "--data-dir", tmp_path / "data", PORT=str(free_port()))
    assert "is in use by another server" in refusal_of(locked)
    assert own_server.anybody.get("/readyz")["status"] == "ok"


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"MOOKAO_KEEP_DAYS": "soon"}, "MOOKAO_KEEP_DAYS must be a number"),
        ({"MOOKAO_RATE_LIMITS": "maybe"}, "MOOKAO_RATE_LIMITS must be on or off"),
        ({"REDIS_URL": "localhost"}, "must start with redis://"),
        ({"REDIS_URL": "redis://127.0.0.1:port"}, "Redis URL"),
        ({}, "Give --redis-url"),
    ],
)
def test_a_bad_setting_gets_one_clear_line(settings, said):
    assert said in refusal_of(mookao("worker", **settings))


@pytest.mark.parametrize("role", ["serve", "web", "worker"])
def test_data_of_a_newer_format_stops_every_role(redis_server, role):
    redis_server.client.hset("newer:{meta}:store", mapping={"format": 3, "partitions": 1})
    with mookao(role, REDIS_URL=redis_server.url, MOOKAO_REDIS_PREFIX="newer", PORT="0") as process:
        assert process.popen.wait(60) != 0
    assert "has format 3, and this release reads up to 2" in process.output
    assert "Traceback" not in process.output


def test_with_redis_away_the_answer_is_503_and_waiters_wake_when_it_is_back(tmp_path):
    with (
        RedisServer(tmp_path, appendfsync="always") as store,
        Server(store.url, role="serve") as server,
        ThreadPoolExecutor() as pool,
    ):
        ala, olek = server.register(), server.register()
        game_id = ala.create(seats=["me", "open"], first_seat=0)
        waiting = pool.submit(ala.at(server.url).turns, wait=25)
        eventually(lambda: "mookao_waiters 1.0" in ala.request("GET", "/metrics").text)
        store.kill()
        for path in ("/readyz", f"/v1/games/{game_id}"):
            answer = ala.request("GET", path, expect=503)
            assert (answer.json()["code"], answer.headers["Retry-After"]) == ("unavailable", "1")
        assert ala.get("/healthz")["status"] == "ok"
        store.start()
        olek.join(game_id)
        assert waiting.result()["turns"][0]["game_id"] == game_id
        store.popen.send_signal(signal.SIGSTOP)
        ala.request("GET", "/readyz", expect=503)
        assert server.faults() == []
