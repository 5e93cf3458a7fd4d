"""What a club's page tells its admin about the host."""

import shlex
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.clubs import Club
from tests.support.ladders import hand_in
from tests.support.processes import Process, clean_environment, eventually, program
from tests.support.server import Server


@pytest.mark.second_stage
def test_the_pages_command_starts_a_host_and_none_is_offered_where_the_server_hosts(visit, tmp_path):
    program("bwrap")
    with Server(data_dir=tmp_path, args=["--host-bots"]) as server:
        club = Club(server)
        hand_in(club, club.add("Ola Bąk"), "source")
        desk = visit(f"/?club={club.id}", club.admin, server)
        desk.button("Get the command").click()
        desk.button("Make a new token").click()
        (tmp_path / ".venv").symlink_to(Path(sys.executable).parents[1])
        with Process(shlex.split(desk.field("Command").input_value()), clean_environment(), tmp_path) as own:
            own.wait_until(lambda: club.admin.get(club.path)["host_online"], "the admin's host")

        server.operator.patch(club.path, {"host_here": True})
        eventually(lambda: club.admin.get(club.path)["host_online"], "the server's host")
        desk.open(f"/?club={club.id}")
        expect(desk("main")).to_contain_text("The server itself checks and plays")
        expect(desk.button("The host’s token")).to_have_count(0)
        desk.page.goto("about:blank")
