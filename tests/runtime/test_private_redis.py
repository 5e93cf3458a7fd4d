"""What goes wrong with the private Redis is named, with what to do about it."""

import errno
import shlex
import shutil
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pytest
import redis

from mookao.runtime.private_redis import private_redis, running_redis_url
from tests.support.clubs import Club
from tests.support.ladders import hand_in
from tests.support.processes import TIMEOUT, eventually, is_gone, mookao
from tests.support.server import Server


def test_its_memory_limit_is_a_setting(tmp_path, redis_server):
    with Server(data_dir=tmp_path, MOOKAO_REDIS_MAX_MB="64") as server:
        assert server.redis.info("memory")["maxmemory"] == 64_000_000
    with mookao("serve", REDIS_URL=redis_server.url, MOOKAO_REDIS_MAX_MB="64", PORT="0") as process:
        assert (process.popen.wait(TIMEOUT), "is for the private Redis" in process.output) == (1, True)


@pytest.mark.second_stage
def test_a_damaged_append_only_file_comes_with_a_command_that_mends_it(tmp_path):
    with Server(data_dir=tmp_path / "my games") as server:
        ala = server.register()
        server.kill()
        with max(tmp_path.rglob("*.aof"), key=lambda path: path.stat().st_size).open("ab") as file:
            file.write(b"garbage\r\n*1\r\n$4\r\nPING\r\n")
        with mookao("serve", "--port", server.port, **server.settings) as refused:
            assert refused.popen.wait(TIMEOUT) == 1
        [line] = refused.output.splitlines()
        assert "append-only file is damaged" in line
        subprocess.run(
            shlex.split(line.rpartition("with: ")[2]), input=b"y\n", capture_output=True, check=True
        )
        server.start()
        assert ala.get("/v1/players/me")["id"] == ala.id


@pytest.mark.second_stage
def test_a_full_disk_is_named_once_and_redis_comes_back_when_there_is_room(tmp_path):
    small_disk = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        f'mount -t tmpfs -o size=8m disk {shlex.quote(str(tmp_path))} && exec "$@"',
        "sh",
    ]
    if subprocess.run(
        ["sh", "-c", shlex.join([*small_disk, "true"])], capture_output=True, check=False
    ).returncode:
        pytest.skip("This machine lets no test mount a small disk of its own.")
    server = Server(data_dir=tmp_path / "data")
    server.command = [*small_disk, *server.command]
    with server:
        ala = server.register()
        filler = Path(f"/proc/{server.popen.pid}/root{tmp_path}/filler")
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(9_000_000))
        eventually(lambda: not ala.request("POST", "/v1/players", {"name": "Olek"}).ok)
        eventually(lambda: server.logged("Redis died"))
        time.sleep(1.5)  # in which it would have been started again
        ala.request("GET", "/readyz", expect=503)
        assert ["is full" in line["cause"] for line in server.logged("Redis died")] == [True]
        filler.unlink()
        eventually(lambda: ala.request("GET", "/readyz").ok)
        assert ala.play_out(ala.create())["status"] == "finished"


def test_a_folder_that_cant_hold_a_socket_keeps_the_data_all_the_same(tmp_path, monkeypatch):
    def bind(self, path):  # as on a Windows drive under WSL 2
        raise OSError(errno.EOPNOTSUPP, "Operation not supported")

    monkeypatch.setattr(socket.socket, "bind", bind)
    for count in (1, 2):
        with private_redis(tmp_path) as own, redis.Redis.from_url(own.url, protocol=2) as client:
            assert client.incr("starts") == count
            assert running_redis_url(tmp_path) == own.url
            assert str(tmp_path) not in own.url


@pytest.mark.second_stage
def test_the_server_outlives_the_cleaning_of_its_temporary_folders(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    data = tmp_path / ("too long for a socket " * 5)

    def clean():
        socket_folder = Path((data / "redis.lock").read_text()).parent
        assert socket_folder.name.startswith("mookao-")
        for folder in (socket_folder, temporary):
            shutil.rmtree(folder)

    with Server(data_dir=data, TMPDIR=str(temporary)) as server:
        club = Club(server)
        hand_in(club, club.admin, "first")
        clean()
        eventually(lambda: server.logged("Redis died") and server.logged("Redis's socket was deleted"))
        eventually(lambda: Path((data / "redis.lock").read_text()).exists())
        eventually(lambda: server.anybody.request("GET", "/readyz").ok)
        hand_in(club, club.admin, "second")

        # This time Redis outlives `serve`, and the next one finds it with no socket.
        orphan = psutil.Process(int((data / "redis.pid").read_text()))
        others = [process for process in server.family() if process != orphan]
        server.popen.kill()
        eventually(lambda: all(map(is_gone, others)))
        clean()
        server.start()
        assert (len(club.admin.get(f"{club.path}/submissions")["items"]), is_gone(orphan)) == (2, True)
        server.popen.terminate()
        assert server.popen.wait(TIMEOUT) == 0
