"""From a server's address and an empty folder to a version on a ladder, by what `/start` says."""

import os
import re
import sys

import pytest

from tests.support.ladders import Ladder, host_process
from tests.support.nginx import Nginx
from tests.support.processes import clean_environment, eventually, free_port, output_of, program
from tests.support.server import Server
from tests.support.start_page import commands_on_start

pytestmark = pytest.mark.downloads


@pytest.fixture
def type_in(tmp_path):
    """A terminal in an empty folder, with a Python in which nothing is installed."""
    program("curl")
    (folder := tmp_path / "mój bot").mkdir()
    path = f"{os.path.dirname(os.path.realpath(sys.executable))}{os.pathsep}{os.environ['PATH']}"
    env = clean_environment(PATH=path, PYTHONPATH="", PIP_NO_COMPILE="0")  # to pip, 0 means "don't compile"

    def type_in(*commands):
        return output_of("sh", "-ec", "\n".join(commands), cwd=folder, env=env)

    type_in.folder = folder
    return type_in


def test_a_student_who_has_only_the_address(redis_server, tmp_path, type_in):
    program("bwrap")
    port = free_port()
    settings = {"MOOKAO_PUBLIC_URL": f"http://127.0.0.1:{port}/cards", "MOOKAO_TRUSTED_PROXIES": "1"}
    database = f"sqlite:///{tmp_path}/history.sqlite3"
    with (
        Server(redis_server.url, database=database, **settings) as server,
        Nginx(tmp_path, port, server.url) as nginx,
    ):
        steps = commands_on_start(nginx.url)
        printed = type_in(steps["install"], steps["starter"], steps["offline"])
        assert re.search(r"100 games of mookao.*\n(Better|Not better): bot\.py", printed, re.DOTALL)
        assert type_in(".venv/bin/mookao --version").split()[-1] == server.anybody.get("/healthz")["version"]
        assert type_in(steps["register"]).endswith(" of 3.\n")

        own = (type_in.folder / "bot.py").read_text() + "# my own work\n"
        (type_in.folder / "bot.py").write_text(own)
        type_in(steps["starter"])
        assert (type_in.folder / "bot.py").read_text() == own

        ladder = Ladder(server)
        ala = ladder.club.add("Ala Nowak")
        with host_process(ladder.club) as host:
            host.wait_until(lambda: ladder.admin.get(ladder.club.path)["host_online"], "the host")
            printed = type_in(steps["token"].replace("YOUR_TOKEN", ala.token), steps["hand_in"])
            version = re.search(r"Version (\w+) is now your bot", printed)[1]
            eventually(lambda: ladder.standings().get("Ala Nowak", {}).get("games"), "a game on the ladder")
        assert [one["version"] for one in ladder.versions(ala)] == [version]
