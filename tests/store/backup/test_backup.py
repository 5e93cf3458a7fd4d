import io
import json
import stat
import subprocess

import pytest
from click.testing import CliRunner

from mookao.cli.main import main
from mookao.store.backup import file_format
from mookao.store.backup.file_format import BackupError, Header
from mookao.store.backup.keyspace import Keyspace, open_keyspace
from mookao.store.backup.snapshot import back_up
from mookao.store.errors import NewerFormat
from tests.support.backups import Store, again_and_again
from tests.support.processes import TIMEOUT, RedisServer, eventually, mookao
from tests.support.server import Server


@pytest.fixture
def empty(redis_server):
    return Store(redis_server.url)


@pytest.fixture
def saved(redis_server, tmp_path):
    Store(redis_server.url).fill().succeeds("backup", tmp_path / "saved")
    return tmp_path / "saved"


@pytest.mark.parametrize("other", ["redis_cluster", "valkey"])
def test_every_kind_of_value_goes_to_another_kind_of_redis_and_back(request, redis_server, other):
    first = source = Store(redis_server.url).fill()
    Store(redis_server.url, f"{first.prefix}:staging").fill()  # a neighbour, which must stay out of it
    for url in (request.getfixturevalue(other).url, redis_server.url):
        target = Store(url)
        target.succeeds("restore", "-", input=source.succeeds("backup", "-").stdout_bytes)
        source = target
    assert target.content() == first.content()
    assert len(target.content()) == 7
    db = target.db
    assert db.call("GET", db.keys.tagged("a", "string")) == bytes(range(256))
    assert db.call("LRANGE", db.keys.tagged("b", "list"), 0, -1) == [b"%d" % number for number in range(2500)]
    assert db.call("ZSCORE", db.keys.tagged("e", "zset"), "odd") == 0.1 + 0.2
    assert db.call("PTTL", db.keys.tagged("a", "string")) == pytest.approx(
        first.db.call("PTTL", first.db.keys.tagged("a", "string")), abs=TIMEOUT * 1000
    )


def test_a_backup_is_of_one_instant_across_all_nodes(any_redis_url, redis_server):
    """A writer counts up through 60 keys in turn, and moves a marker along."""
    source = Store(any_redis_url)
    db, count = source.db, [0]

    def write():
        number = count[0] = count[0] + 1
        db.call("SET", db.keys.tagged(f"t{number % 60}", "count"), number)
        db.call("SET", db.keys.tagged(f"t{number}", "marker"), number)
        db.call("DEL", db.keys.tagged(f"t{number - 1}", "marker"))

    with again_and_again(write):
        eventually(lambda: count[0] > 60)
        backups = [source.succeeds("backup", "-").stdout_bytes for _ in range(3)]
    for backup in backups:
        target = Store(redis_server.url)
        target.succeeds("restore", "-", input=backup)
        content = target.content()
        counts, markers = (
            sorted(int(rows[0][0]) for key, (_, rows, _) in content.items() if key.endswith(name))
            for name in (b"count", b"marker")
        )
        last = counts[-1]
        assert counts == list(range(last - 59, last + 1))
        assert markers in ([last - 1], [last - 1, last], [last])


def test_games_backed_up_in_mid_play_go_on_to_their_end(cluster_server, tmp_path):
    ala, file = cluster_server.register("Ala"), tmp_path / "backup"
    game_ids = [ala.create(seats=["me", "me", "bot:greedy"], seed=f"backup {number}") for number in range(12)]
    untouched = ala.hand(ala.create(seats=["me", "me"]))

    def move_in_every_game(player, wait=0):
        turns = player.turns(thinking=[untouched["turn_token"]], wait=wait)["turns"]
        moves = [{name: one[name] for name in ("game_id", "turn_token")} for one in turns]
        moves = [move | {"move": one["legal_moves"][0]} for move, one in zip(moves, turns, strict=True)]
        assert {result["status"] for result in player.turns(moves=moves, limit=1)["results"]} <= {201}

    acknowledged = {game_id: ala.moves(game_id) for game_id in game_ids}
    with again_and_again(lambda player=ala.at(ala.url): move_in_every_game(player)):  # noqa: B008
        Store.of(cluster_server).succeeds("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    def command(*args):
        made = mookao(*args, "--data-dir", tmp_path / "data")
        return subprocess.run(made.command, env=made.env, capture_output=True, text=True, timeout=TIMEOUT)

    assert command("restore", file).returncode == 0
    with Server(data_dir=tmp_path / "data") as restored:
        ala = ala.at(restored.url)
        while any(ala.game(game_id)["status"] == "playing" for game_id in game_ids):
            for _ in range(10):
                move_in_every_game(ala)
        ala.move(untouched)
        for game_id, moves in acknowledged.items():
            assert ala.moves(game_id)[: len(moves)] == moves
            (tmp_path / "record").write_text(json.dumps(ala.get(f"/v1/games/{game_id}/record")))
            assert CliRunner().invoke(main, ["verify", str(tmp_path / "record")]).exit_code == 0
        assert command("backup", tmp_path / "while running").returncode == 0
        assert restored.faults() == []
    assert command("backup", tmp_path / "while stopped").returncode == 0
    for name in ("while running", "while stopped"):
        with (tmp_path / name).open("rb") as again:
            keys = b" ".join(entry.key for batch in file_format.read(again) for entry in batch)
            in_history = {whole.game.id for batch in file_format.read_games(again) for whole in batch}
        assert all(game_id.encode() in keys or game_id in in_history for game_id in game_ids)


def test_any_cut_or_flipped_byte_is_noticed():
    file = io.BytesIO()
    file_format.write(file, Header(1), [[file_format.Entry(b"{a}:b", "string", [[b"c"]])]])
    whole = file.getvalue()
    file_format.check(file)
    for at in range(len(whole)):
        for spoiled in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], whole + b"\n"):
            with pytest.raises(BackupError):
                file_format.check(io.BytesIO(spoiled))


