"""These need no Docker engine: they read the files, and run the commands that the files name."""

import json
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.support.processes import TIMEOUT, Process, RedisServer, eventually, free_port
from tests.support.server import Caller

TOP = Path(__file__).parents[2]
DOCKERFILE = (TOP / "docker/Dockerfile").read_text().replace("\\\n", "")


def instructions(name):
    return re.findall(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)


class Container(Process):
    """The image's command and environment, with a loopback port and a folder for its own."""

    def __init__(self, installed, folder, command=None, **settings):
        [entrypoint], [usual], [variables] = map(instructions, ("ENTRYPOINT", "CMD", "ENV"))
        image = dict(pair.split("=", 1) for pair in variables.split())
        assert (image["MOOKAO_HOST"], image["MOOKAO_DATA_DIR"]) == ("0.0.0.0", "/data")
        port = free_port()
        here = {"MOOKAO_HOST": "127.0.0.1", "MOOKAO_DATA_DIR": str(folder), "PORT": str(port)}
        command = json.loads(entrypoint) + (command or json.loads(usual))
        super().__init__(command, installed(**image | here | settings), folder)
        self.anybody = Caller(f"http://127.0.0.1:{port}")

    def health(self):
        [check] = instructions("HEALTHCHECK")
        copied = {words[-1]: str(TOP / words[0]) for words in map(str.split, instructions("COPY"))}
        command = [copied.get(word, word) for word in json.loads(check.partition("CMD")[2])]
        return subprocess.run(command, env=self.env, capture_output=True).returncode

    def play_a_game(self):
        self.wait_until(lambda: self.health() == 0, "a healthy container")
        ala = Caller(self.anybody.url, self.anybody.post("/v1/players", {"name": "Ala"})["token"])
        return ala.wait_for_end(ala.create(seats=["bot:greedy", "bot:greedy"]))


@pytest.fixture(scope="module")
def services(docker_compose):
    command = [docker_compose, "-f", TOP / "docker/compose.yaml", "config", "--format", "json"]
    return json.loads(subprocess.check_output(command))["services"]


def test_the_image_is_not_root():
    [user] = instructions("USER")
    assert all(int(number) > 0 for number in user.split(":"))
    assert f"--uid {user.split(':')[0]} " in DOCKERFILE


def test_the_build_is_given_all_that_it_needs():
    copied = {source for line in instructions("COPY") if "--from" not in line for source in line.split()[:-1]}
    admitted = set(re.findall(r"^!(.*)", (TOP / ".dockerignore").read_text(), re.MULTILINE))
    assert copied == admitted
    assert all((TOP / source).exists() for source in copied)
    pyproject = tomllib.loads((TOP / "pyproject.toml").read_text())
    packages = pyproject["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    needed = [
        "pyproject.toml",
        pyproject["project"]["readme"],
        *pyproject["project"]["license-files"],
        *packages,
    ]
    assert [path for path in needed if not any(map(Path(path).is_relative_to, copied))] == []


@pytest.mark.second_stage
def test_the_image_alone_serves_from_its_data_folder_and_stops_cleanly(installed, tmp_path):
    with Container(installed, tmp_path) as container:
        assert container.play_a_game()["status"] == "finished"
        container.popen.terminate()
        assert container.popen.wait(TIMEOUT) == 0
    assert any(tmp_path.glob("appendonly*"))
    assert (tmp_path / "history.sqlite3").exists()


def test_the_compose_file_publishes_only_the_web_port_and_keeps_both_stores_in_volumes(services):
    assert [name for name, service in services.items() if service.get("ports")] == ["web"]
    assert [str(port["target"]) for port in services["web"]["ports"]] == instructions("EXPOSE")
    assert [(one["type"], one["target"]) for one in services["redis"]["volumes"]] == [("volume", "/data")]
    postgres = services["postgres"]
    assert [(one["type"], one["target"]) for one in postgres["volumes"]] == [
        ("volume", "/var/lib/postgresql/data")
    ]
    user = postgres["environment"]["POSTGRES_USER"]  # which is its database's name too
    for name in ("web", "worker"):
        assert services[name]["environment"]["MOOKAO_DATABASE_URL"] == f"postgresql://{user}@postgres/{user}"
        assert services[name]["environment"]["REDIS_URL"] == "redis://redis:6379"
        assert Path(services[name]["build"]["context"]).resolve() == TOP.resolve()


def test_the_compose_files_commands_keep_a_game_through_a_crash_of_redis(services, installed, tmp_path):
    _, *words = services["redis"]["command"]
    settings = {"appendonly": "no"} | {
        name[2:]: value for name, value in zip(words[::2], words[1::2], strict=True)
    }
    with (
        RedisServer(tmp_path, **settings) as redis,
        Container(installed, tmp_path, services["web"]["command"], REDIS_URL=redis.url) as web,
        Container(installed, tmp_path, services["worker"]["command"], REDIS_URL=redis.url),
    ):
        game = web.play_a_game()
        redis.kill()
        assert web.health() == 1
        redis.start()
        eventually(lambda: web.health() == 0, "a healthy container")
        assert web.anybody.game(game["id"]) == game
