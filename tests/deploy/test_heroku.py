import secrets
import subprocess
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from packaging.specifiers import SpecifierSet

from tests.support.processes import TIMEOUT, Process, eventually, free_port
from tests.support.server import Caller

TOP = Path(__file__).parents[2]
PROCFILE = dict(line.split(": ", 1) for line in (TOP / "Procfile").read_text().splitlines())


def on_a_dyno(command):
    # Tests listen on loopback only.
    return ["bash", "-c", f". ./.profile; exec {command.replace('0.0.0.0', '127.0.0.1')}"]


def test_the_procfile_runs_as_heroku_would_run_it(tls_redis, postgres, installed):
    assert "--host 0.0.0.0" in PROCFILE["web"]
    port, prefix = free_port(), f"test{secrets.token_hex(4)}"
    env = installed(
        DATABASE_URL=postgres.new_database().replace("postgresql:", "postgres:"),
        REDIS_URL=tls_redis.tls_url,
        MOOKAO_REDIS_PREFIX=prefix,
        MOOKAO_REGISTRATIONS_PER_HOUR="1",
    )
    web = Process(on_a_dyno(PROCFILE["web"]), env | {"PORT": str(port), "WEB_CONCURRENCY": "2"}, TOP)
    anybody = Caller(f"http://127.0.0.1:{port}")

    def register(address, expect=201):
        return anybody.post("/v1/players", {"name": "Ala"}, expect, headers={"X-Forwarded-For": address})

    def is_ready():
        with suppress(requests.ConnectionError):
            return anybody.request("GET", "/readyz").ok and len(web.family()) == 3

    with web, Process(on_a_dyno(PROCFILE["worker"]), env, TOP) as worker:
        web.wait_until(is_ready, "two web processes")
        # The router adds the client's address last, and only that one is believed.
        ala = Caller(anybody.url, register("127.0.0.2")["token"])
        register("127.0.0.3")
        register("127.0.0.4, 127.0.0.2", 429)
        assert ala.wait_for_end(ala.create(seats=["bot:greedy", "bot:greedy"]))["status"] == "finished"
        eventually(lambda: ala.get("/v1/history")["items"], "the game to reach history")
        one_off = subprocess.run(
            on_a_dyno("mookao backup -"), env=env, cwd=TOP, capture_output=True, check=True
        )
        assert one_off.stdout.startswith(b"mookao backup 4")
        for dyno in (web, worker):
            for process in dyno.family():  # Heroku signals every process of a dyno
                process.terminate()
        assert [dyno.popen.wait(TIMEOUT) for dyno in (web, worker)] == [0, 0]
    assert "word" not in web.output + worker.output + one_off.stderr.decode()


@pytest.mark.parametrize(
    ("config_vars", "expected"),
    [
        (
            {"REDIS_URL": "rediss://h", "REDIS_CONNECTIONS": "3"},
            "rediss://h?ssl_cert_reqs=none&max_connections=3",
        ),
        ({"REDIS_URL": "rediss://h", "MOOKAO_REDIS_URL": "rediss://mine"}, "rediss://mine"),
        ({"REDIS_URL": "rediss://h?ssl_ca_certs=mine.pem"}, ""),
        ({"REDIS_URL": "redis://h"}, ""),
    ],
)
def test_only_herokus_own_form_of_url_goes_unverified(installed, config_vars, expected):
    command = on_a_dyno('printf %s "$MOOKAO_REDIS_URL"')
    assert subprocess.check_output(command, env=installed(**config_vars), cwd=TOP, text=True) == expected


@pytest.mark.parametrize(
    ("config_vars", "expected"),
    [
        ({"WEB_CONCURRENCY": "17", "WEB_CONCURRENCY_SET_BY": "heroku/python"}, "1"),
        ({"WEB_CONCURRENCY": "17", "WEB_CONCURRENCY_SET_BY": "heroku/python", "MOOKAO_WORKERS": "3"}, "3"),
        ({"WEB_CONCURRENCY": "4"}, "4"),
    ],
)
def test_only_the_operator_chooses_more_than_one_web_process(installed, config_vars, expected):
    command = on_a_dyno('printf %s "${MOOKAO_WORKERS:-$WEB_CONCURRENCY}"')
    assert subprocess.check_output(command, env=installed(**config_vars), cwd=TOP, text=True) == expected


def test_the_buildpack_is_told_a_python_that_the_project_supports():
    supported = SpecifierSet(
        tomllib.loads((TOP / "pyproject.toml").read_text())["project"]["requires-python"]
    )
    assert (TOP / ".python-version").read_text().strip() in supported