def newer_data(_):
    file_format.write(file := io.BytesIO(), Header(3), [])
    return file.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda whole: whole[:-40], "cut short or damaged"),
        (lambda whole: whole[:99] + bytes(20) + whole[119:], "cut short or damaged"),
        (lambda whole: b"name,token\n", "not a MooKao backup"),
        (lambda whole: whole.replace(b"backup 1", b"backup 5"), "This backup has format 5"),
        (newer_data, "The data in this backup has format 3"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(saved, empty, spoil, cause, tmp_path):
    saved.write_bytes(spoil(saved.read_bytes()))
    assert cause in empty.refuses("restore", saved)
    assert cause in Store("").run("restore", saved, "--data-dir", tmp_path / "data").stderr
    assert not (tmp_path / "data").exists()


def test_a_store_with_data_is_refused(saved, any_redis_url):
    assert "not empty" in Store(any_redis_url).fill().refuses("restore", saved)


def test_a_store_that_was_only_ever_started_is_empty_once_its_server_stops(saved, redis_server):
    with Server(redis_server.url) as idle:
        store = Store(redis_server.url, idle.settings["MOOKAO_REDIS_PREFIX"])
        idle.anybody.request("GET", "/metrics", expect=200)
        eventually(lambda: redis_server.client.pubsub_channels(f"{store.prefix}:*"), "its doorbell")
        assert "Stop it first" in store.run("restore", saved).stderr
        Store(f"{redis_server.url}/1", store.prefix).succeeds("restore", saved)
    eventually(lambda: not redis_server.client.pubsub_channels(f"{store.prefix}:*"), "its doorbell to go")
    store.succeeds("restore", saved)


def test_a_restore_that_runs_out_of_memory_leaves_nothing(tmp_path, redis_server):
    source = Store(redis_server.url)
    source.db.calls(
        [("SET", source.db.keys.tagged(f"t{number}", "big"), bytes(10_000)) for number in range(600)]
    )
    source.succeeds("backup", tmp_path / "big")
    with RedisServer(tmp_path / "small", maxmemory="4mb", appendonly="no") as small:
        assert "maxmemory" in Store(small.url).refuses("restore", tmp_path / "big")


def test_no_server_opens_a_half_restored_store_and_the_next_restore_mends_it(saved, empty, monkeypatch):
    write = Keyspace.write

    def write_and_lose_redis(keyspace, entries):
        write(keyspace, entries[:3])
        keyspace.client.set(keyspace.keys.tagged("x", "stray"), 1)
        keyspace.client.hset(keyspace.keys.meta, "restore", "as if its process had been killed")

    with monkeypatch.context() as patched:
        patched.setattr(Keyspace, "write", write_and_lose_redis)
        assert empty.run("restore", saved).exit_code == 1
    with pytest.raises(NewerFormat):
        empty.db.client()
    assert "hasn't finished" in empty.refuses("backup", "-")
    empty.succeeds("restore", saved)
    assert len(empty.content()) == 7


def test_a_failed_backup_leaves_the_last_one_alone(saved, empty):
    before = saved.read_bytes()
    assert "no MooKao data" in empty.refuses("backup", saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


def test_a_backup_replaces_only_a_backup(saved, empty):
    empty.fill().succeeds("backup", saved)
    saved.write_text("somebody's notes")
    assert "is not a backup" in empty.refuses("backup", saved)
    assert "No such file" in empty.refuses("backup", saved.parent / "missing" / "file")
    assert "no data in" in Store("").run("backup", "-", "--data-dir", saved.parent / "missing").stderr
    assert (saved.read_text(), list(saved.parent.iterdir())) == ("somebody's notes", [saved])


def test_without_leave_to_pause_a_restless_store_is_refused_rather_than_torn(tmp_path):
    with RedisServer(tmp_path) as redis:
        store = Store(redis.url).fill()
        redis.client.execute_command("ACL SETUSER", "default", "-client|pause")
        store.succeeds("backup", "-")
        with open_keyspace(store.url, store.prefix) as keyspace:
            read = keyspace.read
            keyspace.read = lambda keys: (
                read(keys),
                store.db.call("INCR", store.db.keys.tagged("a", "count")),
            )[0]
            with pytest.raises(BackupError, match="never stood still"):
                back_up(keyspace, io.BytesIO())
